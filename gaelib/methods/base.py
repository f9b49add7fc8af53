"""What a method is."""

import math
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from gaelib.methods import settings as shared
from gaelib.names import Named
from gaelib.nn.decoders import DotDecoder
from gaelib.nn.encoder import Encoder
from gaelib.nn.features import dense
from gaelib.nn.graph import Graph
from gaelib.nn.schema import Schema
from gaelib.nn.typed import TypedEncoder, TypedGraph

# The ways of training that recipes know. Every task trains as one of them.
NODE_TASKS = ("link_prediction", "node_classification", "clustering")
ALL_TASKS = (*NODE_TASKS, "graph_classification", "hetero_classification")

Scorer = Callable[[Tensor], Tensor]  # from 2 × count node pairs to a logit each, on the CPU


def cosine_fall(progress: float) -> float:
    """From 1 to 0 as `progress` goes from 0 to 1."""
    return (1 + math.cos(math.pi * progress)) / 2


class Objective(NamedTuple):
    loss: Callable[[Graph], Tensor]
    optimizer: torch.optim.Optimizer

    @property
    def parameters(self) -> list[Tensor]:
        return [p for group in self.optimizer.param_groups for p in group["params"]]


class Method(nn.Module):
    """Composes parts and returns a loss. Only `loss` must be written; the rest are hooks."""

    Settings: ClassVar[type[shared.RunSettings]] = shared.Settings
    tasks: ClassVar[tuple[str, ...]] = (*NODE_TASKS, "graph_classification")
    recipe_file: ClassVar[str | os.PathLike | None] = None
    # Raise this when a change to a built-in method moves its scores: stored runs are then redone.
    revision: ClassVar[int] = 1
    # Only a supervised method is given the training labels, as `graph.y`.
    supervised: ClassVar[bool] = False
    # Whether it keeps a row for each fitted node, which `graph.nodes` then finds.
    remembers_nodes: ClassVar[bool] = False
    # False: it is never given made-up features, not even to embed.
    takes_stand_ins: ClassVar[bool] = True
    # False: a graph with no features trains with an x of width 0, not with made-up ones.
    needs_features: ClassVar[bool] = True
    # Whether `graph.x` may be one of gaelib's sparse types, which is faster on wide features.
    sparse_features: ClassVar[bool] = True

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not cls.__module__.startswith("gaelib.") and "sparse_features" not in vars(cls):
            cls.sparse_features = False

    def __init__(self, settings: Any, schema: Schema) -> None:
        super().__init__()
        self.settings, self.schema, self.num_features = settings, schema, schema.width
        self.progress = 0.0  # the share of the epochs that are done
        self.encoder = self.make_encoder()
        self.edge_decoder: nn.Module = DotDecoder()
        # Modules that `prepare` makes for training alone. They are dropped afterwards.
        self.scaffold: Any = nn.ModuleDict()
        self.build()

    def make_encoder(self) -> Any:
        """Builds `self.encoder` from the settings."""
        s = self.settings
        if self.schema.node_types:
            if s.encoder != "sage":
                raise ValueError(f"A heterogeneous graph needs encoder='sage', not {s.encoder!r}.")
            if s.input_dropout is not None or s.plain_last or s.normalize_features:
                raise ValueError(
                    "A heterogeneous graph takes no input_dropout, plain_last or "
                    "normalize_features."
                )
            return TypedEncoder(self.schema, s.widths, s.dropout, s.norm, s.activation)
        return self._encoder_of(s.widths)

    def _encoder_of(self, widths: list[int]) -> Encoder:
        """An encoder of the features with the recipe's kind of layer."""
        s = self.settings
        layer = s.encoder, s.heads, s.dropout, s.norm, s.activation
        ends = s.input_dropout, s.plain_last, s.last_heads, s.attention_dropout
        return Encoder([self.num_features, *widths], *layer, *ends)

    def admit(self, graph: Graph) -> Graph:
        """`graph` as this method takes it: a user's code gets ordinary tensors."""
        if self.sparse_features and not any(
            isinstance(value, Named) for value in vars(self.settings).values()
        ):
            return graph
        if not isinstance(graph, TypedGraph):
            return graph.with_x(dense(graph.x))
        # One-hot identities stay sparse: written out, they would be nodes × nodes.
        kinds = self.schema.node_types
        x = {name: dense(x) if kinds[name].features else x for name, x in graph.x.items()}
        return replace(graph, x=x)

    def build(self) -> None:
        """Creates the modules beside the encoder."""

    def prepare(self, graph: Graph) -> None:
        """Runs once before training, to compute targets."""

    def loss(self, graph: Graph) -> Tensor:
        """The scalar that a step minimises."""
        raise NotImplementedError(f"{type(self).__name__} must define loss(self, graph).")

    def objectives(self) -> list[Objective]:
        """The losses that take turns, one optimiser step each."""
        return [Objective(self.loss, self.adam(self.parameters()))]

    def steps(self, graph: Graph) -> int:
        """How many steps an epoch takes on this graph or batch."""
        return 1

    def start_epoch(self, progress: float) -> None:
        """Is told the share of the epochs that are done."""
        self.progress = progress

    def lr_factor(self) -> float | None:
        """What the learning rates are multiplied by in this epoch. None leaves them alone."""
        return None

    def after_step(self) -> None:
        """Runs after each round of steps, to update a moving average."""

    def embed(self, graph: Graph) -> Tensor:
        """A row for each node: what is scored. By default, the output of `self.encoder`."""
        if self.settings.embedding == "last":
            return self.encoder(graph)[-1]
        ours = type(self.encoder) is Encoder
        return self.encoder.joined(graph) if ours else torch.cat(self.encoder(graph), 1)

    def classify(self, graph: Graph) -> Tensor | None:
        """A supervised method's class logits, which are then scored in place of a probe."""
        return None

    def link_ends(self, graph: Graph) -> tuple[Tensor, Tensor]:
        """The rows that `edge_decoder` takes for the first and the second node of a pair."""
        z = self.embed(graph)
        return z, z

    def link_scorer(self, graph: Graph) -> Scorer | None:
        """For a method that scores a pair from the graph around it, in place of `link_ends`."""
        return None

    def adam(self, parameters: Iterable[nn.Parameter]) -> torch.optim.Optimizer:
        trained = [parameter for parameter in parameters if parameter.requires_grad]
        s = self.settings
        return torch.optim.Adam(trained, lr=s.lr, weight_decay=s.weight_decay, fused=True)
