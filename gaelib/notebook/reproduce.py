"""Running notebooks in batch. papermill executes them; only their tags and parameters are read."""

import json
import logging
import os
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import papermill
from jupyter_client.manager import KernelManager

from gaelib.display.titles import listing
from gaelib.experiments.grid import check_settings, resolve_datasets, resolve_seeds
from gaelib.experiments.workers import Workers
from gaelib.files import NOTEBOOKS
from gaelib.methods import list_methods
from gaelib.names import match
from gaelib.notebook import site
from gaelib.notebook.dry_run import describe
from gaelib.notebook.experiment import Unsuited
from gaelib.parameters import PROFILES, parse_list, parse_seeds
from gaelib.progress import TERMINAL
from gaelib.recipes import PRESETS

KERNEL_OPTIONS = [
    "--IPKernelApp.log_level=CRITICAL",
    "--IPKernelApp.code_to_run=__import__('gaelib.allocator').allocator.tune_process()",
]
# A notebook with a profile gets all of these, so that values saved in it change nothing.
BLANK = {"profile": "demo", "device": "auto", "jobs": 1, "force": False} | dict.fromkeys(
    ["datasets", "methods", "seeds", "preset", "settings", "scheduler"], ""
)


@dataclass
class Notebook:
    name: str
    path: Path

    def __post_init__(self) -> None:
        try:
            self.node = nbformat.read(self.path, as_version=4)
        except ValueError, AttributeError, nbformat.ValidationError:
            raise ValueError(f"{self.path} is not a Jupyter notebook.") from None
        self.node.metadata.setdefault("language_info", {"name": "python"})
        self.node.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3"}
        self.tags = [cell.metadata.get("tags", []) for cell in self.node.cells]
        self.takes = set(papermill.inspect_notebook(self.node))

    def parameters(self, given: dict[str, Any], out: Path, named: bool) -> dict[str, Any]:
        values = (BLANK if "profile" in self.takes else {}) | given | {"out": str(out)}
        taken = {key: value for key, value in values.items() if key in self.takes}
        some = bool(given.keys() & {"datasets", "methods", "settings"})
        return taken | {"page_name": self.name, "only_suited": some and not named}


def find(folder: Path = NOTEBOOKS) -> dict[str, Path]:
    """The notebooks in a folder and below, by name."""
    paths = [path.relative_to(folder) for path in sorted(folder.rglob("*.ipynb"))]
    kept = (p for p in paths if not any(part == "out" or part[0] == "." for part in p.parts[:-1]))
    return {path.with_suffix("").as_posix(): folder / path for path in kept}


def choose(names: list[str], given: dict[str, Any]) -> list[Notebook]:
    """The named notebooks, or else all that run by default and can take what is given."""
    shipped, paths = find(), []
    for name in names:
        path = Path(name).expanduser()
        within = [shipped[key] for key in shipped if key.startswith(f"{name.rstrip('/')}/")]
        if path.is_file():
            paths.append(path)
        elif found := within or (path.is_dir() and list(find(path).values())):
            paths += found
        else:
            paths.append(shipped[match("notebook", name.removesuffix(".ipynb"), shipped)])
    known = {path.resolve(): name for name, path in shipped.items()}
    chosen = [
        Notebook(known.get(path, f"own/{path.stem}"), path)
        for path in dict.fromkeys(path.resolve() for path in paths or shipped.values())
    ]
    if len({notebook.name for notebook in chosen}) < len(chosen):
        raise ValueError("Two of these notebooks have one file name. Give each its own --out.")
    if not names:
        chosen = [
            notebook
            for notebook in chosen
            if not notebook.name.startswith("tutorials/")
            and not any("by-name" in tags for tags in notebook.tags)
            and given.keys() & {"datasets", "methods"} <= notebook.takes
        ]
    for key in given.keys() - {"profile"}.union(*(notebook.takes for notebook in chosen)):
        listed = ", ".join(notebook.name for notebook in chosen)
        raise ValueError(f"{listed} cannot take the parameter {key!r}.")
    return chosen


