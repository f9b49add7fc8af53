"""What a model needs to know about its training graph to be built again."""

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveInt

from gaelib.nn.structural import STRUCTURAL_WIDTH

Relation = tuple[str, str, str]


class NodeType(BaseModel):
    """A type with 0 `features` gets one-hot identities, as many as it had `nodes`."""

    model_config = ConfigDict(extra="forbid")

    nodes: PositiveInt
    features: NonNegativeInt
    blank: bool = False  # one column of zeros, in place of the identities

    @property
    def width(self) -> int:
        return self.features or (1 if self.blank else self.nodes)


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid")

    features: NonNegativeInt = 0
    classes: NonNegativeInt = 0
    # A collection of graphs gets this many one-hot degree columns after its own features.
    degree_bins: NonNegativeInt = 0
    # A heterogeneous graph; `target` is the type that has labels.
    node_types: dict[str, NodeType] = {}
    relations: list[Relation] = []
    target: str | None = None

    @property
    def width(self) -> int:
        """The number of input columns, where all nodes are of one type."""
        return self.features + self.degree_bins or STRUCTURAL_WIDTH
