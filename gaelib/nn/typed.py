"""A heterogeneous graph as methods see it, and its encoder.

Nodes are numbered type after type, and edges relation after relation. So a mask is still one
vector and an embedding one matrix, and the methods need no second form.
"""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn
from torch_geometric.utils import coalesce, remove_self_loops

from gaelib.nn.conv import SAGE, mix_and_map
from gaelib.nn.encoder import ACTIVATIONS, NORMS
from gaelib.nn.features import Features, dropout
from gaelib.nn.graph import Edges, Graph
from gaelib.nn.linear import matmul
from gaelib.nn.pattern import Pattern
from gaelib.nn.schema import Relation, Schema
from gaelib.nn.sparse import Sparse


@dataclass(eq=False)
class TypedEdges:
    """Each relation's edges, between nodes that are numbered within their types."""

    relations: dict[Relation, Edges]
    sizes: dict[str, int]

    def __len__(self) -> int:
        return sum(map(len, self.relations.values()))

    @cached_property
    def starts(self) -> dict[str, int]:
        return dict(zip(self.sizes, accumulate(self.sizes.values(), initial=0)))

    @cached_property
    def index(self) -> Tensor:
        """Three rows: source, target and the relation's number."""
        parts = [
            torch.stack([e.source + self.starts[s], e.target + self.starts[t], e.source * 0 + i])
            for i, ((s, _, t), e) in enumerate(self.relations.items())
        ]
        return torch.cat(parts, 1)

    @cached_property
    def merged(self) -> Edges:
        """All relations as one, without weights."""
        nodes = sum(self.sizes.values())
        target, source = coalesce(remove_self_loops(self.index[:2].flip(0))[0], num_nodes=nodes)
        pattern = Pattern.from_sorted(target, source, (nodes, nodes))
        return Edges(Sparse(pattern, torch.ones(len(source), device=source.device)))

    def keep(self, mask: Tensor, symmetric: bool = False) -> TypedEdges:
        masks = mask.split([len(edges) for edges in self.relations.values()])
        kept = {name: edges.keep(m) for (name, edges), m in zip(self.relations.items(), masks)}
        return replace(self, relations=kept)

    def by_type(self, z: Tensor) -> dict[str, Tensor]:
        return dict(zip(self.sizes, z.split(list(self.sizes.values()))))


@dataclass(eq=False)
class TypedGraph(Graph):
    x: dict[str, Features]  # type: ignore[assignment]
    edges: TypedEdges  # type: ignore[assignment]

    @property
    def num_nodes(self) -> int:
        return sum(self.edges.sizes.values())

    @property
    def device(self) -> torch.device:
        return next(iter(self.x.values())).device


class TypedSAGE(nn.Module):
    """One GraphSAGE convolution for each relation, summed for each type of node."""

    def __init__(self, inputs: dict[str, int], outputs: int, relations: list[Relation]) -> None:
        super().__init__()
        self.convs: Any = nn.ModuleList(
            SAGE(inputs[source], outputs, own_inputs=inputs[target])
            for source, _, target in relations
        )

    def forward(self, x: dict[str, Features], edges: TypedEdges) -> dict[str, Tensor]:
        out = {}
        for kind, own in x.items():
            into = [
                (c, r[0], e)
                for c, (r, e) in zip(self.convs, edges.relations.items())
                if r[2] == kind
            ]
            # The relations' terms for the node itself add up to one linear map.
            total = matmul(own, reduce(torch.add, (conv.own.weight for conv, _, _ in into)))
            total += sum(conv.own.bias for conv, _, _ in into)
            for conv, source, relation in into:
                total += mix_and_map(relation.mean, x[source], conv.neighbours.weight)
            out[kind] = total
        return out


class TypedEncoder(nn.Module):
    """Per layer: `TypedSAGE`, then a norm for each type, the activation and dropout."""

    def __init__(
        self, schema: Schema, widths: list[int], dropout: float, norm: str, activation: str
    ) -> None:
        super().__init__()
        # The types' features differ in width, so layer 0 has none and cannot meet another layer.
        self.widths, self.dropout = [0, *widths], dropout
        sizes = [{name: kind.width for name, kind in schema.node_types.items()}]
        sizes += [dict.fromkeys(schema.node_types, width) for width in widths]
        self.convs = nn.ModuleList(
            TypedSAGE(inputs, width, schema.relations) for inputs, width in zip(sizes, widths)
        )
        self.finishes: Any = nn.ModuleList(
            nn.ModuleList(
                nn.Sequential(
                    NORMS[norm if kind.nodes > 1 else "none"](width), ACTIVATIONS[activation]()
                )
                for kind in schema.node_types.values()
            )
            for width in widths
        )

    def forward(self, graph: TypedGraph, depth: int | None = None) -> list[Tensor]:
        x, outputs = graph.x, []
        for conv, finishes in list(zip(self.convs, self.finishes))[:depth]:
            x = {
                kind: dropout(finish(h), self.dropout, self.training)
                for finish, (kind, h) in zip(finishes, conv(x, graph.edges).items())
            }
            outputs.append(torch.cat(list(x.values())))  # type: ignore[arg-type]
        return outputs
