"""Opens the FILE of a command. A broken experiment is refused before torch is imported."""

from pathlib import Path
from typing import TYPE_CHECKING

from nnviz.spec.files import EXPERIMENT_SUFFIX, RUN_SUFFIX, open_experiment
from nnviz.spec.refusal import Refusal

if TYPE_CHECKING:
    from nnviz.training.run_file import SavedRun


def opened(file: Path) -> "SavedRun":
    """A saved run, or a new run of an experiment or a table."""
    experiment = None if file.suffix.lower() == RUN_SUFFIX else open_experiment(file)
    from nnviz.messages.frames import CURRENT
    from nnviz.spec.scene import Scene
    from nnviz.training.run import Run
    from nnviz.training.run_file import SavedRun, open_run

    return SavedRun(Scene().having(experiment=experiment), {CURRENT: Run(experiment)}) if experiment else open_run(file)


def check_unless_a_table(file: Path) -> None:
    """Refuses a bad file in the terminal, before any window opens. The window can ask about an unclear table."""
    if not file.is_file() or file.suffix.lower() in (EXPERIMENT_SUFFIX, RUN_SUFFIX):
        opened(file)


def check_destination(path: Path) -> None:
    """Before the training, not after it."""
    if path.suffix.lower() != RUN_SUFFIX:
        raise Refusal(f"--save: the name must end in {RUN_SUFFIX}.")
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise Refusal(f"--save: {path} is a folder, or is in a folder that does not exist.")
