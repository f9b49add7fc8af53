"""gaelib reproduce"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from gaelib.cli.options import Device, Settings


def reproduce(
    names: Annotated[
        list[str] | None,
        Argument(help="Names such as lrgae/link_prediction, or paths. None means all tables."),
    ] = None,
    profile: Annotated[str, Option(help="demo (built-in data), quick or full.")] = "demo",
    out: Annotated[Path, Option(help="Folder for notebooks, tables and records.")] = Path("out"),
    methods: Annotated[str | None, Option(help="Names or module:Class, with commas.")] = None,
    datasets: Annotated[str | None, Option(help="Names or edge files, with commas.")] = None,
    seeds: Annotated[str | None, Option(help="A count, or a list with commas.")] = None,
    preset: Annotated[str | None, Option(help="paper, original or tuned.")] = None,
    settings: Settings = None,
    device: Device = None,
    force: Annotated[bool, Option("--force", help="Redo runs that have a record.")] = False,
    jobs: Annotated[int | None, Option(min=1, help="Runs at once on this machine.")] = None,
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only list the missing runs.")] = False,
) -> None:
    """Run notebooks, and write a page for each and a front page, index.html."""
    from gaelib.notebook import reproduce as batch
    from gaelib.parameters import parse_settings

    parameters = {
        "profile": profile,
        "methods": methods,
        "datasets": datasets,
        "seeds": seeds,
        "preset": preset,
        "settings": parse_settings(settings),
        "device": device,
        "force": force,
        "jobs": jobs,
        "scheduler": scheduler,
    }
    if dry_run:
        typer.echo(batch.dry_run(names or [], out, **parameters))
        return
    index, failures = batch.reproduce(names or [], out, **parameters)
    for name, cause in failures.items():
        typer.echo(f"Error in {name}: {cause}", err=True)
    typer.echo(f"Open {index}")
    raise typer.Exit(1 if failures else 0)
