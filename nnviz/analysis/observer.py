"""Shares a frame's time among the analyses that the views are waiting for."""

import time
from collections import deque
from dataclasses import dataclass
from typing import Any

from nnviz.analysis.catalogue import answers
from nnviz.analysis.refresh_throttle import RefreshThrottle
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages.frames import CURRENT, Query
from nnviz.training.repeatable import repeatable
from nnviz.training.run import Run
from nnviz.training.workspace import Workspace

_OTHER_RUNS_A_FRAME = 2


@dataclass
class _Job:
    version: object  # the run's version when the job began
    answers: Answers[Any] | None  # None once it has finished
    trainer: object
    snapshot: RunSnapshot
    has_answered: bool = False
    seconds: float = 0.0  # time spent so far

    @property
    def can_be_replaced(self) -> bool:
        """A job may finish its first result, unless it is stuck waiting for a slow step of a run that has moved on."""
        is_stalled = self.snapshot.is_waiting and not self.snapshot.wait_for_the_step()
        return self.has_answered or self.answers is None or is_stalled


class Observer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._queries: frozenset[Query] = frozenset()
        self._jobs: dict[Query, _Job] = {}
        self.results: dict[Query, object] = {}
        self._renewed: dict[str, float] = {}
        self._has_postponed = False
        self.throttle = RefreshThrottle()
        self.broken: set[Query] = set()
        self.faults: list[Exception] = []

    @property
    def is_busy(self) -> bool:
        return self._has_postponed or any(job.answers is not None for job in self._jobs.values())

    @property
    def is_in_a_slow_step(self) -> bool:
        return any(job.answers is not None and job.snapshot.is_waiting for job in self._jobs.values())

    @property
    def awaited(self) -> frozenset[Query]:
        return frozenset(query for query, job in self._jobs.items() if job.answers and query not in self.results)

    def watch(self, queries: frozenset[Query]) -> None:
        self._queries = queries
        self.throttle.keep_only(queries)
        self.broken &= queries  # a failed query is retried if it is dropped and requested again
        self._jobs = {query: job for query, job in self._jobs.items() if query in queries}
        self.results = {query: result for query, result in self.results.items() if query in queries}

    def forget(self) -> None:
        self._jobs, self.results, self.broken = {}, {}, set()

    @repeatable()
    def work(self, seconds: float, is_resting: bool, is_hurried: bool = False) -> None:
        """Gives every analysis a turn, then more turns while there is time. First results come first."""
        deadline = time.perf_counter() + seconds
        self._renew(is_resting, is_hurried)
        running = [(query, job) for query, job in self._jobs.items() if job.answers is not None]
        waiting = deque(item for item in running if not item[1].has_answered)
        refining = deque(item for item in running if item[1].has_answered)
        first_turns = len(waiting) or 1
        while (waiting or refining) and (first_turns > 0 or time.perf_counter() < deadline):
            first_turns -= 1
            query, job = (waiting or refining).popleft()
            is_refining = job.has_answered
            self._take_turn(query, job, is_resting)
            # A first result is shown at once; its refinement can wait for the next frame.
            if job.answers is not None and not job.has_answered:
                waiting.append((query, job))
            elif job.answers is not None and not waiting and (first_turns < 0 or (is_refining and is_resting)):
                refining.append((query, job))

    def _renew(self, is_resting: bool, is_hurried: bool) -> None:
        """Restarts each analysis whose run has changed, unless it has yet to give its first result."""
        racing = self._workspace.racing
        at_rest = {name: is_resting or run not in racing for name, run in self._workspace.runs.items()}
        end = self._workspace.curves_end
        ends = {name: max(run.step, end) if run in racing else run.step for name, run in self._workspace.runs.items()}
        stale: dict[str, list[Query]] = {}
        for query in self._queries:
            run, job = self._workspace.runs.get(query[0]), self._jobs.get(query)
            if run is None or query in self.broken or not run.problem.description.has(*query[1].needs):
                self._jobs.pop(query, None)
                self.results.pop(query, None)
            elif not job or (
                job.version != _version(query, run, at_rest[query[0]], ends[query[0]]) and job.can_be_replaced
            ):
                stale.setdefault(query[0], []).append(query)
        # The other runs take turns, longest waiting first, so that a race costs a frame little more than one run.
        others = sorted(set(stale) - {CURRENT}, key=lambda name: self._renewed.get(name, 0))
        going = others[: 1 if is_hurried and self.throttle.is_painting_expensive else _OTHER_RUNS_A_FRAME]
        self._has_postponed = going != others
        self._postpone([] if is_resting else stale.get(CURRENT, []), is_hurried)
        for name in [*set(stale) & {CURRENT}, *going]:
            run = self._workspace.runs[name]
            snapshot, self._renewed[name] = RunSnapshot(run, at_rest[name], ends[name]), time.perf_counter()
            for query in stale[name]:
                version = _version(query, run, at_rest[name], ends[name])
                self._jobs[query] = _Job(version, answers(query[1], snapshot), run.trainer, snapshot)

    def _postpone(self, stale: list[Query], is_hurried: bool) -> None:
        """Removes throttled queries from `stale`. Only training is throttled: an edit updates every view at once."""
        trainer = self._workspace.current.trainer
        trained = [query for query in stale if query in self._jobs and self._jobs[query].trainer is trainer]
        for query in self.throttle.postponed(trained, is_hurried):
            stale.remove(query)
            self._has_postponed = True

    def _take_turn(self, query: Query, job: _Job, is_resting: bool) -> None:
        assert job.answers is not None
        began, result = time.perf_counter(), None
        try:
            result = next(job.answers)
        except StopIteration:
            job.answers = None
        except Exception as error:  # only this view loses its result
            job.answers = None
            self.broken.add(query)
            self.faults.append(error)
        job.seconds += time.perf_counter() - began
        if result is not None:
            job.has_answered = True
            self.results[query] = result
            if query[0] == CURRENT and not (query[1].is_of_the_data or is_resting):
                self.throttle.note_answer(query, job.seconds)


def _version(query: Query, run: Run, is_resting: bool, curves_end: int) -> object:
    return run.problem.dataset if query[1].is_of_the_data else (run.trainer, run.step, is_resting, curves_end)
