"""Opens the FILE of a command. A broken experiment is refused before torch is imported."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nnviz.messages.commands import Check
from nnviz.messages.frames import Failed, Refused
from nnviz.messages.lesson_checks import experiments_to_check, open_lesson
from nnviz.processes.child import ChildProcess
from nnviz.spec.disk import check_writable
from nnviz.spec.experiment import Experiment
from nnviz.spec.files import EXPERIMENT_SUFFIX, RUN_SUFFIX, open_experiment
from nnviz.spec.lesson import Lesson
from nnviz.spec.lesson_files import bundled_lessons, find_lesson
from nnviz.spec.refusal import Refusal, quoted, suggest
from nnviz.spec.scene import Scene

if TYPE_CHECKING:
    from nnviz.training.run_file import SavedRun


def opened(file: Path, slide: int | None = None, table: Mapping[str, Any] | None = None) -> SavedRun:
    """A saved run, or a new run of an experiment or a table.

    For a lesson, the given slide is trained to the end of its actions; without a slide, the first is opened at step 0.
    `table` holds keys of [data].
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
    path = _lesson_path(file, slide, table)
    return opened_lesson(path, slide) if path else None


def opened_lesson(path: Path, slide: int | None = None) -> Lesson:
    """Opens a lesson and checks that its runs can be built."""
    lesson = _with_slide(open_lesson(path), slide)
    from nnviz.training.checks import check_experiments

    check_experiments(experiments_to_check(lesson, path))
    return lesson


def _with_slide(lesson: Lesson, slide: int | None) -> Lesson:
    lesson.slide(1 if slide is None else slide)  # raises Refusal if there is no such slide
    return lesson


def _lesson_path(file: Path, slide: int | None, table: Mapping[str, Any] | None) -> Path | None:
    if path := find_lesson(file):
        _check_takes_no_options(file, table)
        return path
    if not file.exists() and not file.suffix and len(file.parts) == 1:
        raise Refusal(
            f"there is no such file or lesson as {quoted(str(file))}. {suggest(str(file), bundled_lessons())}"
        )
    if slide is not None:
        raise Refusal(f"--slide: {file.name} is not a lesson.")
    return None


def check_for(file: Path, slide: int | None, table: Mapping[str, Any]) -> Check | None:
    """Rejects a bad file in the terminal before any window opens, and returns the checks that need the engine.

    Tables are let through, because the window can ask about an ambiguous one.
    """
    if path := _lesson_path(file, slide, table):
        experiments = experiments_to_check(_with_slide(open_lesson(path), slide), path)
        return Check(experiments) if experiments else None
    if file.suffix.lower() == RUN_SUFFIX:
        _check_takes_no_options(file, table)
        return Check(run_file=file)
    is_a_table = file.is_file() and file.suffix.lower() != EXPERIMENT_SUFFIX
    return None if is_a_table else Check((("", _experiment(file, table)),))


def ask_the_engine(process: ChildProcess, check: Check) -> None:
    process.connection.send(check)
    try:
        answer = process.connection.receive()
    except EOFError:
        raise Refusal("the training engine stopped while it opened the file, perhaps for lack of memory.") from None
    if isinstance(answer, Failed | Refused):
        raise answer.as_error() if isinstance(answer, Failed) else Refusal(answer.reason)


def check_destination(path: Path) -> None:
    """Called before training, so that a bad path fails early."""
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


def _trained(scene: Scene, step: int) -> SavedRun:
    from nnviz.training.run_file import SavedRun
    from nnviz.training.workspace import Workspace

    workspace = Workspace()
    workspace.open(scene.experiment)
    workspace.set_comparisons(scene.comparisons)
    workspace.seek(step)
    while workspace.is_behind:
        workspace.catch_up(1000)
    return SavedRun(scene, workspace.runs)
