"""The encoder that all methods share."""

from collections.abc import Callable
from itertools import pairwise

from torch import Tensor, nn

from gaelib.nn.conv import make_conv
from gaelib.nn.features import Features, dense, dropout, index_rows
from gaelib.nn.graph import Graph

ACTIVATIONS: dict[str, Callable[[], nn.Module]] = {
    "relu": lambda: nn.ReLU(inplace=True),
    "elu": lambda: nn.ELU(inplace=True),
    "prelu": nn.PReLU,
    "none": nn.Identity,
}
NORMS: dict[str, Callable[[int], nn.Module]] = {
    "none": nn.Identity,
    "batch": nn.BatchNorm1d,
    "layer": nn.LayerNorm,
}


class Encoder(nn.Module):
    """Per layer: dropout, convolution, norm, activation. `widths` starts with the input's."""

    def __init__(
        self,
        widths: list[int],
        conv: str = "gcn",
        heads: int = 1,
        dropout: float = 0.0,
        norm: str = "none",
        activation: str = "relu",
    ) -> None:
        super().__init__()
        self.widths, self.dropout = widths, dropout
        # Batch statistics need every node, so that norm rules out computing a few rows alone.
        self.rowwise = norm != "batch"
        head_counts = [heads] * (len(widths) - 2) + [1]
        self.convs = nn.ModuleList(
            make_conv(conv, *pair, count) for pair, count in zip(pairwise(widths), head_counts)
        )
        self.finishes = nn.ModuleList(
            nn.Sequential(NORMS[norm](width), ACTIVATIONS[activation]()) for width in widths[1:]
        )

    def layer(self, index: int, x: Features, graph: Graph, rows: Tensor | None = None) -> Tensor:
        x = dropout(x, self.dropout, self.training)
        if self.rowwise:
            return self.finishes[index](self.convs[index](x, graph.edges, rows))
        return dense(index_rows(self.finishes[index](self.convs[index](x, graph.edges)), rows))

    def forward(
        self, graph: Graph, depth: int | None = None, rows: Tensor | None = None
    ) -> list[Tensor]:
        """The outputs of the first `depth` layers. The last holds only the nodes in `rows`."""
        depth = len(self.convs) if depth is None else depth
        outputs: list[Tensor] = []
        for index in range(depth):
            x = outputs[-1] if outputs else graph.x
            outputs.append(self.layer(index, x, graph, rows if index == depth - 1 else None))
        return outputs
