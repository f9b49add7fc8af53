"""Bootstrapped graph latents (Thakoor et al., 2022)."""

import torch
from torch import Tensor, nn

from gaelib.methods.base import Method, Objective, cosine_fall
from gaelib.methods.grace import TwoViewSettings
from gaelib.methods.settings import Share
from gaelib.nn.activations import PReLU
from gaelib.nn.graph import Graph
from gaelib.nn.linear import Linear
from gaelib.nn.losses import cosines
from gaelib.nn.teacher import follow
from gaelib.nn.views import dropped

PREDICTOR_WIDTH, WARM_UP, NORM_MOMENTUM = 512, 0.1, 0.99


class BGRLSettings(TwoViewSettings):
    momentum: Share = 0.99


class BGRL(Method):
    """2 − cos(q(f(A)), g(B)) − cos(q(f(B)), g(A)), where g is a moving average of the encoder f."""

    Settings = BGRLSettings
    recipe_file = "bgrl"

    def prepare(self, graph: Graph) -> None:
        width = self.settings.width
        self.scaffold["predictor"] = nn.Sequential(
            Linear(width, PREDICTOR_WIDTH), PReLU(), Linear(PREDICTOR_WIDTH, width)
        )
        self.scaffold["teacher"] = self.make_encoder().requires_grad_(False)
        self.scaffold.to(graph.device)
        self.pull = torch.zeros((), device=graph.device)
        for module in self.encoder.modules():
            if isinstance(module, nn.BatchNorm1d):
                module.momentum = NORM_MOMENTUM

    def objectives(self) -> list[Objective]:
        s = self.settings
        trained = [*self.encoder.parameters(), *self.scaffold["predictor"].parameters()]
        optimizer = torch.optim.AdamW(trained, s.lr, weight_decay=s.weight_decay, fused=True)
        return [Objective(self.loss, optimizer)]

    def start_epoch(self, progress: float) -> None:
        super().start_epoch(progress)
        self.pull.fill_((1 - self.settings.momentum) * cosine_fall(progress))

    def lr_factor(self) -> float:
        rising = (self.progress + 1 / self.settings.epochs) / WARM_UP
        return min(rising, cosine_fall(max(0, self.progress - WARM_UP) / (1 - WARM_UP)))

    def loss(self, graph: Graph) -> Tensor:
        views = [dropped(graph, *rates) for rates in self.settings.drop_rates]
        guesses = [self.scaffold["predictor"](self.encoder(view)[-1]) for view in views]
        targets = [self.scaffold["teacher"](view)[-1] for view in reversed(views)]
        first, second = (cosines(*pair).mean() for pair in zip(guesses, targets))
        return 2 - first - second

    def after_step(self) -> None:
        follow(self.scaffold["teacher"], self.encoder, self.pull)
