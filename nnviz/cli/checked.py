from pathlib import Path

from nnviz.spec.experiment import Experiment
from nnviz.spec.files import EXPERIMENT_SUFFIX, open_experiment


def checked_experiment(file: Path) -> Experiment:
    """Refuses a bad file in the terminal that it was named in, before any window opens."""
    experiment = open_experiment(file)
    from nnviz.training.run import Run

    Run(experiment)
    return experiment


def checked_unless_a_table(file: Path) -> Experiment | None:
    """The window asks about a table that is ambiguous, where the terminal could only refuse it."""
    is_table = file.is_file() and file.suffix.lower() != EXPERIMENT_SUFFIX
    return None if is_table else checked_experiment(file)
