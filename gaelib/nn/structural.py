"""Features for a graph that has none."""

from collections.abc import Iterable

import numpy as np
import torch
import torch.nn.functional as F
import xxhash
from torch import Tensor

from gaelib.nn.graph import Edges

# Saved models depend on all of this. It was chosen on Cora's validation accuracy.
STRUCTURAL_WIDTH = 256
SCALES, OWN_SHARE, LENGTH = (16, 32, 64), 0.3, 4.0


def structural_features(ids: Iterable, edges: Edges) -> Tensor:
    """256 random signs drawn from each node's id, plus those signs diffused over the graph.

    The signs keep nodes apart, and the diffusion makes near nodes alike (as in FastRP, Chen et
    al., 2019). Time and memory are linear in the graph, and the order of the nodes is irrelevant.
    """
    texts = (str(node).encode() for node in ids)
    digests = b"".join(xxhash.xxh3_128_digest(text, seed) for text in texts for seed in (0, 1))
    bits = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, STRUCTURAL_WIDTH)
    z = torch.from_numpy(bits).float().mul_(2).sub_(1)
    features = F.normalize(z).mul_(OWN_SHARE)
    for step in range(1, max(SCALES) + 1):
        z = edges.normalized @ z
        if step in SCALES:
            F.normalize(z, out=z).sub_(z.mean(0))
            features += z
    return F.normalize(features, out=features).mul_(LENGTH)
