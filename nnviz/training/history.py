"""What a run remembers. Every schedule depends on step numbers alone, never on speed."""

from bisect import bisect_right
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from nnviz.messages.arrays import Array
from nnviz.spec.settings import Settings
from nnviz.training.state import State

_CHECKPOINT_BYTES = 96 * 2**20
_MOST_CHECKPOINTS = 4096
_TRAIL_BYTES = 64 * 2**20
FINEST = 64


class Series:
    """Rows of numbers, `per_doubling` of them each time that the age doubles.

    That suits a linear axis and a logarithmic one alike, and a billion steps need under 2,000 rows.
    """

    def __init__(self, width: int, dtype: type, per_doubling: int, origin: int = 0) -> None:
        self._per_doubling, self._origin = per_doubling, origin
        self._steps: Array = np.empty(0, np.int64)
        self._rows: Array = np.empty((0, width), dtype)
        self._count = 0

    @property
    def last_step(self) -> int:
        return int(self._steps[self._count - 1]) if self._count else -1

    @property
    def nbytes(self) -> int:
        return self._rows.nbytes

    def next_due(self, after: int) -> int:
        age = after - self._origin
        stride = 1 << max(0, age.bit_length() - self._per_doubling.bit_length())
        return self._origin + (age // stride + 1) * stride

    def is_due(self, step: int) -> bool:
        return step == self._origin or self.next_due(step - 1) == step

    def add(self, step: int, row: Array | tuple[float, ...]) -> None:
        if self._count == len(self._steps):
            room = self._count + 2 * self._per_doubling
            self._steps = np.concatenate([self._steps, np.empty(room - self._count, np.int64)])
            rows, self._rows = self._rows, np.empty((room, self._rows.shape[1]), self._rows.dtype)
            self._rows[: self._count] = rows
        self._steps[self._count], self._rows[self._count] = step, row
        self._count += 1

    def before(self, step: int) -> tuple[Array, Array]:
        """Views of the rows recorded before a step. Rows once written are never written again."""
        count = int(np.searchsorted(self._steps[: self._count], step))
        return self._steps[:count], self._rows[:count]

    def cut(self, step: float) -> Self:
        """A series of the rows before a step. It shares them until it next grows."""
        kept = copy(self)
        kept._steps, kept._rows = self.before(int(min(step, self.last_step + 1)))
        kept._count = len(kept._steps)
        return kept


class Checkpoint(NamedTuple):
    """From before the changes at its step, so that it outlives an edit of them."""

    settings: Settings
    state: State


class History:
    def __init__(self, first: Checkpoint) -> None:
        self.scores = Series(5, np.float64, FINEST)
        self._trails: dict[int, Series] = {}
        self._gradient_sizes: dict[int, Series] = {}
        self._checkpoints = [first]
        self._interval = 256

    def trail(self, born: int, size: int) -> Series:
        """The parameters of the network that got its shape at step `born`. A large one is recorded sparsely."""
        if born not in self._trails:
            while sum(series.nbytes for series in self._trails.values()) > _TRAIL_BYTES:
                del self._trails[next(iter(self._trails))]
            per_doubling = min(FINEST, max(1, _TRAIL_BYTES // (4 * size * 16)))
            self._trails[born] = Series(size, np.float32, 1 << per_doubling.bit_length() - 1, origin=born)
        return self._trails[born]

    def gradient_sizes(self, born: int, layers: int) -> Series:
        """The root mean square of each layer's weight gradients, in the update that led to each step."""
        if born not in self._gradient_sizes:
            self._gradient_sizes[born] = Series(layers, np.float64, FINEST, origin=born)
        return self._gradient_sizes[born]

    def next_checkpoint(self, after: int) -> int:
        return (after // self._interval + 1) * self._interval

    def wants_checkpoint(self, step: int) -> bool:
        return step % self._interval == 0 and step > self._checkpoints[-1].state.step

    def keep(self, checkpoint: Checkpoint) -> None:
        self._checkpoints.append(checkpoint)
        if len(self._checkpoints) > max(2, min(_MOST_CHECKPOINTS, _CHECKPOINT_BYTES // checkpoint.state.nbytes)):
            self._interval *= 2
            self._checkpoints = [kept for kept in self._checkpoints if kept.state.step % self._interval == 0]

    def checkpoint_for(self, step: float) -> Checkpoint:
        return self._checkpoints[self._checkpoints_until(step) - 1]

    def cut(self, step: float) -> Self:
        """The history that still holds if things change at this step."""
        kept = copy(self)
        kept.scores = self.scores.cut(step)
        kept._trails = {born: series.cut(step) for born, series in self._trails.items() if born < step}
        kept._gradient_sizes = {b: series.cut(step + 1) for b, series in self._gradient_sizes.items() if b < step}
        kept._checkpoints = self._checkpoints[: self._checkpoints_until(step)]
        return kept

    def _checkpoints_until(self, step: float) -> int:
        return bisect_right(self._checkpoints, step, key=lambda checkpoint: checkpoint.state.step)
