"""Running the notebooks in batch through papermill."""

import logging
import os
import sys
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd
import papermill
from nbconvert import HTMLExporter

from gaelib.data.catalogue import NAMES, kind_of_name
from gaelib.experiments.grid import check_settings, resolve_seeds
from gaelib.experiments.records import CELL
from gaelib.experiments.workers import Workers
from gaelib.files import NOTEBOOKS, write_text
from gaelib.methods import METHODS, list_methods
from gaelib.methods.recipe import method_class
from gaelib.names import match
from gaelib.notebook import PLANNING, Planned
from gaelib.parameters import PROFILES, parse_list, parse_seeds
from gaelib.progress import TERMINAL
from gaelib.recipes import PRESETS
from gaelib.reporting.index import write_index
from gaelib.tasks import TASKS

# Notebooks on node classification whose subject is a method, and that method.
STUDIES = {
    "lrgae/ablations": "lrgae7",
    "colagae/ablations": "colagae",
    "colagae/embeddings": "colagae",
}


def notebook_names() -> list[str]:
    paths = (path.relative_to(NOTEBOOKS) for path in NOTEBOOKS.rglob("*.ipynb"))
    names = [p.with_suffix("").as_posix() for p in paths if ".ipynb_checkpoints" not in p.parts]
    return sorted(names, key=lambda name: (not name.startswith("lrgae/"), name))


def table_names() -> list[str]:
    return [name for name in notebook_names() if not name.startswith(("tutorials/", "speed"))]


def read_cells(name: str) -> list[Any]:
    return nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4).cells


def run_cells(cells: list[Any], scope: dict[str, Any], **parameters: Any) -> None:
    """Runs the code of one of our notebooks in this process, with no kernel."""
    for cell in cells:
        if cell.cell_type == "code":
            exec(cell.source, scope)
            scope |= parameters if "parameters" in cell.metadata.get("tags", ()) else {}


def _choose(names: list[str], out: Path, parameters: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each notebook to run, with the parameters that it takes."""
    names = [match("notebook", name.removesuffix(".ipynb"), notebook_names()) for name in names]
    given = {key: value for key, value in parameters.items() if value not in (None, False, {})}
    _normalise(given)
    chosen = dict.fromkeys(names, given) or _suited_tables(given)
    accepted = {name: papermill.inspect_notebook(NOTEBOOKS / f"{name}.ipynb") for name in chosen}
    for key in given.keys() - {"profile"}.union(*accepted.values()):
        raise ValueError(f"{', '.join(chosen)} cannot take the parameter {key!r}.")
    if out / "notebooks" == NOTEBOOKS.resolve():
        raise ValueError(f"Writing to {out} would overwrite the notebooks. Choose another --out.")
    return {
        name: {key: own[key] for key in own if key in accepted[name]} | {"out": str(out)}
        for name, own in chosen.items()
    }


def dry_run(names: list[str], out: Path, **parameters: Any) -> pd.DataFrame:
    """The runs that `reproduce` would make. Each notebook's code runs up to its grid."""
    found = []
    token = PLANNING.set(True)
    try:
        for name, own in _choose(names, out.expanduser().resolve(), parameters).items():
            cells = read_cells(name)
            if not any("grid.run(" in cell.source for cell in cells):
                continue
            try:
                run_cells(cells, {}, **own)
            except Planned as planned:
                found.append(planned.args[0])
    finally:
        PLANNING.reset(token)
    if not found:
        raise ValueError(f"--dry-run lists the runs of tables, and {', '.join(names)} has none.")
    return pd.concat(found).drop_duplicates([*CELL, "seed"])


def reproduce(names: list[str], out: Path, **parameters: Any) -> tuple[Path, dict[str, str]]:
    """Runs the named notebooks, or all tables. Returns index.html and why any notebook failed."""
    out = out.expanduser().resolve()
    chosen = _choose(names, out, parameters)
    if sys.stderr.isatty() and hasattr(os, "ttyname"):
        os.environ[TERMINAL] = os.ttyname(sys.stderr.fileno())
    failures = {}
    for name, own in chosen.items():
        print(f"Running {name}", file=sys.stderr)
        failure = _execute(name, out, own)
        if failure:
            failures[name] = failure
    return write_index(out, notebook_names(), failures), failures


def _suited_tables(given: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Every table that suits some of the given data sets and methods, with just those."""
    tables = {"datasets": given}
    for name in table_names():
        task = "node_classification" if name in STUDIES else Path(name).name
        if task not in TASKS or (name in STUDIES and not _suits_study(name, given)):
            continue
        own = {
            "datasets": [
                d for d in given.get("datasets", ()) if kind_of_name(d) == TASKS[task].kind
            ],
            "methods": [m for m in given.get("methods", ()) if TASKS[task].suits(method_class(m))],
        }
        if all(own[key] for key in own.keys() & given.keys()):
            tables[name] = given | {key: own[key] for key in own.keys() & given.keys()}
    return tables


def _suits_study(name: str, given: dict[str, Any]) -> bool:
    known = method_class(STUDIES[name]).Settings.model_fields
    return "methods" not in given and all(key in known for key in given.get("settings", ()))


def _normalise(given: dict[str, Any]) -> None:
    """Finds mistakes before a notebook starts. papermill itself only warns of a mistyped name."""
    for key, known in ("profile", PROFILES), ("preset", PRESETS):
        if key in given:
            given[key] = match(key, given[key], known)
    if "datasets" in given:
        given["datasets"] = [match("data set", d, NAMES) for d in parse_list(given["datasets"])]
    if "methods" in given:
        given["methods"] = [METHODS.adopt(method) for method in parse_list(given["methods"])]
    check_settings(given.get("methods") or list_methods(), given.get("settings", {}))
    resolve_seeds(parse_seeds(given.get("seeds", 1)))
    Workers(given.get("device", "auto"), given.get("jobs", 1), given.get("scheduler"))


def _execute(name: str, out: Path, parameters: dict[str, Any]) -> str | None:
    executed = out / "notebooks" / f"{name}.ipynb"
    executed.parent.mkdir(parents=True, exist_ok=True)
    logging.getLogger("papermill").setLevel(logging.ERROR)
    failure = None
    try:
        source = NOTEBOOKS / f"{name}.ipynb"
        quiet = {"progress_bar": False, "extra_arguments": ["--IPKernelApp.log_level=CRITICAL"]}
        papermill.execute_notebook(source, executed, parameters, **quiet)
    except papermill.PapermillExecutionError as error:
        failure = str(error.evalue) or error.ename
    page, _ = HTMLExporter().from_notebook_node(nbformat.read(executed, as_version=4))
    write_text(executed.with_suffix(".html"), page)
    return failure
