"""Which of a sampler's states are kept, and their effective sample size."""

from typing import NamedTuple

import numpy as np

from nnviz.messages.arrays import Array, Floats
from nnviz.training.problem import Problem

_SAMPLE_BYTES = 2_000_000


class Keeping(NamedTuple):
    """Keeps every `thin`th state after the burn-in. Beyond `room` samples the spacing doubles, to bound memory."""

    first: int  # the last step of the burn-in
    thin: int
    room: int

    def stride(self, step: int) -> int:
        return self.thin << (max(0, step - self.first) // self.thin // self.room).bit_length()

    def next_after(self, step: int) -> int:
        stride = self.stride(step)
        return self.first + (max(0, step - self.first) // stride + 1) * stride

    def among(self, steps: Array, now: int) -> Array:
        """A mask of the recorded samples that count at step `now`. Lengthening the burn-in drops earlier ones."""
        stride = self.stride(now)
        return np.asarray((steps > self.first) & ((stride == self.thin) | ((steps - self.first) % stride == 0)))


def keeping(problem: Problem, began: int) -> Keeping | None:
    training = problem.settings.training
    room = max(32, _SAMPLE_BYTES // (8 * problem.table.size))
    return Keeping(began + training.burn_in, training.thin, room) if training.is_sampler else None


def effective_sample_size(samples: Floats) -> float:
    """n over the sum of the autocorrelations (truncated by Geyer's rule), for the worst parameter. At most n."""
    count = len(samples)
    if count < 4:
        return np.nan
    centred = (samples - samples.mean(axis=0))[:, np.ptp(samples, axis=0) > 0]
    if not centred.size:
        return 1.0
    covariances = np.fft.irfft(np.abs(np.fft.rfft(centred, 2 * count, axis=0)) ** 2, axis=0)[: count - count % 2]
    pairs = (covariances[::2] + covariances[1::2]) / covariances[0]
    time = 2 * (pairs * np.cumprod(pairs > 0, axis=0)).sum(axis=0) - 1
    return float(count / max(1, time.max()))
