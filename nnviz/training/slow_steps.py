"""Runs a slow training step on a worker thread, so that the model thread can keep handling commands."""

import time
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from weakref import WeakKeyDictionary

from nnviz.training.problem import Problem
from nnviz.training.state import State
from nnviz.training.trainer import Update, next_update

# In multiplications: about 60 ms, and about a second.
SLOW, VERY_SLOW = 1_500_000_000, 25_000_000_000
_PASSES = {"hmc": 150, "langevin": 2, "probe": 2, "coordinate": 4}  # forward and backward, in one step
_WAIT_SECONDS = 0.005
_FORGOTTEN_SECONDS = 1.0
_worker = ThreadPoolExecutor(1, "nnviz slow step")  # one at a time, as each may need gigabytes
_latest: WeakKeyDictionary[Problem, SlowStep] = WeakKeyDictionary()


def step_cost(problem: Problem) -> int:
    """An estimate, in multiplications."""
    method = problem.settings.training.method
    passes = problem.trained if method == "newton" else _PASSES.get(method, 1)
    return 3 * passes * problem.batch_size * problem.cost_of_a_row()


class SlowStep:
    """One step, computed on a copy. It is cancelled when nobody has polled it for a while, as after a pause."""

    def __init__(self, problem: Problem, state: State) -> None:
        self.step = state.step
        self._asked = time.monotonic()
        self._future = _worker.submit(self._take, problem, state)

    @classmethod
    def after(cls, problem: Problem, state: State) -> SlowStep:
        """The step already in progress from this state, or else a new one."""
        known = _latest.get(problem)
        if known is None or known.step != state.step or known.was_given_up:
            known = _latest[problem] = cls(problem, state)
        return known

    @property
    def was_given_up(self) -> bool:
        return self._future.done() and self._future.result() is None

    def result(self, seconds: float = _WAIT_SECONDS) -> Update | None:
        """None if it is not ready within that time."""
        self._asked = time.monotonic()
        wait([self._future], seconds)
        return self._future.result() if self._future.done() else None

    def _take(self, problem: Problem, state: State) -> Update | None:
        try:
            self._check_is_wanted()
            return next_update(problem, state, self._check_is_wanted)
        except CancelledError:
            return None

    def _check_is_wanted(self) -> None:
        if time.monotonic() > self._asked + _FORGOTTEN_SECONDS:
            raise CancelledError
