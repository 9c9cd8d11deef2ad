"""Carries out an order. A file is made in memory and then written whole, so none is ever left half done."""

from nnviz.export import sequential, tables
from nnviz.export.code import script
from nnviz.export.options import ExportOptions, Report, ignore_progress
from nnviz.export.replay import Replay
from nnviz.messages.frames import CURRENT
from nnviz.spec.disk import check_writable, write_whole
from nnviz.spec.lesson import Lesson
from nnviz.spec.refusal import Refusal
from nnviz.training.run import Run
from nnviz.training.run_file import SavedRun

WRITING = "Writing"  # the last report, and the last chance to cancel
_OF_THE_RUN = {"weights": sequential.weights, "history": tables.history, "samples": tables.samples, "data": tables.data}


def export(source: SavedRun | Lesson, job: ExportOptions, report: Report = ignore_progress) -> str:
    """Gives a note for the user, if training stopped short or a replay differed. The runs are left as they were."""
    check_writable(job.path)
    lesson = source if isinstance(source, Lesson) else None
    if isinstance(source, Lesson):
        source, job = _from_lesson(source, job)
    for run in source.runs.values():
        tables.check_is_not_the_table(job.path, run)
    if job.notes and job.kind != "handout":
        raise Refusal("notes: only a lesson’s handout, as a PDF, has them.")
    replay, current = Replay(source, report), source.runs[CURRENT]
    if current.step >= current.furthest:
        replay.limit_curves(0)  # only a run that has been rewound shows its later steps
    if job.kind not in ("training", "handout"):
        replay.seek(replay.step if job.steps is None else job.steps, "Training")
    content = _content(replay, job, lesson)
    report(WRITING, 1.0)
    write_whole(job.path, content)
    run = replay.run_on_show
    return str(run.divergence) if run.is_stuck and job.kind != "handout" else run.history.departure_note


def _from_lesson(lesson: Lesson, job: ExportOptions) -> tuple[SavedRun, ExportOptions]:
    slide = lesson.slide(1 if job.slide is None else job.slide)
    if job.ending == ".pdf" and not (job.what or job.view) and (job.notes or not job.slide):
        job = job.but(what="handout")
    if job.kind == "handout" and job.steps is not None:
        raise Refusal("steps: a handout shows each slide at its own step. Choose one slide to train it further.")
    if job.steps is None and slide.step:
        job = job.but(steps=slide.step)
    return SavedRun(slide.scene, {CURRENT: Run(slide.scene.experiment)}), job


def _content(replay: Replay, job: ExportOptions, lesson: Lesson | None) -> bytes:
    """Qt is imported only for what is drawn."""
    replay.tell("Drawing" if job.kind == "figure" else "Working")
    match job.kind:
        case "figure" | "handout" if lesson and not job.view:
            from nnviz.export.handout import handout, slide_figure

            return (handout if job.kind == "handout" else slide_figure)(replay, lesson, job)
        case "figure":
            from nnviz.export.figures import figure

            return figure(replay, job)
        case "training" | "update":
            from nnviz.export.clips import clip

            return clip(replay, job)
        case "worksheet" | "answers":
            from nnviz.export.worksheet import worksheet

            return worksheet(replay, job)
        case "script":
            return script(replay.run_on_show, job.ending == ".ipynb", replay.tell)
        case "handout":
            raise Refusal("a handout is made from a lesson, with all of each slide’s views.")
        case kind:
            return _OF_THE_RUN[kind](replay.run_on_show)
