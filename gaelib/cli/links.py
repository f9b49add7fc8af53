"""gaelib links"""

from typing import Annotated

import typer
from typer import Option

from gaelib.cli.options import with_options
from gaelib.cli.own_graph import Job


@with_options(Job)
def links(
    job: Job,
    top: Annotated[int, Option(min=1, help="How many links, overall or for each --for.")] = 100,
    sources: Annotated[
        list[str] | None, Option("--for", metavar="ID", help="Links of this node; repeatable.")
    ] = None,
) -> None:
    """Write the likeliest missing links of your graph, and print their held-out AUC."""
    from gaelib.output import write_table

    embedder, graph = job.prepare("link_prediction")
    found = embedder.predict_links(graph, top, sources or None)
    write_table(found, job.out)
    typer.echo(f"Wrote {len(found):,} links to {job.out}")
    try:
        auc = embedder.held_out_scores(graph)["auc"]
        typer.echo(f"Held-out AUC: {auc:.1f} (50 is chance, 100 is perfect)")
    except ValueError as error:
        typer.echo(f"No held-out AUC, so the list is unchecked. {error}")
