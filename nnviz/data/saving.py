"""Saves experiments and lessons so that they reopen with the same rows."""

from dataclasses import replace
from pathlib import Path

from nnviz.data.embedding import TooLarge, UsedColumns
from nnviz.data.source import file_stamp, title
from nnviz.spec.data import DataSpec
from nnviz.spec.experiment import Experiment
from nnviz.spec.files import save_experiment
from nnviz.spec.lesson import Lesson
from nnviz.spec.lesson_files import check_holds_an_experiment
from nnviz.spec.refusal import Refusal


def save_with_its_table(experiment: Experiment, path: Path) -> str:
    """Embeds the rows in the experiment if the table's file no longer has them, and returns a note saying so."""
    check_holds_an_experiment(path)
    data, note = experiment.data, ""
    if data.loaded and not (data.is_file and _file_still_has_the_rows(experiment)):
        what = "has changed since it was read" if Path(data.source).is_file() else "is not there"
        try:
            experiment = UsedColumns([experiment]).embedded(experiment)
        except Refusal as refusal:
            why = "is too large to go into an experiment" if isinstance(refusal.__context__, TooLarge) else ""
            raise Refusal(
                f"{path.name} was not saved: {title(data)} {what}, and {why or 'cannot be written as text'}. "
                "Save the run instead, which keeps the rows."
            ) from None
        note = f"{title(data)} {what}, so the rows in use were saved in the experiment." if data.is_file else ""
    save_experiment(experiment, path)
    return note


def with_only_used_columns(lesson: Lesson) -> Lesson:
    scenes = [beat.scene for slide in lesson.slides for beat in slide.beats]
    used = UsedColumns(experiment for scene in scenes for experiment in scene.experiments())
    slides = [
        replace(slide, beats=tuple(replace(beat, scene=used.embedded_in(beat.scene)) for beat in slide.beats))
        for slide in lesson.slides
    ]
    return replace(lesson, slides=tuple(slides))


def _file_still_has_the_rows(experiment: Experiment) -> bool:
    data: DataSpec = experiment.data
    if data.loaded and data.loaded.stamp and data.loaded.stamp == file_stamp(data):
        return True
    reopened = experiment.model_copy(update={"data": data.but(loaded=None)})
    try:
        used = UsedColumns([experiment, reopened])
    except Refusal:
        return False
    return used.table(reopened.data).digest == used.table(data).digest
