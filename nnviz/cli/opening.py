"""Opens the FILE of a command. A broken experiment is refused before torch is imported."""

from pathlib import Path
from typing import TYPE_CHECKING

from nnviz.app.lessons.rehearsal import open_rehearsed
from nnviz.spec.disk import check_writable
from nnviz.spec.experiment import Experiment
from nnviz.spec.files import EXPERIMENT_SUFFIX, RUN_SUFFIX, open_experiment
from nnviz.spec.lesson import Lesson
from nnviz.spec.lesson_files import bundled_lessons, find_lesson
from nnviz.spec.refusal import Refusal, quoted, suggest
from nnviz.spec.scene import Scene

if TYPE_CHECKING:
    from nnviz.training.run_file import SavedRun


def opened(file: Path, slide: int | None = None) -> "SavedRun":
    """A saved run, or a new run of an experiment or a table.

    For a lesson it is the slide of that number, trained to the end of its actions, or else the first, at step 0.
    """
    if lesson := lesson_in(file, slide):
        chosen = lesson.slide(slide or 1)
        return _trained(chosen.scene, chosen.step if slide else 0)
    if file.suffix.lower() != RUN_SUFFIX:
        return _trained(Scene().having(experiment=_experiment(file)), 0)
    from nnviz.training.run_file import open_run

    return open_run(file)


def lesson_in(file: Path, slide: int | None = None) -> Lesson | None:
    """The lesson in a file, or the bundled one of that name. None for any other file."""
    if path := find_lesson(file):
        lesson = open_rehearsed(path)
        lesson.slide(1 if slide is None else slide)
        return lesson
    if not file.exists() and not file.suffix and len(file.parts) == 1:
        raise Refusal(
            f"there is no such file or lesson as {quoted(str(file))}. {suggest(str(file), bundled_lessons())}"
        )
    if slide is not None:
        raise Refusal(f"--slide: {file.name} is not a lesson.")
    return None


def check_unless_a_table(file: Path, slide: int | None = None) -> None:
    """Refuses a bad file in the terminal, before any window opens. The window can ask about an unclear table."""
    if not lesson_in(file, slide) and (not file.is_file() or file.suffix.lower() in (EXPERIMENT_SUFFIX, RUN_SUFFIX)):
        opened(file)


def check_destination(path: Path) -> None:
    """Before the training, not after it."""
    if path.suffix.lower() != RUN_SUFFIX:
        raise Refusal(f"--save: the name must end in {RUN_SUFFIX}.")
    check_writable(path)


def _experiment(file: Path) -> Experiment:
    experiment = open_experiment(file)
    if file.suffix.lower() == EXPERIMENT_SUFFIX:
        return experiment
    from nnviz.data.source import naming, read_ahead
    from nnviz.data.targets import with_a_target

    with naming(experiment.data):
        return experiment.but(data=with_a_target(experiment.data, read_ahead(experiment.data)))


def _trained(scene: Scene, step: int) -> "SavedRun":
    from nnviz.training.run_file import SavedRun
    from nnviz.training.workspace import Workspace

    workspace = Workspace()
    workspace.open(scene.experiment)
    workspace.accompany(scene.company)
    workspace.seek(step)
    while workspace.is_behind:
        workspace.catch_up(1000)
    return SavedRun(scene, workspace.runs)
