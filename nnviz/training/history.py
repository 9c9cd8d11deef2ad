"""A run's recorded scores, parameters and checkpoints. What is recorded depends on step numbers, never on speed."""

from bisect import bisect_right
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from nnviz.messages.arrays import Array
from nnviz.spec.settings import Settings
from nnviz.training.series import FINEST, Series
from nnviz.training.state import State

BUDGET = 150_000_000  # bytes, for all the histories of a workspace
_TRAILS_SHARE = 0.22
_FIRST_INTERVAL = 128
_MOST_CHECKPOINTS = 8192
_TOLERANCE = 1e-4  # relative to the largest parameter
_DOUBLINGS = 20  # doublings of the step count that a trail is first sized for: a million steps


class Checkpoint(NamedTuple):
    """The state before the changes at its step, so that it stays valid when they are edited."""

    settings: Settings
    state: State


class History:
    def __init__(self, first: Checkpoint, is_expensive_to_score: bool = False) -> None:
        self.scores = Series(5, np.float64, FINEST // 4 if is_expensive_to_score else FINEST)
        # These two hold one series for each shape that the network has had, keyed by the step at which that shape
        # began.
        self.trails: dict[int, Series] = {}
        self.gradients: dict[int, Series] = {}
        self.samples: dict[int, Series] = {}  # by the step at which the chain began
        self.is_sampled = False  # whether any of `scores` was computed on a sample of the rows
        self.full_scores: dict[int, tuple[float, ...]] = {}  # on all rows, by step
        self.loaded_until = -1  # the last step that was recorded in a file, perhaps on another machine
        self.departure: int | None = None  # the first step at which a replay has differed from that record
        self.checkpoints = [first]
        self.interval = _FIRST_INTERVAL
        self._checkpoint_bytes = first.state.nbytes
        self._budget = BUDGET

    @property
    def nbytes(self) -> int:
        series = [self.scores, *self.trails.values(), *self.gradients.values(), *self.samples.values()]
        return self._checkpoint_bytes + sum(each.nbytes for each in series)

    @property
    def departure_note(self) -> str:
        if self.departure is None:
            return ""
        return (
            f"Replayed here, this run departs from its saved history by step {self.departure:,}. Another processor, "
            "or another version of nnviz, numpy or torch, rounds or shuffles differently. The saved step and the "
            "recorded curves are the original ones; other steps may differ."
        )

    def trail(self, shape_since_step: int, size: int) -> Series:
        """The parameters over time. A large network's are recorded less often."""
        if shape_since_step not in self.trails:
            per_doubling = min(FINEST, max(1, int(BUDGET * _TRAILS_SHARE) // (4 * size * _DOUBLINGS)))
            self.trails[shape_since_step] = Series(
                size, np.float32, 1 << per_doubling.bit_length() - 1, origin=shape_since_step
            )
        return self.trails[shape_since_step]

    def gradient_sizes(self, shape_since_step: int, layers: int) -> Series:
        """The root mean square of each layer's weight gradients, in the update that led to each step."""
        if shape_since_step not in self.gradients:
            self.gradients[shape_since_step] = Series(
                layers, np.float64, self.scores.per_doubling, origin=shape_since_step
            )
        return self.gradients[shape_since_step]

    def samples_of(self, chain: int, size: int) -> Series:
        if chain not in self.samples:
            self.samples[chain] = Series(size, np.float64, 1, origin=chain)
        return self.samples[chain]

    def next_checkpoint(self, after: int) -> int:
        due = (after // self.interval + 1) * self.interval
        later = self.checkpoints[self._checkpoints_until(after) :][:1] if after < self.loaded_until else []
        return min([due, *(checkpoint.state.step for checkpoint in later)])

    def compare(self, step: int, replayed: Array, recorded: Array) -> None:
        """Sets `departure` if the replay differs from the record by more than rounding error."""
        if np.abs(replayed - recorded).max() > _TOLERANCE * np.abs(recorded).max():
            self.departure = min(step, self.departure or step)

    def wants_checkpoint(self, step: int) -> bool:
        return step % self.interval == 0 and self.checkpoint_for(step).state.step != step

    def keep(self, *checkpoints: Checkpoint) -> None:
        for checkpoint in checkpoints:
            self.checkpoints.insert(self._checkpoints_until(checkpoint.state.step), checkpoint)
            self._checkpoint_bytes += checkpoint.state.nbytes
        self.limit(self._budget)

    def limit(self, budget: int) -> None:
        """Thins the history to fit the budget. This only makes seeking slower and plotted paths coarser."""
        if budget > 2 * self._budget:  # replays will fill in what was thinned out
            self.interval = max(_FIRST_INTERVAL, self.interval >> (budget // self._budget).bit_length() - 1)
        self._budget = budget
        while sum(series.nbytes for series in self.trails.values()) > budget * _TRAILS_SHARE:
            shape_since_step = max(self.trails, key=lambda shape_since_step: self.trails[shape_since_step].nbytes)
            if (thinner := self.trails[shape_since_step].thinned()).nbytes >= self.trails[shape_since_step].nbytes:
                break
            self.trails[shape_since_step] = thinner
        room = budget * (1 - _TRAILS_SHARE)
        while len(self.checkpoints) > 1 and (
            self._checkpoint_bytes > room or len(self.checkpoints) > _MOST_CHECKPOINTS
        ):
            self.interval *= 2
            self._hold([kept for kept in self.checkpoints if kept.state.step % self.interval == 0])

    def checkpoint_for(self, step: float) -> Checkpoint:
        return self.checkpoints[self._checkpoints_until(step) - 1]

    def cut(self, step: float) -> Self:
        """A copy with only the part that stays valid if the experiment changes at this step."""
        kept = copy(self)
        kept.scores = self.scores.cut(step)
        kept.full_scores = {at: scores for at, scores in self.full_scores.copy().items() if at < step}
        kept.loaded_until = int(min(self.loaded_until, step))
        kept.departure = self.departure if self.departure and self.departure <= step else None
        kept.trails = {
            shape_since_step: series.cut(step)
            for shape_since_step, series in self.trails.items()
            if shape_since_step < step
        }
        kept.gradients = {
            shape_since_step: series.cut(step + 1)
            for shape_since_step, series in self.gradients.items()
            if shape_since_step < step
        }
        kept.samples = {chain: series.cut(step + 1) for chain, series in self.samples.items() if chain < step}
        kept.checkpoints = self.checkpoints[: self._checkpoints_until(step)]
        kept._checkpoint_bytes -= sum(lost.state.nbytes for lost in self.checkpoints[len(kept.checkpoints) :])
        return kept

    def _hold(self, checkpoints: list[Checkpoint]) -> None:
        self.checkpoints = checkpoints
        self._checkpoint_bytes = sum(checkpoint.state.nbytes for checkpoint in checkpoints)

    def _checkpoints_until(self, step: float) -> int:
        return bisect_right(self.checkpoints, step, key=lambda checkpoint: checkpoint.state.step)
