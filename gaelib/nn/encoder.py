"""The encoder that all methods share."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from gaelib.nn.activations import ELU, PReLU
from gaelib.nn.conv import computes_rows_alone, make_conv
from gaelib.nn.dropped import dropout_before_product
from gaelib.nn.features import Features, dense, index_rows
from gaelib.nn.graph import Graph
from gaelib.nn.subgraphs import blocks

IN_BLOCKS_ABOVE = 2_000_000  # nodes and directed edges

ACTIVATIONS: dict[str, Callable[[], nn.Module]] = {
    "relu": lambda: nn.ReLU(inplace=True),
    "elu": ELU,
    "prelu": PReLU,
    "rrelu": nn.RReLU,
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
        input_dropout: float | None = None,
        plain_last: bool = False,
        last_heads: int = 1,
        attention_dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.widths, self.dropout, self.input_dropout = widths, dropout, input_dropout
        # Batch statistics need every node, so that norm rules out computing a few rows alone.
        self.rowwise = norm != "batch"
        head_counts = [heads] * (len(widths) - 2) + [last_heads]
        self.convs: Any = nn.ModuleList(
            make_conv(conv, *pair, count, attention_dropout)
            for pair, count in zip(pairwise(widths), head_counts)
        )
        self.finishes = nn.ModuleList(
            nn.Sequential(NORMS[norm](width), ACTIVATIONS[activation]()) for width in widths[1:]
        )
        if plain_last:
            self.finishes[-1] = nn.Identity()

    def layer(self, index: int, x: Features, graph: Graph, rows: Tensor | None = None) -> Tensor:
        rate = self.dropout if index or self.input_dropout is None else self.input_dropout
        x = dropout_before_product(x, rate, self.training)
        if rows is None and self._suits_blocks(index, graph):
            out = torch.empty(graph.num_nodes, self.widths[index + 1], device=graph.device)
            return self._layer_in_blocks(index, x, graph, out)
        if self.rowwise and computes_rows_alone(graph):
            return self.finishes[index](self.convs[index](x, graph.edges, rows))
        return dense(index_rows(self.finishes[index](self.convs[index](x, graph.edges)), rows))

    def _suits_blocks(self, index: int, graph: Graph) -> bool:
        inferring = not self.training and not torch.is_grad_enabled()
        large = graph.num_nodes + len(graph.edges) > IN_BLOCKS_ABOVE
        return inferring and large and self.convs[index].one_hop

    def _layer_in_blocks(self, index: int, x: Features, graph: Graph, out: Tensor) -> Tensor:
        """The same output, with no temporary as large as the graph."""
        for block in blocks(graph.edges):
            own = block.rows - block.rows[0]
            part = self.convs[index](index_rows(x, block.nodes), block, own)
            out[block.rows] = self.finishes[index](part)
        return out

    def joined(self, graph: Graph) -> Tensor:
        """All layers side by side. Blocks write straight into it, which halves the memory."""
        if not self._suits_blocks(0, graph):
            return torch.cat(self(graph), 1)
        z, x = torch.empty(graph.num_nodes, sum(self.widths[1:]), device=graph.device), graph.x
        for index, out in enumerate(z.split(self.widths[1:], 1)):
            x = self._layer_in_blocks(index, x, graph, out)
        return z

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
