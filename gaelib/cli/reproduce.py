"""gaelib reproduce"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from gaelib.cli.options import Device, Settings


def reproduce(
    names: Annotated[
        list[str] | None, Argument(help="Such as lrgae/link_prediction. None means all tables.")
    ] = None,
    profile: Annotated[str, Option(help="demo (built-in data), quick or full.")] = "demo",
    out: Annotated[Path, Option(help="Folder for notebooks, tables and records.")] = Path("out"),
    methods: Annotated[str | None, Option(help="Names or module:Class, with commas.")] = None,
    datasets: Annotated[str | None, Option(help="Names, with commas.")] = None,
    seeds: Annotated[str | None, Option(help="A count, or a list with commas.")] = None,
    preset: Annotated[str | None, Option(help="paper or tuned.")] = None,
    settings: Settings = None,
    device: Device = None,
    force: Annotated[bool, Option("--force", help="Redo runs that have a record.")] = False,
) -> None:
    """Run notebooks, and collect their tables and figures in index.html."""
    from gaelib.parameters import parse_settings
    from gaelib.reproduce import reproduce

    index, failures = reproduce(
        names or [],
        out,
        profile=profile,
        methods=methods,
        datasets=datasets,
        seeds=seeds,
        preset=preset,
        settings=parse_settings(settings),
        device=device,
        force=force,
    )
    for name, cause in failures.items():
        typer.echo(f"Error in {name}: {cause}", err=True)
    typer.echo(f"Open {index}")
    raise typer.Exit(1 if failures else 0)
