"""Random masks and subsets, all derived from torch's generator."""

import math

import numpy as np
import torch
from torch import Tensor


def bernoulli(shape: tuple[int, ...], p: float, device: torch.device) -> Tensor:
    """True with probability `p`, which on the CPU is rounded to a multiple of 2^-16."""
    if device.type != "cpu":
        return torch.rand(shape, device=device) < p
    # Sixteen raw bits per draw cost a tenth of torch's own sampler.
    generator, count = np.random.SFC64(int(torch.randint(1 << 62, ()))), math.prod(shape)
    bits = generator.random_raw(-(-count // 4)).view(np.uint16)[:count]
    return torch.from_numpy(bits < round(p * (1 << 16))).view(shape)


def choose(total: int, count: int, device: torch.device) -> Tensor:
    """A boolean vector with exactly `count` random entries set."""
    chosen = torch.randperm(total, device=device)[:count]
    return torch.zeros(total, dtype=torch.bool, device=device).index_fill_(0, chosen, True)
