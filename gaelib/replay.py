"""Replaying a training step as one CUDA graph. On small graphs a GPU mostly waits for launches."""

import warnings
from collections.abc import Callable, Iterable
from functools import cache

import torch
from torch import Tensor

WARM_UP_STEPS = 2  # the first also fills the caches of the graph and of the optimisers


@cache
def _side_stream(device: torch.device) -> torch.cuda.Stream:
    return torch.cuda.Stream(device)


class Replayed:
    """Stands in for `step`, and records it after a few calls unless it waits for the GPU.

    Python does not run in a replay, so all that changes between steps must be in tensors.
    """

    def __init__(
        self,
        step: Callable[[], Tensor],
        optimizers: Iterable[torch.optim.Optimizer],
        device: torch.device,
    ) -> None:
        self.step, self.device = step, device
        self.groups = [group for optimizer in optimizers for group in optimizer.param_groups]
        self.calls, self.waits = 0, False
        self.recording: torch.cuda.CUDAGraph | None = None

    def __call__(self) -> Tensor:
        self.calls += 1
        if self.calls <= WARM_UP_STEPS:
            return self._warm_up()
        if self.waits:
            return self.step()
        with torch.cuda.device(self.device):
            self.recording = self.recording or self._record()
            self.recording.replay()
        return self.loss.clone()

    def _warm_up(self) -> Tensor:
        main, side = torch.cuda.current_stream(self.device), _side_stream(self.device)
        side.wait_stream(main)
        mode = torch.cuda.get_sync_debug_mode()
        with torch.cuda.stream(side), warnings.catch_warnings(record=True, action="always") as said:
            torch.cuda.set_sync_debug_mode("warn")
            try:
                loss = self.step()
            finally:
                torch.cuda.set_sync_debug_mode(mode)
        main.wait_stream(side)
        self.waits = any("called a synchronizing" in str(each.message) for each in said)
        return loss

    def _record(self) -> torch.cuda.CUDAGraph:
        for group in self.groups:
            group["capturable"] = True
            group["lr"] = torch.as_tensor(group["lr"], device=self.device)
        recording, stream = torch.cuda.CUDAGraph(), _side_stream(self.device)
        with torch.cuda.graph(recording, stream=stream, capture_error_mode="thread_local"):
            self.loss = self.step()
        return recording
