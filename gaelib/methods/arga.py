"""Adversarially regularised graph autoencoders (Pan et al., 2018)."""

import torch
import torch.nn.functional as F
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor

from gaelib.methods.base import Objective
from gaelib.methods.vgae import VGAE, DotGAE, DotGAESettings
from gaelib.nn.graph import Graph
from gaelib.nn.linear import MLP
from gaelib.nn.losses import bce

NOISE, CRITIC_WIDTHS = 0.1, (64, 32, 1)


class AdversarialSettings(DotGAESettings):
    adversarial_lr: PositiveFloat = 1e-3
    autoencoder_steps: PositiveInt = 5


class Adversarial(DotGAE):
    """A critic learns to tell the codes from N(0, I), and the encoder to pass for it.

    An epoch is a step of the critic, one of the encoder against it, and five of the autoencoder.
    """

    Settings = AdversarialSettings

    def prepare(self, graph: Graph) -> None:
        self.scaffold["critic"] = MLP([self.settings.width, *CRITIC_WIDTHS]).to(graph.device)

    def objectives(self) -> list[Objective]:
        s = self.settings
        own = [p for name, p in self.named_parameters() if not name.startswith("scaffold")]
        critic, forger = (
            torch.optim.Adam(parameters, s.adversarial_lr, fused=True)
            for parameters in (self.scaffold.parameters(), own)
        )
        rebuilding = [Objective(self.loss, self.adam(own))] * s.autoencoder_steps
        return [
            Objective(self.critic_loss, critic),
            Objective(self.forger_loss, forger),
            *rebuilding,
        ]

    def critic_loss(self, graph: Graph) -> Tensor:
        z, critic = self.codes(graph)[0].detach(), self.scaffold["critic"]
        return bce(critic(torch.randn_like(z)), critic(z))

    def detection(self, z: Tensor) -> Tensor:
        return F.softplus(-self.scaffold["critic"](z)).mean()

    def forger_loss(self, graph: Graph) -> Tensor:
        return self.detection(self.codes(graph)[0])


class ARGA(Adversarial):
    """Noise follows each hidden layer, and the step against the critic also reconstructs."""

    recipe_file = "arga"

    def codes(self, graph: Graph) -> tuple[Tensor, Tensor | float]:
        z = self.encoder.layer(0, graph.x, graph)
        for index in range(1, self.settings.layers):
            z = self.encoder.layer(index, z + NOISE * torch.randn_like(z), graph)
        return z, 0.0

    def forger_loss(self, graph: Graph) -> Tensor:
        z = self.codes(graph)[0]
        return self.detection(z) + self.reconstruction(z, graph)


class ARVGA(Adversarial, VGAE):
    """The variational form."""

    recipe_file = "arga"
