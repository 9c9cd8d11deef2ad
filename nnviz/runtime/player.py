"""Moves the current run through time: at a pace, flat out, or to a given step."""

import math
import time

from nnviz.training.workspace import Workspace

# Training is cut into slices this long, so that a command never waits for longer.
_SLICE_SECONDS = 0.002
# A machine that cannot keep the pace does not build up a debt of steps.
_MOST_DEBT_SECONDS = 0.1


class Player:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.playing = False
        self.pace = math.inf
        self.stop_at: int | None = None
        self.goal: int | None = None  # a step to reach as fast as possible
        self._owed = 0.0
        self._last_time = 0.0
        self._slice_steps = 1

    @property
    def is_moving(self) -> bool:
        return self.playing or self.goal is not None

    @property
    def has_work(self) -> bool:
        return self.goal is not None or (self.playing and (self._owed >= 1 or self.pace == math.inf))

    def play(self) -> None:
        if not self.playing:
            self.playing, self._owed, self._last_time = True, 1.0, time.perf_counter()

    def pause(self) -> None:
        self.playing, self.goal = False, None

    def seek(self, step: int) -> None:
        self.goal = max(0, step)
        self._workspace.current.approach(self.goal)

    def step(self, steps: int) -> None:
        self.playing = False
        self.seek((self._workspace.current.step if self.goal is None else self.goal) + steps)

    def finish_epoch(self) -> None:
        run = self._workspace.current
        heading_for = self.goal or run.step  # a second press may come before the first is done
        epoch = run.trainer.epoch + 1
        while run.step + run.trainer.steps_until(epoch) <= heading_for:
            epoch += 1
        self.step(run.step + run.trainer.steps_until(epoch) - heading_for)

    def expect_slower_steps(self) -> None:
        self._slice_steps = 1

    def train_a_slice(self) -> None:
        run, now = self._workspace.current, time.perf_counter()
        if self.playing and self.pace < math.inf:
            most = 1 + self.pace * _MOST_DEBT_SECONDS
            self._owed = min(self._owed + (now - self._last_time) * self.pace, most)
        self._last_time = now
        if not self.has_work:
            return
        end = self.goal
        if end is None and self.stop_at is not None and self.stop_at > run.step:
            end = self.stop_at
        steps = self._slice_steps if end is None else min(self._slice_steps, end - run.step)
        if self.goal is None and self.pace < math.inf:
            steps = min(steps, int(self._owed))
            self._owed -= steps
        # Time spent waiting for the window's painting is no part of what a step costs.
        began = time.thread_time()
        run.advance(steps)
        if steps == self._slice_steps:
            spent = time.thread_time() - began
            self._slice_steps = max(1, min(steps + 1 + steps // 4, int(steps * _SLICE_SECONDS / max(spent, 1e-6))))
        if run.is_stuck or (run.step == end and self.goal is None):
            self.pause()
        elif run.step == self.goal:
            self.goal = None
