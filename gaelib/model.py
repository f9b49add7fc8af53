"""A method together with its input scaling: what is trained, scored and saved."""

import torch
from torch import Tensor, nn
from torch_geometric.data import Data

from gaelib.methods.recipe import Recipe, method_class
from gaelib.nn.blocks import block_rows
from gaelib.nn.graph import Graph
from gaelib.nn.inputs import Inputs, features_of


class Model(nn.Module):
    def __init__(self, recipe: Recipe, num_features: int, num_classes: int = 0) -> None:
        super().__init__()
        self.recipe = recipe
        self.inputs = Inputs(num_features)
        self.method = method_class(recipe.method)(recipe.settings, num_features, num_classes)

    def view(self, data: Data) -> Graph:
        """A cleaned PyG graph as the method sees it, without labels."""
        return self.inputs(features_of(data), data)

    @torch.no_grad()
    def embed(self, graph: Graph) -> Tensor:
        return self.eval().method.embed(graph)

    @torch.no_grad()
    def link_ends(self, graph: Graph) -> tuple[Tensor, Tensor]:
        return self.eval().method.link_ends(graph)


@torch.no_grad()
def score_pairs(decoder: nn.Module, left: Tensor, right: Tensor, pairs: Tensor) -> Tensor:
    """One logit per pair. Pairs are unordered, so both orders are scored and averaged."""
    scores = []
    for u, v in pairs.to(left.device).split(block_rows(left.shape[1], left.device), 1):
        forward = decoder(left.index_select(0, u), right.index_select(0, v))
        backward = decoder(left.index_select(0, v), right.index_select(0, u))
        scores.append((forward + backward) / 2)
    return torch.cat(scores).cpu()
