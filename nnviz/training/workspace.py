"""The runs that are open: the current one, and those that it grew out of."""

from collections.abc import Mapping
from itertools import count
from typing import Any

from nnviz.messages.frames import CURRENT
from nnviz.spec.changes import Change
from nnviz.spec.editing import first_difference, restarted, with_change
from nnviz.spec.experiment import Experiment
from nnviz.training.run import Run
from nnviz.training.state import is_reshaped

# Earlier runs make undo instant. Anything older is replayed from its experiment.
_EARLIER_RUNS = 3


class Workspace:
    """An operation that is refused leaves every run as it was."""

    def __init__(self) -> None:
        self.runs: dict[str, Run] = {}
        self._numbers = count(1)

    @property
    def current(self) -> Run:
        return self.runs[CURRENT]

    def open(self, experiment: Experiment) -> None:
        self._succeed(Run(experiment))

    def revisit(self, experiment: Experiment, step: int) -> None:
        """Takes up an experiment as near to a step as the open runs have come, and not past it."""

        def shared_steps(run: Run) -> tuple[float, bool]:
            shared = min(first_difference(run.experiment, experiment), run.furthest, step)
            return shared, run.source.serves(experiment.data)

        run = max(reversed(self.runs.values()), key=shared_steps).branch(experiment)
        run.past = object()
        run.approach(step)
        self._succeed(run)

    def change(self, change: Change) -> None:
        """Makes a change at the current step. A new shape, or a new future, starts a child run."""
        parent = self.current
        child = parent.branch(with_change(parent.experiment, change.model_copy(update={"step": parent.step})))
        if parent.step < parent.furthest or (parent.step and is_reshaped(parent.problem, child.problem)):
            self._succeed(child)
        else:
            self.runs[CURRENT] = child

    def restart(self, values: Mapping[str, Any]) -> None:
        run = self.current
        experiment = restarted(run.experiment, run.problem.settings, run.step, values)
        self._succeed(Run(experiment, run.source))

    def _succeed(self, run: Run) -> None:
        if (earlier := self.runs.pop(CURRENT, None)) is not None:
            self.runs[f"run {next(self._numbers)}"] = earlier
        for name in list(self.runs)[:-_EARLIER_RUNS]:
            del self.runs[name]
        self.runs[CURRENT] = run
