"""Rows of numbers, recorded a fixed number of times per doubling of the step count.

This suits both linear and logarithmic axes, and a billion steps need under 2,000 rows.
"""

from copy import copy
from typing import Self

import numpy as np

from nnviz.messages.arrays import Array

FINEST = 64


class Series:
    def __init__(self, width: int, dtype: type, per_doubling: int, origin: int = 0) -> None:
        self.per_doubling, self._origin = per_doubling, origin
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
        stride = 1 << max(0, age.bit_length() - self.per_doubling.bit_length())
        return self._origin + (age // stride + 1) * stride

    def is_due(self, step: int) -> bool:
        return step == self._origin or self.next_due(step - 1) == step

    def are_due(self, steps: Array) -> Array:
        """A vectorised `is_due`: the exponent that frexp gives for an integer is its bit length."""
        ages = steps - self._origin
        strides = 1 << np.maximum(0, np.frexp(ages - 1)[1].astype(np.int64) - self.per_doubling.bit_length())
        return np.asarray(ages % strides == 0)

    def add(self, step: int, row: Array | tuple[float, ...]) -> None:
        if self._count == len(self._steps):
            self._steps = np.concatenate([self._steps, np.empty(max(self.per_doubling, self._count // 16), np.int64)])
            rows, self._rows = self._rows, np.empty((len(self._steps), self._rows.shape[1]), self._rows.dtype)
            self._rows[: self._count] = rows
        self._steps[self._count], self._rows[self._count] = step, row
        self._count += 1

    def before(self, step: float) -> tuple[Array, Array]:
        """Views of the rows recorded before a step. Rows once written are never written again."""
        count = int(np.searchsorted(self._steps[: self._count], int(min(step, self.last_step + 1))))
        return self._steps[:count], self._rows[:count]

    def holding(self, steps: Array, rows: Array) -> Self:
        """A series with the same schedule and the given rows. It shares the arrays until it next grows."""
        other = copy(self)
        other._steps, other._rows, other._count = steps, rows, len(steps)
        return other

    def cut(self, step: float) -> Self:
        return self.holding(*self.before(step))

    def thinned(self) -> Self:
        """A copy with half as many rows per doubling. At one per doubling, it drops every other row."""
        coarser, (steps, rows) = copy(self), self.before(np.inf)
        coarser.per_doubling = max(1, self.per_doubling // 2)
        kept = coarser.are_due(steps) if self.per_doubling > 1 else np.arange(len(steps)) % 2 == 0
        return coarser.holding(steps[kept], rows[kept])
