"""The heterogeneous attention network (Wang et al., 2019), on PyG's layer."""

from typing import Any

import torch
from pydantic import NonNegativeInt
from torch import Tensor, nn
from torch_geometric.nn import HANConv

from gaelib.methods.settings import Settings
from gaelib.methods.supervised import SupervisedTyped
from gaelib.names import match
from gaelib.nn.features import dense, dropout
from gaelib.nn.linear import Linear

_BLOCK = 512


class HANSettings(Settings):
    # Such as "author-paper-author author-paper-term-paper-author"; empty takes all round trips.
    meta_paths: str = ""
    # Keep this many of a node's neighbours along each path, the most often reached; 0 keeps all.
    neighbours: NonNegativeInt = 0


class HAN(SupervisedTyped):
    """One GAT for each meta-path between labelled nodes, mixed by attention over the paths."""

    Settings = HANSettings
    recipe_file = "han"

    def make_encoder(self) -> Any:
        return nn.Identity()

    def build(self) -> None:
        s, schema, target = self.settings, self.schema, str(self.schema.target)
        steps = {relation[::2] for relation in schema.relations}
        self.paths = [
            [match("node type", name, schema.node_types) for name in path.split("-")]
            for path in s.meta_paths.split()
        ] or [[target, end, target] for start, end in sorted(steps) if start == target]
        for path in self.paths:
            if {path[0], path[-1]} != {target} or not set(zip(path, path[1:])) <= steps:
                raise ValueError(f"{'-'.join(path)} is not a path from {target} to {target}.")
        self.relations = [("node", f"path{i}", "node") for i in range(len(self.paths))]
        inputs, metadata = schema.node_types[target].width, (["node"], self.relations)
        self.conv = HANConv(inputs, s.width, metadata, s.heads, dropout=s.dropout)
        self.classifier = Linear(s.width, schema.classes)

    def prepare(self, graph: Any) -> None:
        self.edges = {name: self.follow(graph, p) for name, p in zip(self.relations, self.paths)}

    def follow(self, graph: Any, path: list[str]) -> Tensor:
        """The edges that `path` makes, and a self-loop for each node."""
        nodes, found = graph.edges.sizes[path[0]], []
        for starts in torch.arange(nodes, device=graph.device).split(_BLOCK):
            own = starts, starts - starts[0]
            counts = torch.zeros(nodes, len(starts), device=graph.device)
            counts[own] = 1
            for step in zip(path, path[1:]):
                matrices = (e.matrix for r, e in graph.edges.relations.items() if r[::2] == step)
                counts = torch.stack([matrix @ counts for matrix in matrices]).sum(0)
            counts[own] = torch.inf
            counts, reached = counts.topk(min(self.settings.neighbours or nodes, nodes), dim=0)
            found.append(torch.stack([reached, starts.expand_as(reached)])[:, counts > 0])
        return torch.cat(found, 1)

    def embed(self, graph: Any) -> Tensor:
        x = dense(dropout(graph.x[self.schema.target], self.settings.dropout, self.training))
        return self.classifier(self.conv({"node": x}, self.edges)["node"])
