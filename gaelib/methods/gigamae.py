"""GiGaMAE (Shi et al., 2023)."""

from typing import Annotated

import torch
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor, nn

from gaelib.methods.base import NODE_TASKS, Method
from gaelib.methods.settings import Settings, Share
from gaelib.nn.features import dense, index_rows, zero_rows
from gaelib.nn.graph import Graph
from gaelib.nn.linear import MLP
from gaelib.nn.losses import node_info_nce
from gaelib.nn.masking import choose_nodes
from gaelib.nn.pattern import positions
from gaelib.nn.random import bernoulli
from gaelib.nn.targets import node2vec, whitened_pca

# Whether a node lost (an incoming edge, its features).
GROUPS = (True, False), (False, True), (True, True)
LR_DECAY = 0.8


class GiGaMAESettings(Settings):
    mask_rate: Share = 0.7
    edge_drop: Share = 0.7
    temperature: PositiveFloat = 0.7
    decoder_layers: PositiveInt = 1
    decoder_width: PositiveInt = 1024
    pca_share: Share = 0.5
    node2vec_epochs: PositiveInt = 20
    lr_decay_every: NonNegativeInt = 0
    # For each group of nodes in turn, the weights of node2vec, PCA and both.
    loss_weights: Annotated[str, Field(pattern=r"^-?\d+( -?\d+){8}$")] = "4 2 6 2 5 6 2 3 3"


class GiGaMAE(Method):
    """Σ weight · InfoNCE(target, head(z)) over three targets and three groups of masked nodes."""

    Settings = GiGaMAESettings
    tasks = NODE_TASKS  # its targets belong to the nodes of one graph
    recipe_file = "gigamae"

    def prepare(self, graph: Graph) -> None:
        s = self.settings
        walks = node2vec(graph, epochs=s.node2vec_epochs)
        components = whitened_pca(graph.x, s.pca_share)
        self.targets = [walks, components, torch.cat([walks, components], 1)]
        # The targets set the heads' widths. Heads serve training alone, so they are not saved.
        hidden = [s.decoder_width] * (s.decoder_layers - 1)
        heads = nn.ModuleList(MLP([s.width, *hidden, target.shape[1]]) for target in self.targets)
        self.scaffold["heads"] = heads.to(walks)

    def lr_factor(self) -> float | None:
        every = self.settings.lr_decay_every
        return LR_DECAY ** (round(self.progress * self.settings.epochs) // every) if every else None

    def loss(self, graph: Graph) -> Tensor:
        s = self.settings
        masked = choose_nodes(graph, s.mask_rate)
        view = graph.with_edges(bernoulli((len(graph.edges),), 1 - s.edge_drop, graph.device))
        cut = view.edges.degree < graph.edges.degree
        z = self.encoder(view.with_x(zero_rows(graph.x, masked)))[-1]
        terms, weights = [], map(int, s.loss_weights.split())
        guesses = [head(z) for head in self.scaffold["heads"]]
        for lost_edge, lost_features in GROUPS:
            rows = positions((cut == lost_edge) & (masked == lost_features))
            nodes = rows if graph.nodes is None else graph.nodes[rows]
            for guess, target, weight in zip(guesses, self.targets, weights):
                if len(rows):
                    pair = dense(index_rows(target, nodes)), dense(index_rows(guess, rows))
                    terms.append(weight * node_info_nce(*pair, s.temperature))
        return torch.stack(terms).sum()
