"""PathGAE, the default for links: a masked autoencoder of pairs, trained on hard negatives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
import torch.nn.functional as F
from pydantic import PositiveInt
from scipy.sparse import csr_array
from torch import Tensor, nn

from gaelib.methods.base import Method, Objective
from gaelib.methods.settings import RunSettings
from gaelib.nn.features import dense
from gaelib.nn.graph import Graph
from gaelib.nn.pairs.candidates import Known, PairScorer
from gaelib.nn.pairs.codes import Content
from gaelib.nn.pairs.hiding import Examples
from gaelib.nn.pairs.paths import row_numbers, with_values
from gaelib.nn.pairs.surroundings import LARGE, LARGE_RANK, PAIR_COLUMNS, WIDTH, Surroundings

LINKS_PER_STEP, OTHERS_PER_STEP = 128, 896
# A small graph gets more candidates, up to this many in all: every pair, up to 700 nodes.
SEARCHED_PAIRS = 700**2
SAME_SIDE = -100.0  # the logit of a pair that cannot be a link
PRIOR = 0.3
# The fewer the edges, the more the ranker's inputs are blurred, or it would memorise the nodes.
# The latest edges come in bursts, so they are worth fewer than random ones.
NOISE, TIMED_NOISE, NOISE_FALLS_TO_EDGES = 9, 70, 160_000


class PathGAESettings(RunSettings):
    width: PositiveInt = 128
    candidates: PositiveInt = 100
    decoder_width: PositiveInt = 64


class Ranker(nn.Module):
    """A logit from a pair's description: log path counts, plus an MLP that starts at zero."""

    shift: Tensor
    scale: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("shift", torch.zeros(WIDTH))
        self.register_buffer("scale", torch.zeros(WIDTH))
        half = (width + 1) // 2
        layers = nn.Linear(WIDTH, width), nn.SiLU(), nn.Linear(width, half), nn.SiLU()
        self.mlp = nn.Sequential(*layers, last := nn.Linear(half, 1))
        nn.init.zeros_(last.weight)

    def fit(self, rows: Tensor) -> None:
        """Standardises the columns. One that never varied is ignored from then on."""
        spread, mean = torch.std_mean(rows, 0, correction=0)
        self.shift.copy_(mean)
        self.scale.copy_((spread > 1e-5) / (spread + 1e-2))

    def forward(self, rows: Tensor, noise: float = 0) -> Tensor:
        rows = rows - self.shift
        paths = rows[:, PAIR_COLUMNS.index("allocation")] + rows[:, PAIR_COLUMNS.index("three")]
        rows *= self.scale
        if noise:
            rows += noise * (self.scale > 0) * torch.randn_like(rows)
        return PRIOR * paths + self.mlp(rows).squeeze(1)


