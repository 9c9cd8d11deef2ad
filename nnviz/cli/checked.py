from pathlib import Path

from nnviz.spec.experiment import Experiment
from nnviz.spec.files import open_experiment


def checked_experiment(file: Path) -> Experiment:
    """Refuses a bad file in the terminal that it was named in, before any window opens."""
    experiment = open_experiment(file)
    from nnviz.training.run import Run

    Run(experiment)
    return experiment