def reproduce(names: list[str], out: Path, **parameters: Any) -> tuple[Path, dict[str, str]]:
    """Runs the named notebooks, or all tables. Returns index.html and why any notebook failed."""
    given = _checked(parameters)
    chosen = choose(names, given)
    site.check_free(out, {notebook.name: notebook.path for notebook in chosen})
    out = out.expanduser().resolve()
    if sys.stderr.isatty() and hasattr(os, "ttyname"):
        os.environ[TERMINAL] = os.ttyname(sys.stderr.fileno())
    outcomes = {}
    for notebook in chosen:
        print(f"Running {notebook.name}", file=sys.stderr)
        executed, failure = _execute(notebook.node, notebook.parameters(given, out, bool(names)))
        if executed is None:
            print(f"Left out: {failure}", file=sys.stderr)
            continue
        outcomes[notebook.name] = failure
        site.write_notebook(out, notebook.name, executed, failure)
        site.write_index(out, list(outcomes))
    if not outcomes:
        raise ValueError("No notebook suits all of these methods, data sets and settings.")
    return out / "index.html", {name: cause for name, cause in outcomes.items() if cause}


def dry_run(names: list[str], out: Path, **parameters: Any) -> str:
    """The runs that `reproduce` would make. Each notebook runs up to its first cell tagged live."""
    given = _checked(parameters)
    with TemporaryDirectory() as folder, ExitStack() as stack:
        plan = Path(folder, "plan.json")
        kernel = KernelManager()  # one for all, as importing torch takes longer than the rest
        for notebook in choose(names, given):
            if not any(live := ["live" in tags for tags in notebook.tags]):
                continue
            if not kernel.has_kernel:
                kernel.start_kernel(extra_arguments=KERNEL_OPTIONS)
                stack.callback(kernel.shutdown_kernel, now=True)
            reset = nbformat.v4.new_code_cell("%reset -f")
            notebook.node.cells = [reset, *notebook.node.cells[: live.index(True)]]
            own = notebook.parameters(given, out.expanduser().resolve(), bool(names))
            executed, failure = _execute(notebook.node, own | {"plan_file": str(plan)}, km=kernel)
            if executed and failure:
                raise ValueError(f"{notebook.name}: {failure}")
        if not plan.exists():
            raise ValueError(
                f"--dry-run lists a table's runs, and {listing(names) or 'this'} has none."
            )
        return describe(json.loads(plan.read_bytes()), given.get("device"))


def _checked(parameters: dict[str, Any]) -> dict[str, Any]:
    """Finds mistakes before a notebook starts. papermill itself only warns of a mistyped name."""
    given = {key: value for key, value in parameters.items() if value not in (None, False, {})}
    for key, known in ("profile", PROFILES), ("preset", PRESETS):
        if key in given:
            given[key] = match(key, given[key], known)
    if "datasets" in given:
        grid = resolve_datasets(parse_list(given["datasets"]))
        given["datasets"] = [dataset.name for dataset in grid]
    if "methods" in given:
        given["methods"] = parse_list(given["methods"])
    check_settings(given.get("methods") or list_methods(), given.get("settings", {}))
    resolve_seeds(parse_seeds(given.get("seeds", 1)))
    Workers(given.get("device", "auto"), given.get("jobs", 1), given.get("scheduler"))
    return given


def _execute(node: Any, parameters: dict[str, Any], **client: Any) -> tuple[Any, str]:
    """The notebook as far as it ran, or None if it was unsuited; and why it stopped, if it did."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    quiet = {"progress_bar": False, "extra_arguments": KERNEL_OPTIONS}
    with TemporaryDirectory() as folder:
        executed, failure = Path(folder, "executed.ipynb"), ""
        try:
            papermill.execute_notebook(node, executed, parameters, **quiet, **client)
        except papermill.PapermillExecutionError as error:
            failure = str(error.evalue) or error.ename
            if error.ename == Unsuited.__name__:
                return None, failure
        except RuntimeError as error:  # nbclient's DeadKernelError, or a death while starting
            failure = (
                f"{str(error).rstrip('.')}, perhaps for lack of memory. Its finished runs are kept."
            )
        return nbformat.read(executed, as_version=4), failure
