"""What is known of a node without training: its features, its neighbours' and its place."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from gaelib.nn.graph import Edges, Graph
from gaelib.nn.linear import matmul
from gaelib.nn.sparse import Sparse, row_dots, scaled_rows
from gaelib.nn.spectral import COLUMNS, ROWS, in_place, leading, principal_axes

# Saved models depend on these four.
HOPS = 4
FEW_FEATURES = 32  # up to here a column is a quantity; beyond, one word or pixel of many
BUMPS = 24
FILLED_STEPS = 3  # how far from the fitted nodes a new one is still given a place

FITTED_ROWS = 20_000
# The correlation of features across edges: from that of web pages to that of papers that cite.
AGREEMENT = 0.04, 0.11
WEIGHT_SPREAD = 0.4  # at most, as the standard deviation of their logarithms
# Powers below 1 even out the components, so that a classifier finds the weak ones too.
PLACE_POWER, FEW_FEATURES_POWER = 0.55, 0.3


class Hops(nn.Module):
    """A linear summary of four groups of blocks. P is the mean over neighbours.

    content   X, PX, ..., P⁴X, side by side, so that neighbours cannot drown a node's own features
    place     its row of the adjacency matrix's leading eigenvectors, smoothed over two hops
    degrees   its degree and mean weight, and its neighbours' degrees
    lengths   those of X, PX and P²X

    Everything is fitted once, so a node's summary depends only on the nodes within a few hops.
    """

    trust: Tensor  # from 0, where neighbours' features differ, to 1, where they agree
    basis: Tensor
    feature_centre: Tensor
    table: Tensor
    hop_squares: Tensor  # the mean squared length of X, PX, ...
    place_centre: Tensor
    place_axes: Tensor
    log_weights: Tensor  # their mean, and the power that tempers them

    def __init__(self, features: int, content_width: int, place_width: int, width: int) -> None:
        super().__init__()
        self.few = features <= FEW_FEATURES
        self.content_width, self.place_width = content_width, place_width
        kept = features if self.few else min(features, content_width)
        self.register_buffer("trust", torch.zeros(()))
        self.register_buffer("basis", torch.eye(features, kept))
        self.register_buffer("table", torch.empty(0, dtype=torch.float16))
        self.register_buffer("place_centre", torch.zeros(place_width))
        self.register_buffer("place_axes", torch.eye(place_width))
        self.register_buffer("hop_squares", torch.ones(HOPS + 1))
        self.register_buffer("log_weights", torch.tensor([0.0, 1.0]))
        self.register_buffer("feature_centre", torch.zeros(kept))
        columns = place_width + 3 * BUMPS + ((HOPS + 1) * kept + 3 * BUMPS if features else 0)
        self.weight = nn.Parameter(torch.zeros(columns, width))
        self.bias = nn.Parameter(torch.zeros(width))

    def forward(self, graph: Graph) -> Tensor:
        summary, start, edges = None, 0, self.tempered(graph.edges)
        for _, block in self._blocks(graph, edges):
            weight, start = self.weight[start : start + block.shape[1]], start + block.shape[1]
            if summary is None:
                summary = torch.addmm(self.bias, block, weight)
            else:
                summary.addmm_(block, weight)
            del block  # before the next is made
        return cast(Tensor, summary)

    def tempered(self, edges: Edges) -> Edges:
        """Counts and prices span many powers of ten, and the largest would be all that is seen."""
        if not edges.weighted:
            return edges
        mean, power = self.log_weights
        value = ((edges.matrix.value.clamp(min=1e-30).log() - mean) * power).exp()
        return Edges(replace(edges.matrix, value=value), weighted=True)

    def _blocks(self, graph: Graph, edges: Edges) -> Iterator[tuple[str, Tensor]]:
        """One at a time, since each is as large as the output."""
        yield "place", self._places(cast(Tensor, graph.nodes), edges)
        degrees = _bumps(edges.degree.float().log1p(), 0, 11.5)
        weights = _bumps((edges.looped.row_sums() / (edges.degree + 1)).log(), -4, 4)
        yield "degrees", torch.cat([degrees, edges.mean @ degrees, weights], 1)
        del degrees, weights
        if not len(self.basis):
            return
        hop, lengths = (graph.x @ self.basis).sub_(self.feature_centre), []
        for step in range(HOPS + 1):
            hop = edges.mean @ hop if step else hop
            lengths.append(row_dots(hop, hop))
            # A mean of many neighbours is short, and says no less for that.
            evened = (lengths[-1] / self.hop_squares[step] + 0.3).rsqrt()
            yield "content", hop if self.few else scaled_rows(hop, evened)
        del hop
        yield "lengths", torch.cat([_bumps((q + 1e-3).log(), -7, 3) for q in lengths[:3]], 1)

    def _places(self, nodes: Tensor, edges: Edges) -> Tensor:
        z, new = self.place_axes.new_empty(len(nodes), self.place_width), nodes < 0
        for rows, known in zip(z.split(1 << 14), nodes.clamp(min=0).split(1 << 14)):
            rows.copy_(self.table[known])
        if new.any():
            z[new] = 0
            for _ in range(FILLED_STEPS):
                z[new] = F.normalize(edges.matrix.index_rows(new.nonzero().view(-1)) @ z)
            if not len(self.basis):  # nothing else tells new nodes apart
                bits = nodes[new, None] >> torch.arange(z.shape[1], device=z.device) % 62 & 1
                z[new] += 0.03 * F.normalize(bits - 0.5)
        looped, sums = edges.looped, edges.looped.row_sums().unsqueeze(1)
        in_place(lambda block: looped @ (looped @ block).div_(sums), z, COLUMNS)

        def whitened(rows: Tensor) -> Tensor:
            placed = rows.any(1, keepdim=True)
            centred = F.normalize(rows) - self.place_centre
            return F.normalize(matmul(centred, self.place_axes)) * placed

        return in_place(whitened, z, ROWS)

    @torch.no_grad()
    def fit(self, graph: Graph, axes: Tensor) -> None:
        """Lays the summary's components along the orthonormal rows of `axes`."""
        spread, mean = torch.std_mean(graph.edges.matrix.value.clamp(min=1e-30).log())
        self.log_weights = torch.stack([mean, WEIGHT_SPREAD / spread.clamp(min=WEIGHT_SPREAD)])
        edges = self.tempered(graph.edges)
        if len(self.basis):
            self._fit_basis(graph.x, edges)
        self._fit_table(edges)
        rows = torch.randperm(graph.num_nodes, device=graph.device)[:FITTED_ROWS]
        places = self._places(cast(Tensor, graph.nodes), edges)[rows]
        self.place_centre = places.mean(0)
        self.place_axes = principal_axes(places - places.mean(0), self.place_width, PLACE_POWER)
        blocks = defaultdict(list)
        for group, block in self._blocks(graph, edges):
            blocks[group].append(block[rows])
            del block
        samples = {group: torch.cat(parts, 1) for group, parts in blocks.items()}
        centres = [sample.mean(0) for sample in samples.values()]
        for sample, centre in zip(samples.values(), centres):
            sample -= centre
        maps = [self._balance(group, sample) for group, sample in samples.items()]
        joined = torch.cat([sample @ each for sample, each in zip(samples.values(), maps)], 1)
        last = principal_axes(joined, len(axes)) @ axes
        last /= _length(joined @ last) + 1e-6
        self.weight.copy_(torch.block_diag(*maps) @ last)
        self.bias.copy_(-torch.cat(centres) @ self.weight)

    def _balance(self, group: str, rows: Tensor) -> Tensor:
        """The map that gives a group its share of the summary."""
        nodes, count = rows.shape
        if group == "content":
            power = FEW_FEATURES_POWER if self.few else 1
            axes = principal_axes(rows, min(count, self.content_width), power)
            return axes / max(_length(rows @ axes), 1e-3)
        share = 0.25 - 0.15 * float(self.trust)  # among topics, degrees say little
        if group == "place":  # beside features, a small graph has too few nodes to learn from it
            share = min(0.28 + nodes / 10_000, 0.4 if self.few else 0.5) if len(self.basis) else 1
        # These groups may hardly vary, and must not then be blown up.
        return torch.eye(count, device=rows.device) * share / max(_length(rows), 0.5)

    def _fit_basis(self, x: Any, edges: Edges) -> None:
        """Of many features, keeps the directions that vary most between neighbourhoods."""
        nodes, smooth = x.shape[0], edges.normalized
        mean = (x.T @ self.basis.new_ones(nodes, 1)).T / nodes
        probe = torch.randn(len(self.basis), 64, device=x.device)
        z = x @ probe - mean @ probe
        agreement = (z * (edges.mean @ z)).sum() / (z.square().sum() + 1e-20)
        self.trust = ((agreement - AGREEMENT[0]) / (AGREEMENT[1] - AGREEMENT[0])).clamp(0, 1)
        if not self.few:
            # Where features follow the edges, they are topics, and a rare word says most.
            rarity = (nodes / (_filled(x) + 1)).log().clamp(min=1)
            scale = (rarity**self.trust).unsqueeze(1)

            def covariance(axes: Tensor) -> Tensor:
                z = smooth @ (smooth @ (x @ (scale * axes) - mean @ (scale * axes)))
                return scale * (x.T @ z.sub_(z.mean(0))) / nodes

            size, count = self.basis.shape
            self.basis = scale * leading(covariance, size, count, x.device)[1]
        z = x @ self.basis - mean @ self.basis
        length = _length(z) + 1e-20
        self.basis /= length
        self.feature_centre.copy_((mean @ self.basis)[0])
        for step in range(1, HOPS + 1):
            z = edges.mean @ z
            self.hop_squares[step] = (_length(z) / length) ** 2 + 1e-12

    def _fit_table(self, edges: Edges) -> None:
        looped, nodes = edges.looped, len(edges.matrix)
        scale = edges.matrix.row_sums().clamp(min=1e-30).rsqrt()
        value = scale[looped.pattern.row] * looped.value * scale[looped.pattern.col]
        # D^-1/2 A D^-1/2 + 0.1 I. The shift favours v over its mirror image in a two-sided graph.
        value[looped.pattern.ptr[:-1]] = 0.1
        matrix = Sparse(looped.pattern, value, symmetric=True)
        values, table = leading(matrix.__matmul__, nodes, self.place_width, value.device, steps=3)
        table.mul_((values - 0.1).abs()).mul_((edges.degree > 0).unsqueeze(1))
        F.normalize(table, out=table)
        if not len(self.basis):  # nothing else tells twins and lone nodes apart
            in_place(lambda rows: rows + 0.03 * F.normalize(torch.randn_like(rows)), table, ROWS)
        self.table = table.half()


def _filled(x: Tensor | Sparse) -> Tensor:
    """How many values of each column are not zero."""
    if isinstance(x, Sparse):
        return x.pattern.col.bincount(minlength=x.shape[1])
    return torch.stack([rows.count_nonzero(0) for rows in x.split(1 << 12)]).sum(0)


def _bumps(values: Tensor, low: float, high: float) -> Tensor:
    """A soft one-hot code, from which a linear map can make any smooth function of the values."""
    places = (values.clamp(low, high) - low) * (BUMPS - 1) / (high - low)
    distances = places.unsqueeze(1) - torch.arange(BUMPS, device=values.device)
    return (
        distances.square_().clamp_(max=40).div_(-2).exp_()
    )  # the cap avoids slow denormal numbers


def _length(rows: Tensor) -> float:
    """The root mean square of the rows' lengths."""
    return float(rows.norm() / len(rows) ** 0.5)
