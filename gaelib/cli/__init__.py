"""The command line. Commands import the library when they run, so that --help is quick."""

import sys

import typer

from gaelib.allocator import tune_process
from gaelib.cli import data, fill, links, own_graph, reproduce, tune

app = typer.Typer(
    help="Graph autoencoders, reproduced in notebooks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(reproduce.reproduce)
app.command()(own_graph.embed)
app.command()(links.links)
app.command()(fill.fill)
app.command()(tune.tune)
app.add_typer(data.app, name="data")


def main() -> None:
    tune_process()
    sys.path.append("")  # so that module:Class finds a module in the current folder
    try:
        app(prog_name="gaelib")
    except (ValueError, OSError, FloatingPointError, ModuleNotFoundError) as error:
        sys.exit(f"Error: {error}")
