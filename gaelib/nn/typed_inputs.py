"""From a cleaned HeteroData to the graph that methods see."""

from typing import Any

import torch
from torch import Tensor, nn
from torch_geometric.data import HeteroData
from torch_geometric.utils import coalesce

from gaelib.nn.features import Features
from gaelib.nn.graph import Edges
from gaelib.nn.inputs import compress, place, varies, weighted_edges
from gaelib.nn.pattern import Pattern
from gaelib.nn.scaling import Scaler, WeightUnit
from gaelib.nn.schema import NodeType, Relation, Schema
from gaelib.nn.sparse import Sparse
from gaelib.nn.typed import TypedEdges, TypedGraph


def _reversed(relation: Relation) -> Relation:
    return relation[2], f"rev_{relation[1]}", relation[0]


def _flipped(data: HeteroData, relation: Relation) -> tuple[Tensor, Tensor | None]:
    store = data[relation]
    weight = getattr(store, "edge_weight", None)
    return coalesce(store.edge_index.flip(0), weight, data.num_nodes, sort_by_row=False)


def typed_schema(data: HeteroData, target: str | None, inputs: str, blank: bool) -> Schema:
    """A relation that has no reverse twin gets one, so that messages reach both of its types."""
    relations = list(data.edge_types)
    for relation in data.edge_types:
        flipped = _flipped(data, relation)[0]
        twins = [other for other in data.edge_types if other[::2] == relation[::-2]]
        if not any(torch.equal(data[twin].edge_index, flipped) for twin in twins):
            relations.append(_reversed(relation))
    relations = list(dict.fromkeys(relations))
    node_types = {}
    for name, store in data.node_items():
        if not any(relation[2] == name for relation in relations):
            raise ValueError(f"The node type {name!r} is in no relation: remove it, or add one.")
        used = "x" in store and (inputs == "given" or (inputs == "target" and name == target))
        features = store.x.shape[1] if used and varies(store.x) else 0
        node_types[name] = NodeType(
            nodes=store.num_nodes, features=features, blank=blank and inputs == "given"
        )
    return Schema(node_types=node_types, relations=relations, target=target)


class TypedInputs(nn.Module):
    def __init__(self, schema: Schema) -> None:
        super().__init__()
        self.schema = schema
        self.scalers: Any = nn.ModuleList(Scaler(k.features) for k in schema.node_types.values())
        self.weights: Any = nn.ModuleList(WeightUnit() for _ in schema.relations)

    def fit(self, data: HeteroData, scale: bool, stand_ins: bool) -> TypedGraph:
        for scaler, (name, kind) in zip(self.scalers, self.schema.node_types.items()):
            if scale and kind.features:
                scaler.fit(compress(data[name].x))
        for unit, relation in zip(self.weights, self.schema.relations):
            unit.fit(_relation(data, relation)[1])
        return self(data)

    def check(self, data: HeteroData) -> None:
        """Refuses a graph that would get meaningless vectors."""
        for unit, relation in zip(self.weights, self.schema.relations):
            unit.check(_relation(data, relation)[1])

    def forward(self, data: HeteroData, stand_ins: bool = True) -> TypedGraph:
        device = self.scalers[0].scale.device
        x: dict[str, Features] = {}
        if set(data.node_types) != set(self.schema.node_types):
            raise ValueError(f"The model was fitted on the types {list(self.schema.node_types)}.")
        for scaler, (name, kind) in zip(self.scalers, self.schema.node_types.items()):
            store = data[name]
            if kind.features and ("x" not in store or store.x.shape[1] != kind.features):
                raise ValueError(f"The model was fitted on {kind.features} features for {name!r}.")
            own = scaler(compress(store.x)) if kind.features else _stand_in(kind, store.num_nodes)
            x[name] = place(own, device)
        units = zip(self.schema.relations, self.weights)
        relations = {name: _edges(data, name, unit, device) for name, unit in units}
        return TypedGraph(x, TypedEdges(relations, {name: data[name].num_nodes for name in x}))


def _stand_in(kind: NodeType, nodes: int) -> Tensor | Sparse:
    """Zeros, or one-hot identities by position, with empty rows beyond the fitted nodes."""
    if kind.blank:
        return torch.zeros(nodes, 1)
    known = torch.arange(min(nodes, kind.nodes))
    return Sparse(Pattern.from_sorted(known, known, (nodes, kind.nodes)), torch.ones(len(known)))


def _relation(data: HeteroData, relation: Relation) -> tuple[Tensor, Tensor | None]:
    """The relation's edges, sorted by target, and their weights."""
    originals = {_reversed(name): name for name in data.edge_types}
    if relation in data.edge_types:
        return data[relation].edge_index, getattr(data[relation], "edge_weight", None)
    if relation in originals:
        return _flipped(data, originals[relation])
    raise ValueError(f"The model was fitted on the relation {relation}, which this graph lacks.")


def _edges(data: HeteroData, relation: Relation, unit: WeightUnit, device: torch.device) -> Edges:
    index, weight = _relation(data, relation)
    shape = data[relation[2]].num_nodes, data[relation[0]].num_nodes
    edges = weighted_edges(Pattern.from_sorted(index[1], index[0], shape), unit(weight))
    return Edges(edges.matrix.to(device), edges.weighted)
