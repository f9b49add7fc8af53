"""Random masks and subsets, all derived from torch's generator."""

import numpy as np
import torch
from torch import Tensor

from gaelib.nn.buffers import empty
from gaelib.nn.kernels.elementwise import draw_below
from gaelib.nn.kernels.launch import launch


def bernoulli(shape: tuple[int, ...], p: float, device: torch.device) -> Tensor:
    """True with probability `p`, which on the CPU is rounded to a multiple of 2^-16."""
    if device.type != "cpu":
        return torch.rand(shape, device=device) < p
    # Sixteen raw bits per draw cost a tenth of torch's own sampler.
    state = np.random.SFC64(int(torch.randint(1 << 62, ()))).state["state"]["state"]
    mask = empty(*shape, dtype=torch.bool)
    launch(draw_below, 1, state, round(p * (1 << 16)), mask.view(-1))
    return mask


def choose(total: int, count: int, device: torch.device) -> Tensor:
    """A boolean vector with exactly `count` random entries set."""
    chosen = torch.randperm(total, device=device)[:count]
    return torch.zeros(total, dtype=torch.bool, device=device).index_fill_(0, chosen, True)
