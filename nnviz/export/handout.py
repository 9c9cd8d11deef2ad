"""Slides as the audience saw them at their end: one on its own, or a whole lesson with a page for each."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPageSize, QPainter

from nnviz.export import paper
from nnviz.export.camera import Camera, camera_on, need_qt, paint_widget
from nnviz.export.figures import still
from nnviz.export.options import ExportOptions
from nnviz.export.replay import Replay
from nnviz.spec.lesson import Lesson
from nnviz.stage.slide import SlideWidget, slide_theme
from nnviz.views.lessons.words import Words
from nnviz.views.theme import LIGHT, THEMES

_MARGIN = 70


def slide_figure(replay: Replay, lesson: Lesson, job: ExportOptions) -> bytes:
    with _slide(replay, lesson, (job.slide or 1) - 1, job) as camera:
        return still(camera, job)


def handout(replay: Replay, lesson: Lesson, job: ExportOptions) -> bytes:
    """With notes, a page is A4, with the slide at the top."""
    need_qt()
    indices = [job.slide - 1] if job.slide else range(len(lesson.slides))
    size, sheet = (paper.A4, QPageSize(QPageSize.PageSizeId.A4)) if job.notes else (job.size, None)
    with paper.Pages(size, lesson.title, sheet) as pages:
        for done, index in enumerate(indices):
            replay.tell(f"Slide {index + 1}", done / len(indices))
            replay.revisit(lesson.slides[index].scene, lesson.slides[index].step)
            with _slide(replay, lesson, index, job) as camera, pages.page() as painter:
                if job.notes:
                    _with_notes(painter, camera, lesson.slides[index].notes)
                else:
                    camera.paint(painter)
    return pages.content()


@contextmanager
def _slide(replay: Replay, lesson: Lesson, index: int, job: ExportOptions) -> Iterator[Camera]:
    need_qt()
    widget = SlideWidget(slide_theme(THEMES[job.theme].for_figure(), QSize(*job.size)))
    widget.resize(*job.size)
    # Nobody can move a slider on paper.
    plain = lesson.splicing(index, index + 1, replace(lesson.slides[index], controls=()))
    widget.show_slide(plain, lesson.end_of(index))
    replay.limit_curves(lesson.slides[index].furthest_shown(lesson.end_of(index).beat))
    with camera_on(widget, job.size, replay, replay.scene) as camera:
        yield camera


def _with_notes(painter: QPainter, camera: Camera, notes: str) -> None:
    width = paper.A4[0] - 2 * _MARGIN
    scale = min(width / camera.sheet.width(), paper.A4[1] / 2 / camera.sheet.height())
    box = QRectF(_MARGIN, _MARGIN, camera.sheet.width() * scale, camera.sheet.height() * scale)
    painter.save()
    painter.translate(box.topLeft())
    painter.scale(scale, scale)
    camera.paint(painter)
    painter.restore()
    painter.setPen(LIGHT.pen(LIGHT.border))
    painter.drawRect(box)
    top = round(box.bottom()) + 44
    words = Words(LIGHT.for_figure(), "Notes", 1.4)
    words.resize(width, paper.A4[1] - _MARGIN - top)
    words.show_text(notes)
    words.show_frame(camera.replay.frame())
    painter.setPen(QColor(LIGHT.border))
    for line in range(top + (words.height_of(notes, width) if notes else 0) + 56, paper.A4[1] - _MARGIN, 44):
        painter.drawLine(_MARGIN, line, _MARGIN + width, line)  # for the reader's own
    painter.translate(_MARGIN, top)
    paint_widget(painter, words)
