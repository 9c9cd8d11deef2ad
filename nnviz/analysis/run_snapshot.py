"""A run at one step, copied, so that a slow analysis can finish while training moves on."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import torch

from nnviz.messages.arrays import Array
from nnviz.messages.results import Scores, WholeRun
from nnviz.model.interface import Model, Predictor, as_predictor
from nnviz.model.network import Network, as_network
from nnviz.training.run import Run
from nnviz.training.scoring import Slow, is_finite, score
from nnviz.training.series import Series
from nnviz.training.slow_steps import SLOW, SlowStep, step_cost
from nnviz.training.trainer import Update, next_update

# An analysis yields None to pause, and may yield a rough result before a better one.
type Answers[T] = Iterator[T | None]


class StepNotReady(Exception):
    """Raised when an analysis needs a slow next step. The analysis is restarted once that step is ready."""


class RunSnapshot:
    def __init__(self, run: Run, is_resting: bool, curves_end: int = 0) -> None:
        """While the run `is_resting` (paused), analyses may go on to refine their results.

        If it has been rewound, its curves run on to the step `curves_end`.
        """
        self.is_resting = is_resting
        self.is_waiting = False  # for a slow step
        self.scores = run.quick_scores() if is_resting else run.recent_scores()
        self.step, self.history_id, self.problem, self.state = (
            run.step,
            run.history_id,
            run.problem,
            run.trainer.state(),
        )
        # The run keeps training, but its history so far does not change.
        self.run, self.experiment = run, run.experiment
        self.description = run.problem.description
        self.recorded_scores = run.history.scores.before(self.scores.step)
        self.recorded_parameters = run.trail.before(run.step)
        self.samples = run.kept_samples()
        self.trail_fineness = run.trail.per_doubling
        self.recorded_gradients = run.gradient_sizes.before(run.step + 1)
        self.curves_end = min(curves_end, run.furthest)
        self.is_rewound = self.curves_end > run.step
        self.score_series, self.trail_series, self.gradient_series = run.history.scores, run.trail, run.gradient_sizes
        self._diverges = run.divergence is not None
        self._scoring: Slow[Scores] | None = None
        self._on_all_rows: Scores | None = None
        self._update: Update | None = None
        self._slow_step: SlowStep | None = None

    def whole_run(self, steps: Array, values: Array) -> WholeRun | None:
        """These rows, if the run has been rewound."""
        if not (self.is_rewound and len(steps)):
            return None
        return WholeRun(steps, values.astype(float), self.curves_end, self._diverges)

    def whole_series(self, series: Series, columns: Array | slice = slice(None)) -> WholeRun | None:
        if not self.is_rewound:
            return None
        steps, values = series.before(self.curves_end + 1)
        return self.whole_run(steps, values[:, columns])

    def scores_on_all_rows(self) -> Slow[Scores]:
        """Several analyses may wait for this at once, and they share the work."""
        self._scoring = self._scoring or score(self.problem, self.problem.objective(self.model), self.step)
        while self._on_all_rows is None:
            try:
                next(self._scoring)
            except StopIteration as done:
                self._on_all_rows = done.value if is_finite(self.problem, done.value) else self.scores
            else:
                yield
        return self._on_all_rows

    @property
    def update(self) -> Update:
        """The step that training takes next."""
        if self._update is None and step_cost(self.problem) <= SLOW:
            self._update = next_update(self.problem, self.state)
        if self._update is None:
            raise StepNotReady
        return self._update

    def wait_for_the_step(self) -> bool:
        """Waits briefly for the slow step, and returns whether it is ready."""
        if self._update is None:
            if self._slow_step is None or self._slow_step.was_given_up:
                self._slow_step = SlowStep.after(self.problem, self.state)
            self._update = self._slow_step.result(0.001)
        return self._update is not None

    @cached_property
    def model(self) -> Model:
        return self.problem.model(self.state.parameters, self.state.buffers)

    @property
    def predictor(self) -> Predictor:
        """For a request that needs data."""
        return as_predictor(self.model)

    @property
    def network(self) -> Network:
        """For a request that needs dense layers."""
        return as_network(self.model)

    @cached_property
    def float32_predictor(self) -> Predictor:
        """float32 is plenty for a picture, and several times as fast on a grid."""
        return self.problem.predictor(self.state.parameters, self.state.buffers, torch.float32)


Analyses = dict[type, Callable[[Any, RunSnapshot], Answers[Any]]]
