"""AUG-MAE, as its own paper describes it (Wang et al., 2024)."""

import math

import torch
import torch.nn.functional as F
from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor

from gaelib.methods.base import Objective
from gaelib.methods.graphmae import GraphMAE, GraphMAESettings
from gaelib.methods.settings import Share
from gaelib.nn.features import index_rows
from gaelib.nn.graph import Graph
from gaelib.nn.linear import Linear
from gaelib.nn.losses import uniformity
from gaelib.nn.masking import Masked, choose_nodes
from gaelib.nn.random import choose
from gaelib.nn.tokens import Blended

PROJECTION_WIDTH = 64


class AugMAESettings(GraphMAESettings):
    adversarial_start: Share = 0.0
    adversarial_end: Share = 1.0
    adversarial_power: PositiveFloat = 1.0
    generator_lr: PositiveFloat = 1e-4
    share_penalty: NonNegativeFloat = 1.0
    uniformity: NonNegativeFloat = 5e-4
    uniformity_temperature: PositiveFloat = 2.0


class AugMAE(GraphMAE):
    """GraphMAE whose mask passes from random to adversarial, with a uniformity term.

    The generator minimises −SCE + β / sin(π · its masked share); the autoencoder minimises
    SCE + λ · log mean exp(2t(cos − 1)).
    """

    Settings = AugMAESettings
    recipe_file = "augmae"

    def build(self) -> None:
        super().build()
        self.projection = Linear(self.settings.width, PROJECTION_WIDTH)
        self.generator = self.make_encoder()
        self.generator_head = Linear(self.settings.width, 2)

    def objectives(self) -> list[Objective]:
        s = self.settings
        adversary = [*self.generator.parameters(), *self.generator_head.parameters()]
        rest = [p for name, p in self.named_parameters() if not name.startswith("generator")]
        optimizer = torch.optim.AdamW(
            adversary, lr=s.generator_lr, weight_decay=s.weight_decay, fused=True
        )
        return [Objective(self.generator_loss, optimizer), Objective(self.loss, self.adam(rest))]

    def draw_mask(self, graph: Graph) -> tuple[Masked, Tensor, Tensor]:
        """The mask; the generator's 0/1 choice; and the nodes on which that choice counts."""
        s, nodes = self.settings, graph.num_nodes
        rise = self.progress**s.adversarial_power * (s.adversarial_end - s.adversarial_start)
        weight = s.adversarial_start + rise
        logits = self.generator_head(self.generator(graph)[-1])
        choice = F.gumbel_softmax(logits.to(self.token.dtype), hard=True)[:, 1]
        counts = choose(nodes, round(weight * nodes), graph.device)
        masked = choose_nodes(graph, s.mask_rate * (1 - weight)) | (counts & (choice > 0.5))
        return Masked.of(masked), choice, counts

    def generator_loss(self, graph: Graph) -> Tensor:
        masked, choice, counts = self.draw_mask(graph)
        tokened, sources = self.substitutes(masked)
        share = tokened.mask + (choice - choice.detach()) * counts
        hidden = graph.with_x(Blended(index_rows(graph.x, sources), share, self.token))
        z = self.encoder(hidden, rows=masked.others)[-1]
        penalty = self.settings.share_penalty / torch.sin(math.pi * choice.mean()).clamp(min=1e-3)
        return penalty - self.rebuild(graph, masked, self.remask(masked, z))

    def loss(self, graph: Graph) -> Tensor:
        s = self.settings
        with torch.no_grad():
            masked = self.draw_mask(graph)[0]
        z = self.encoder(self.hide(graph, masked))[-1]
        error = self.rebuild(graph, masked, self.remask(masked, index_rows(z, masked.others)))
        if not s.uniformity:
            return error
        return error + s.uniformity * uniformity(
            self.projection(z).relu(), s.uniformity_temperature
        )
