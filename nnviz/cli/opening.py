"""Opens the FILE of a command. A broken experiment is refused before torch is imported."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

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


def opened(file: Path, slide: int | None = None, table: Mapping[str, Any] | None = None) -> "SavedRun":
    """A saved run, or a new run of an experiment or a table.

    For a lesson it is the slide of that number, trained to the end of its actions, or else the first, at step 0.
    `table` has keys of [data].
    """
    if lesson := lesson_in(file, slide, table):
        chosen = lesson.slide(slide or 1)
        return _trained(chosen.scene, chosen.step if slide else 0)
    if file.suffix.lower() != RUN_SUFFIX:
        return _trained(Scene().having(experiment=_experiment(file, table or {})), 0)
    _check_takes_no_options(file, table)
    from nnviz.training.run_file import open_run

    return open_run(file)


def lesson_in(file: Path, slide: int | None = None, table: Mapping[str, Any] | None = None) -> Lesson | None:
    """The lesson in a file, or the bundled one of that name. None for any other file."""
    if path := find_lesson(file):
        _check_takes_no_options(file, table)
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


def check_unless_a_table(file: Path, slide: int | None, table: Mapping[str, Any]) -> None:
    """Refuses a bad file in the terminal, before any window opens. The window can ask about an unclear table."""
    is_a_table = file.is_file() and file.suffix.lower() not in (EXPERIMENT_SUFFIX, RUN_SUFFIX)
    if not (lesson_in(file, slide, table) or is_a_table):
        opened(file, table=table)


def check_destination(path: Path) -> None:
    """Before the training, not after it."""
    if path.suffix.lower() != RUN_SUFFIX:
        raise Refusal(f"--save: the name must end in {RUN_SUFFIX}.")
    check_writable(path)


def _check_takes_no_options(file: Path, table: Mapping[str, Any] | None) -> None:
    if table:
        raise Refusal(f"{next(iter(table))}: applies to a table, or to an experiment on one. {file.name} is neither.")


def _experiment(file: Path, table: Mapping[str, Any]) -> Experiment:
    experiment = open_experiment(file)
    if file.suffix.lower() == EXPERIMENT_SUFFIX and not table:
        return experiment
    from nnviz.data.choices import with_options

    return with_options(experiment, table, is_new=file.suffix.lower() != EXPERIMENT_SUFFIX)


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
