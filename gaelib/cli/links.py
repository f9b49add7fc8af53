"""gaelib links"""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from gaelib.cli.options import with_options
from gaelib.cli.own_graph import Job

if TYPE_CHECKING:
    from torch_geometric.data import Data

    from gaelib.embedder import Embedder


@with_options(Job)
def links(
    job: Job,
    top: Annotated[
        int | None,
        Option(min=1, help="How many links: overall, or for each node. 100, or 10 with --each."),
    ] = None,
    each: Annotated[bool, Option("--each", help="A list for each node.")] = False,
    sources: Annotated[
        list[str] | None, Option("--for", metavar="ID", help="A list for this node; repeatable.")
    ] = None,
    check: Annotated[
        bool, Option(help="Train again without some edges, to score the lists.")
    ] = True,
) -> None:
    """Write the likeliest missing links of your graph, and say how good such lists are."""
    from gaelib.output import write_table

    if each and sources:
        raise ValueError("--each makes a list for every node: drop it, or drop --for.")
    embedder, graph = job.prepare("link_prediction")
    top = top or (10 if each else 100)
    found = embedder.predict_links(graph, top, sources or None, each)
    write_table(found, job.out, job.inputs)
    sides = ", from {} to {}".format(*graph.side_names) if "side" in graph and not sources else ""
    typer.echo(f"Wrote {len(found):,} links to {job.out}{sides}")
    del found
    try:
        if check:
            typer.echo(_quality(embedder, graph, top if each or sources else 10))
    except ValueError as error:
        typer.echo(f"Nothing could be held out, so the list is unchecked. {error}")


def _quality(embedder: Embedder, graph: Data, k: int) -> str:
    held, rows = embedder._held_out(graph, k)
    count, recall = held.test.edges.shape[1], f"recall@{k}"
    which = f"the latest {count:,} edges" if held.latest else f"{count:,} random edges"
    sample = f", with the lists of {held.sampled:,} random nodes" if held.sampled else ""
    lines = [f"Checked on {which}, held out{sample}:"]
    line = "{:19} {:>14} {:>21} {:>6}".format
    lines.append(line("", f"recall at {k}", "hits in the top 100", "AUC"))
    for name, row in rows.items():
        label = "this model" if name == "model" else name.replace("_", " ")
        lines.append(line(label, f"{row[recall]:.1f}%", int(row["hits@100"]), f"{row['auc']:.1f}"))
    lines.append(f"Held-out AUC: {rows['model']['auc']:.1f} (50 is chance, 100 is perfect)")
    return "\n".join(lines)