class PathGAE(Method):
    """BCE(ranker(paths, degrees, spectrum, features and activity of a pair), it is a hidden edge).

    The negatives are each node's likeliest candidates. Random ones are so easy to tell from edges
    that they teach little about the top of a list.
    """

    Settings = PathGAESettings
    tasks = ("link_prediction",)
    recipe_file = "pathgae"
    needs_features = False
    fitted_with: Tensor  # whether the training graph had sides, times and weights

    def make_encoder(self) -> Content:
        return Content(self.schema.features, self.settings.width)

    def build(self) -> None:
        self.ranker = Ranker(self.settings.decoder_width)
        self.register_buffer("fitted_with", torch.zeros(3, dtype=torch.bool))

    def prepare(self, graph: Graph) -> None:
        if self.settings.minibatch:
            raise ValueError("pathgae samples its own batches: drop minibatch.")
        known = Known.of(graph)
        self.fitted_with.copy_(torch.tensor(_has(known)))
        if features := bool(self.schema.features):
            self.encoder.fit(graph.x)
        examples = Examples(known, self._encode(graph), self.settings.candidates, features)
        # A graph of a few edges may have nothing to teach. Path counts then rank its pairs.
        if 0 < examples.linked.sum() < len(examples.linked):
            self.ranker.fit(examples.draw(8 * LINKS_PER_STEP, 8 * OTHERS_PER_STEP))
            self.scaffold["examples"] = examples

    def objectives(self) -> list[Objective]:
        s = self.settings
        optimizer = torch.optim.AdamW(
            self.parameters(), s.lr, weight_decay=s.weight_decay, fused=True
        )
        return [Objective(self.loss, optimizer)] if "examples" in self.scaffold else []

    def lr_factor(self) -> float:
        return 1 - self.progress

    def loss(self, graph: Graph) -> Tensor:
        rows = self.scaffold["examples"].draw(LINKS_PER_STEP, OTHERS_PER_STEP).to(graph.device)
        linked = torch.arange(len(rows), device=graph.device) < LINKS_PER_STEP
        noise = NOISE if graph.edge_time is None else TIMED_NOISE
        edges = min(len(graph.edges), NOISE_FALLS_TO_EDGES)
        logits = self.ranker(rows, min(1, noise / edges**0.5))
        return F.binary_cross_entropy_with_logits(logits.float(), linked.float())

    def link_scorer(self, graph: Graph) -> PairScorer:
        known = Known.of(graph)
        _, timed, weighted = needed = self.fitted_with.tolist()
        known.time, known.weight = known.time if timed else None, known.weight if weighted else None
        for name, then, now in zip(("two sides", "times", "weights"), needed, _has(known)):
            if then != now:
                raise ValueError(
                    f"The model was fitted on a graph {'with' if then else 'without'} {name}, "
                    f"and cannot score the links of one {'with' if now else 'without'}."
                )
        return _Scorer(known, self._encode(graph)(known), self.ranker, self.settings.candidates)

    def embed(self, graph: Graph) -> Tensor:
        """What is compared of a node's content: its features' code, and its neighbours' mean."""
        if self.schema.features:
            code = self.encoder.code(self.encoder.unit(graph.x)).to(graph.device)
        else:
            code = dense(graph.x)[:, : self.settings.width]
        return torch.cat([code, graph.edges.mean @ code], 1)

    def _encode(self, graph: Graph) -> Callable[[Known], Surroundings]:
        unit = self.encoder.unit(graph.x) if self.schema.features else None
        width = LARGE_RANK if graph.num_nodes > LARGE else None
        code = None if unit is None else self.encoder.code(unit, width)
        return partial(Surroundings, unit=unit, code=code)


def _has(known: Known) -> list[bool]:
    """Sides, times, and weights that are read: they are not where there are times."""
    timed = known.time is not None
    return [known.side is not None, timed, known.weight is not None and not timed]


@dataclass
class _Scorer(PairScorer):
    known: Known
    around: Surroundings
    ranker: Ranker
    count: int

    def _count(self, k: int) -> int:
        return max(self.count, 3 * k, SEARCHED_PAIRS // len(self.known))

    def blocks(self, nodes: np.ndarray, k: int) -> Iterator[np.ndarray]:
        return self.around.blocks(nodes, min(self._count(k), len(self.known)))

    @torch.no_grad()
    def score(self, rows: np.ndarray, pairs: csr_array | int) -> csr_array:
        tables = self.around.tables(rows)
        if isinstance(pairs, int):
            pairs = self.around.candidates(rows, tables, self._count(pairs), pairs)
        described = self.around.describe(rows, tables, pairs)
        # Batches of one shape round alike, so near ties do not depend on who else is asked for.
        batch, logits = torch.zeros(WIDTH, 4096, device=self.ranker.shift.device).T, []
        for part in described.split(len(batch)):
            batch[: len(part)] = part
            logits.append(self.ranker(batch)[: len(part)].cpu())
        scores = torch.cat(logits).numpy()
        if (side := self.known.side) is not None:
            scores[side[rows[row_numbers(pairs)]] == side[pairs.indices]] = SAME_SIDE
        return with_values(pairs, scores)
