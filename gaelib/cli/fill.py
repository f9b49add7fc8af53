"""gaelib fill"""

import re
import time
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from gaelib.cli.options import Device


def parse_duration(text: str) -> float:
    """The seconds in a text such as 90s, 45m, 2h or 1h30m."""
    parts = re.findall(r"(\d+(?:\.\d+)?) *([dhms])(?:in)? *", text.lower())
    if not re.fullmatch(r"(\d+(\.\d+)? *(d|h|min|m|s) *)+", text.lower()):
        raise ValueError(f"A budget is a time with its unit, such as 45m or 2h; not {text!r}.")
    return sum(float(n) * {"d": 86400, "h": 3600, "m": 60, "s": 1}[unit] for n, unit in parts)


def fill(
    out: Annotated[Path, Option(help="The records go to its folder runs.")] = Path("out"),
    budget: Annotated[str, Option(help="How long to work, such as 45m or 2h.")] = "1h",
    jobs: Annotated[int, Option(min=1, help="Runs at once on this machine.")] = 1,
    device: Device = None,
    methods: Annotated[str | None, Option(help="Only these rows, with commas.")] = None,
    datasets: Annotated[str | None, Option(help="Only these columns, with commas.")] = None,
) -> None:
    """Make the runs that the papers' tables lack, the most useful for their cost first."""
    deadline = time.monotonic() + parse_duration(budget)  # the imports count too
    from gaelib.experiments.workers import Workers
    from gaelib.parameters import parse_list
    from gaelib_papers.fill import fill

    workers = Workers(device or "auto", jobs)
    failures = fill(out, deadline, workers, typer.echo, parse_list(methods), parse_list(datasets))
    for failure in failures:
        typer.echo(f"Error: {failure}", err=True)
    raise typer.Exit(1 if failures else 0)
