"""A method together with its input scaling: what is trained, scored and saved."""

from typing import Any, cast

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from gaelib.data.catalogue import COLLECTION, SINGLE, TYPED
from gaelib.data.kinds import AnyGraph
from gaelib.methods.recipe import Recipe, method_class
from gaelib.nn.batching import pooled
from gaelib.nn.decoders import DotDecoder
from gaelib.nn.features import unit_rows
from gaelib.nn.graph import Graph
from gaelib.nn.inputs import Inputs
from gaelib.nn.schema import Schema
from gaelib.nn.typed import TypedGraph
from gaelib.nn.typed_inputs import TypedInputs


class Model(nn.Module):
    def __init__(self, recipe: Recipe, schema: Schema) -> None:
        super().__init__()
        self.recipe, self.schema = recipe, schema
        method = method_class(recipe.method)
        typed = bool(schema.node_types)
        self.inputs: Any = TypedInputs(schema) if typed else Inputs(schema, method.remembers_nodes)
        self.method = method(recipe.settings, schema)

    @property
    def kind(self) -> str:
        return (
            TYPED if self.schema.node_types else COLLECTION if self.schema.degree_bins else SINGLE
        )

    def fit_view(self, data: AnyGraph) -> Graph:
        """`view` of the training graph, whose statistics then serve every other."""
        scale = self.recipe.settings.scale_features
        return self.admitted(self.inputs.fit(data, scale, self._stand_ins()))

    def view(self, data: AnyGraph, stand_ins: bool = False) -> Graph:
        """A cleaned PyG graph as the method sees it, without labels.

        `stand_ins` makes up for missing features even if the method trains without any.
        """
        return self.admitted(self.inputs(data, self._stand_ins(stand_ins)))

    def _stand_ins(self, asked: bool = False) -> bool:
        return self.method.takes_stand_ins and (asked or self.method.needs_features)

    def admitted(self, graph: Graph) -> Graph:
        normalize = self.recipe.settings.normalize_features and self.kind != TYPED
        return self.method.admit(graph.with_x(unit_rows(graph.x)) if normalize else graph)

    @torch.no_grad()
    def embed(self, graph: Graph) -> Tensor:
        """A row for each node or, in a collection, for each graph."""
        embed, s = self.eval().method.embed, self.recipe.settings
        ptr = graph.graph_ptr
        z = embed(graph) if ptr is None else pooled(graph, ptr, embed, s.pooling)
        return F.normalize(z) if s.normalize_embedding else z

    def embed_by_type(self, graph: Graph) -> dict[str, Tensor]:
        return cast(TypedGraph, graph).edges.by_type(self.embed(graph))

    @torch.no_grad()
    def classify(self, graph: Graph) -> Tensor | None:
        return self.eval().method.classify(graph) if self.method.supervised else None

    @torch.no_grad()
    def link_ends(self, graph: Graph) -> tuple[Tensor, Tensor]:
        left, right = self.eval().method.link_ends(graph)
        untrained = type(self.method.edge_decoder) is DotDecoder  # others learnt the rows' lengths
        if untrained and self.recipe.settings.normalize_embedding:
            return F.normalize(left), F.normalize(right)
        return left, right
