"""Finds the errors that appear only when a run is built, so that they do not first appear in a lecture."""

from collections.abc import Iterable

from nnviz.spec.experiment import Experiment
from nnviz.spec.lesson_reading import at_fault
from nnviz.training.run import Run


def check_experiments(experiments: Iterable[tuple[str, Experiment]]) -> None:
    """Each experiment is paired with the location to name in an error message, or with an empty string."""
    for place, experiment in experiments:
        if place:
            with at_fault(place):
                Run(experiment)
        else:
            Run(experiment)
