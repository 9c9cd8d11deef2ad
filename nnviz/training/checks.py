"""Finds the faults that only building a run can show, before an audience does."""

from collections.abc import Iterable

from nnviz.spec.experiment import Experiment
from nnviz.spec.lesson_reading import at_fault
from nnviz.training.run import Run


def check_experiments(experiments: Iterable[tuple[str, Experiment]]) -> None:
    """Each comes with the place that a refusal should name, if any."""
    for place, experiment in experiments:
        if place:
            with at_fault(place):
                Run(experiment)
        else:
            Run(experiment)
