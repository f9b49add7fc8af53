"""The settings that every method has."""

from typing import Annotated, Any, Literal

import torch
import torch.nn.functional as F
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PlainValidator,
    PositiveFloat,
    PositiveInt,
    ValidationInfo,
)
from torch import Tensor

from gaelib.names import Registry
from gaelib.nn.conv import CONVS

Share = Annotated[float, Field(ge=0, le=1)]
Dropout = Annotated[float, Field(ge=0, lt=1)]


def one_of(parts: Registry) -> PlainValidator:
    """Accepts a part's name, `module:attribute` or the part itself, and stores its name."""

    def name(entry: Any, info: ValidationInfo) -> str:
        if info.context and info.context.get("from_file"):  # a file must not choose what we import
            return entry if entry in parts.built_in else parts.find(entry)
        return parts.adopt(entry)

    return PlainValidator(name)


class ProbeSettings(BaseModel):
    """The probe of a method's authors, which gives the optimistic reading alone."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    probe_decay: NonNegativeFloat = 5e-5
    probe_normalize: bool = False
    probe_standardize: bool = False

    def prepare(self, z: Tensor) -> Tensor:
        z = F.normalize(z) if self.probe_normalize else z
        if self.probe_standardize:
            spread, mean = torch.std_mean(z, 0, correction=0)
            # The floor keeps the rounding errors of a constant column from being blown up.
            z = (z - mean) / spread.clamp(min=1e-3 * float(spread.mean()) + 1e-12)
        return z


class RunSettings(ProbeSettings):
    """What the training loop and the tasks read. Enough for a method with a network of its own."""

    normalize_embedding: bool = False

    epochs: NonNegativeInt = 200
    lr: PositiveFloat = 1e-2
    weight_decay: NonNegativeFloat = 5e-5
    clip: NonNegativeFloat = 1.0
    precision: Literal["float32", "mixed"] = "float32"
    scale_features: bool = True
    normalize_features: bool = False
    eval_every: PositiveInt = 50
    patience: NonNegativeInt = 0
    loss_patience: NonNegativeInt = 0
    silhouette: bool = False

    minibatch: bool = False
    minibatch_above: NonNegativeInt = 1_000_000
    batch_nodes: PositiveInt = 2048
    walk_steps: PositiveInt = 4

    batch_size: PositiveInt = 32
    pooling: Literal["mean", "sum", "max"] = "max"
    degree_cap: NonNegativeInt = 400
    typed_inputs: Literal["given", "target", "identity"] = "given"
    missing_features: Literal["identity", "zeros"] = "identity"


class Settings(RunSettings):
    """With the encoder's. A method adds its own in a subclass. docs/settings.md explains each."""

    encoder: Annotated[str, one_of(CONVS)] = "gcn"
    layers: PositiveInt = 2
    width: PositiveInt = 128
    hidden_width: NonNegativeInt = 0
    heads: PositiveInt = 1
    last_heads: PositiveInt = 1
    dropout: Dropout = 0.5
    attention_dropout: Dropout = 0.0
    input_dropout: Dropout | None = None
    norm: Literal["none", "batch", "layer"] = "none"
    activation: Literal["relu", "elu", "prelu", "rrelu", "none"] = "elu"
    plain_last: bool = False
    embedding: Literal["last", "cat"] = "last"

    @property
    def widths(self) -> list[int]:
        """The width of each encoder layer."""
        return [self.hidden_width or self.width] * (self.layers - 1) + [self.width]
