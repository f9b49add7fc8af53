"""The options of every command that reads a user's files."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from torch_geometric.data import Data


@dataclass(kw_only=True)
class ReadingOptions:
    """The keywords of `read_graph`."""

    nodes: Annotated[Path | None, Option(help="Node table, with features and labels.")] = None
    source: Annotated[str | None, Option(help="Edge column: one end.")] = None
    target: Annotated[str | None, Option(help="Edge column: the other end.")] = None
    weight: Annotated[str | None, Option(help="Edge column: the weight.")] = None
    time: Annotated[str | None, Option(help="Edge column: the time.")] = None
    bipartite: Annotated[bool | None, Option(help="Whether the ends are two kinds of node.")] = None
    node_side: Annotated[str | None, Option(help="The side that the node table describes.")] = None
    node_id: Annotated[str | None, Option(help="Node column: the id.")] = None
    features: Annotated[str | None, Option(help="Node columns, with commas.")] = None
    label: Annotated[str | None, Option(help="Node column: the label.")] = None
    header: Annotated[bool | None, Option(help="Whether the files have a header row.")] = None
    separator: Annotated[str | None, Option(help="Overrule the detected separator.")] = None
    decimal: Annotated[str | None, Option(help="The decimal mark: a point or a comma.")] = None
    encoding: Annotated[str | None, Option(help="Overrule the detected encoding.")] = None

    def read(self, edges: Path | str) -> Data:
        from gaelib import read_graph

        return read_graph(edges, **{f.name: getattr(self, f.name) for f in fields(ReadingOptions)})
