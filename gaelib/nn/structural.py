"""Features for a graph that has none."""

from collections.abc import Iterable

import numpy as np
import torch
import torch.nn.functional as F
import xxhash
from scipy.sparse.csgraph import connected_components
from torch import Tensor

from gaelib.nn.graph import Edges

# Saved models depend on all of this. It was chosen on Cora's validation accuracy.
STRUCTURAL_WIDTH = 256
SCALES, OWN_SHARE, LENGTH = (16, 32, 64), 0.3, 4.0
SPARE_NODES = 3  # counted into each mean, so that a small component keeps what its nodes share


def id_signs(keys: Iterable[str]) -> Tensor:
    """256 random signs for each text."""
    texts = (key.encode() for key in keys)
    digests = b"".join(xxhash.xxh3_128_digest(text, seed) for text in texts for seed in (0, 1))
    bits = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, STRUCTURAL_WIDTH)
    return torch.from_numpy(bits).float().mul_(2).sub_(1)


def components(edges: Edges) -> np.ndarray:
    """The number of each node's connected component."""
    return connected_components(edges.matrix.to_scipy(), connection="strong")[1]


def structural_features(keys: Iterable[str], edges: Edges, by_component: bool = True) -> Tensor:
    """Each node's signs, plus those signs diffused over the graph and centred.

    The signs keep nodes apart, and the diffusion makes near nodes alike (as in FastRP, Chen et
    al., 2019). Time and memory are linear in the graph, and the order of the nodes is irrelevant.
    Each component is centred apart, so that none moves another; format 1 centred them together.
    """
    z, part = id_signs(keys), torch.from_numpy(components(edges)).long()
    sizes = part.bincount().unsqueeze(1) + SPARE_NODES
    features = F.normalize(z).mul_(OWN_SHARE)
    for step in range(1, max(SCALES) + 1):
        z = edges.normalized @ z
        if step in SCALES:
            F.normalize(z, out=z)
            sums = z.new_zeros(len(sizes), z.shape[1]).index_add_(0, part, z)
            features += z.sub_(sums.div_(sizes)[part] if by_component else z.mean(0))
    return F.normalize(features, out=features).mul_(LENGTH)
