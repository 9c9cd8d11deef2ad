"""Advances the workspace's cursor, at a set rate or at full speed, and trains the runs up to it."""

import math
import time

from nnviz.training.workspace import Workspace

# Training is cut into slices, between which commands are obeyed. Longer slices have less overhead.
_SHORTEST_SLICE_SECONDS, _LONGEST_SLICE_SECONDS = 0.0015, 0.008
# Limits the backlog of steps on a machine that cannot keep up with the pace.
_MOST_DEBT_SECONDS = 0.1


class Pacer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.playing = False
        self.pace = math.inf
        self.stop_at: int | None = None
        self._owed = 0.0
        self._last_time = 0.0
        self._steps_per_second = 0.0  # a cautious estimate

    @property
    def is_moving(self) -> bool:
        return self.playing or self._workspace.is_behind

    @property
    def has_work(self) -> bool:
        return (self.playing and (self._owed >= 1 or self.pace == math.inf)) or self._workspace.is_behind

    def play(self) -> None:
        if not self.playing:
            self.playing, self._owed, self._last_time = True, 1.0, time.perf_counter()

    def pause(self) -> None:
        """Also cancels a seek that is in progress."""
        self.seek(self._workspace.leader.step)

    def seek(self, step: int) -> None:
        self.playing = False
        self._workspace.seek(max(0, step))

    def step(self, steps: int) -> None:
        self.seek(self._workspace.cursor + steps)

    def finish_epoch(self) -> None:
        run = self._workspace.leader
        epoch = run.trainer.epoch + 1
        while run.step + run.trainer.steps_until(epoch) <= self._workspace.cursor:  # an earlier request is unfinished
            epoch += 1
        self.seek(run.step + run.trainer.steps_until(epoch))

    def expect_slower_steps(self) -> None:
        self._steps_per_second = 0.0

    def train_a_slice(self, seconds: float = 0.0) -> None:
        """Trains for about this long, within the limits of a slice."""
        workspace, now = self._workspace, time.perf_counter()
        if self.playing and self.pace < math.inf:
            self._owed = min(self._owed + (now - self._last_time) * self.pace, 1 + self.pace * _MOST_DEBT_SECONDS)
        self._last_time, rate = now, self._steps_per_second
        steps = planned = max(1, round(rate * min(max(seconds, _SHORTEST_SLICE_SECONDS), _LONGEST_SLICE_SECONDS)))
        if self.playing and not workspace.is_behind:
            steps = self._move_the_cursor(planned)
        workspace.catch_up(steps)
        if steps == planned:
            measured = steps / max(time.perf_counter() - now, 1e-6)
            # A slice may be slow only because it recorded scores or a checkpoint, so shrink by at most half.
            self._steps_per_second = max(rate / 2, min(1.5 * rate + 1 / _SHORTEST_SLICE_SECONDS, measured))
        if workspace.leader.is_stuck:
            self.playing = False

    def _move_the_cursor(self, steps: int) -> int:
        workspace = self._workspace
        if self.pace < math.inf:
            steps = min(steps, int(self._owed))
            self._owed -= steps
        if self.stop_at is not None and workspace.cursor < self.stop_at <= workspace.cursor + steps:
            steps, self.playing = self.stop_at - workspace.cursor, False
        workspace.cursor += steps
        return steps
