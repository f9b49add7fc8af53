"""gaelib tune"""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from gaelib.cli.options import Device, Settings, with_options
from gaelib.cli.reading import ReadingOptions


@with_options(ReadingOptions)
def tune(
    reading: ReadingOptions,
    graph: Annotated[str, Argument(help="A data set's name, or your edge list.")],
    method: Annotated[str, Option(help="A name or module:Class.")] = "maskgae",
    task: Annotated[
        str | None, Option(help="Default: classification, or link_prediction with no labels.")
    ] = None,
    trials: Annotated[int, Option(min=1, help="In all; a finished trial is not repeated.")] = 30,
    out: Annotated[Path, Option(help="Folder for recipe.yaml and the trials.")] = Path("tuning"),
    preset: Annotated[str, Option(help="Where the search starts: tuned or paper.")] = "tuned",
    search: Annotated[
        list[str] | None, Option(metavar="KEY=A,B,C", help="Search only these; repeatable.")
    ] = None,
    settings: Settings = None,
    device: Device = None,
) -> None:
    """Search for a method's settings on validation scores, and write a recipe."""
    import gaelib
    from gaelib.data.catalogue import NAMES, kind_of_name
    from gaelib.extras import require
    from gaelib.names import match
    from gaelib.parameters import parse_list, parse_settings
    from gaelib.tasks import usual_task

    require("optuna", "tune")
    if reading != ReadingOptions() or Path(graph).suffix or Path(graph).is_file():
        data = reading.read(graph)
        usual = "link_prediction" if data.y is None else "node_classification"
    else:
        data = match("data set", graph, NAMES)
        usual = usual_task(kind_of_name(data))
    items = (item.partition("=") for item in search or ())
    space = {key.strip(): parse_list(values) for key, _, values in items} or None
    options: dict[str, Any] = {"search": space, "preset": preset, "device": device or "auto"}
    found = gaelib.tune(
        method, data, task or usual, trials, out, **options, **parse_settings(settings)
    )
    typer.echo(f"Best mean validation score in {task or usual}: {found.validation:.1f}")
    typer.echo(f"Wrote {out / 'recipe.yaml'}")
