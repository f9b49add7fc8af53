"""A moving average of a network's weights."""

from copy import deepcopy

import torch
from torch import Tensor, nn


def frozen_copy[M: nn.Module](student: M) -> M:
    return deepcopy(student).requires_grad_(False)


@torch.no_grad()
def follow(teacher: nn.Module, student: nn.Module, pull: float | Tensor) -> None:
    """teacher ← (1 − pull) · teacher + pull · student."""
    for old, new in zip(teacher.parameters(), student.parameters()):
        old.lerp_(new, pull)
