"""Advances the workspace's cursor, at a set rate or at full speed, and trains the runs up to it."""

import math
import time

from nnviz.training.workspace import Workspace

# Training is cut into slices this long, so that a command never waits for longer.
_SLICE_SECONDS = 0.0015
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
        self._slice_steps = 1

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
        self._slice_steps = 1

    def train_a_slice(self) -> None:
        workspace, now = self._workspace, time.perf_counter()
        if self.playing and self.pace < math.inf:
            self._owed = min(self._owed + (now - self._last_time) * self.pace, 1 + self.pace * _MOST_DEBT_SECONDS)
        self._last_time, steps = now, self._slice_steps
        if self.playing and not workspace.is_behind:
            steps = self._move_the_cursor()
        workspace.catch_up(steps)
        if steps == self._slice_steps:
            affordable = int(steps * _SLICE_SECONDS / max(time.perf_counter() - now, 1e-6))
            # A slice may be slow only because it recorded scores or a checkpoint, so shrink by at most half.
            self._slice_steps = max(1, steps // 2, min(steps + 1 + steps // 2, affordable))
        if workspace.leader.is_stuck:
            self.playing = False

    def _move_the_cursor(self) -> int:
        workspace, steps = self._workspace, self._slice_steps
        if self.pace < math.inf:
            steps = min(steps, int(self._owed))
            self._owed -= steps
        if self.stop_at is not None and workspace.cursor < self.stop_at <= workspace.cursor + steps:
            steps, self.playing = self.stop_at - workspace.cursor, False
        workspace.cursor += steps
        return steps
