"""Puts the window's own views on a sheet that is never shown, and waits until they have all that they ask for."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QPainter, QPicture, QRegion
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from nnviz.export.options import ExportOptions
from nnviz.export.replay import Replay
from nnviz.messages.commands import Watch
from nnviz.messages.frames import Frame
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Layout, Scene
from nnviz.stage.offscreen import discard, has_queued_work, show_offscreen
from nnviz.stage.registry import VIEWS
from nnviz.stage.slide import SlideWidget
from nnviz.stage.stage import Stage
from nnviz.views.backprop.tween import Tween
from nnviz.views.network.canvas import NetworkCanvas
from nnviz.views.stylesheet import apply_theme, stylesheet
from nnviz.views.theme import THEMES, Theme

_MOST_ROUNDS = 12  # of views asking for more, once they have seen their last results


def need_qt() -> None:
    """Offscreen, so that it needs no display and draws alike on every screen."""
    if QApplication.instance() is None:
        QApplication(["nnviz", "-platform", "offscreen"]).setStyle("Fusion")


def theme_for(job: ExportOptions) -> Theme:
    width, height = job.size
    room = (760, 500) if job.view else (1280, 720)
    suited = max(0.85, min(width / room[0], height / room[1]))
    return THEMES[job.theme].scaled(job.text_size or round(suited, 2))


def framed(scene: Scene, job: ExportOptions, replay: Replay) -> Scene:
    """The scene with only what was ordered on show."""
    description = replay.run_on_show.problem.description
    if job.view is None:
        return scene
    if not VIEWS[job.view].suits(description):
        suited = ", ".join(name for name, view in VIEWS.items() if view.suits(description))
        raise Refusal(f"view: {job.view} has nothing to show for this experiment. These do: {suited}.")
    return scene.having(layout=Layout(rows=((job.view,),)))


def paint_widget(painter: QPainter, widget: QWidget) -> None:
    """One widget at a time. Left to itself, Qt 6.12 misplaces an SVG's clipping, and leaves seams at odd scales."""
    picture = QPicture()
    with QPainter(picture) as recorder:
        QWidget.render(widget, recorder, QPoint(), QRegion(), QWidget.RenderFlag(0))
    painter.save()
    painter.setClipRect(widget.rect(), Qt.ClipOperation.IntersectClip)
    painter.drawPicture(0, 0, picture)
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            painter.translate(child.pos())
            paint_widget(painter, child)
            painter.translate(-child.pos())
    painter.restore()


@contextmanager
def _raising_faults() -> Iterator[None]:
    """Qt and the stage carry on after an error, but a file must not be written without one of its views."""
    errors: list[BaseException] = []
    hook, sys.excepthook = sys.excepthook, lambda kind, error, trace: errors.append(error)
    try:
        yield
    finally:
        sys.excepthook = hook
    if errors:
        raise errors[0]


class Backdrop(QWidget):
    """A stage with a margin. A view on its own has no card round it, so that it sits well on a slide."""

    def __init__(self, theme: Theme, is_bare: bool) -> None:
        super().__init__()
        self._theme = theme
        self.setObjectName("backdrop")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        background = f"#backdrop {{ background: {theme.surface if is_bare else theme.window}; }}"
        self.setStyleSheet(stylesheet(theme) + background + ("#card { border-color: transparent; }" if is_bare else ""))
        self.stage, self.column = Stage(theme), QVBoxLayout(self)
        self.column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        self.column.setContentsMargins(*[theme.px(3 if is_bare else 8)] * 4)
        self.column.addWidget(self.stage, 1)
        self.stage.show_buttons(())

    def show_scene(self, scene: Scene) -> None:
        self.stage.show_scene(scene)

    def show_frame(self, frame: Frame) -> None:
        shown = self.stage.shown
        self.stage.show_frame(frame)
        if self.stage.shown != shown:
            apply_theme(self, self._theme)


class Camera:
    def __init__(self, sheet: Backdrop | SlideWidget, replay: Replay) -> None:
        self.sheet, self.replay = sheet, replay
        self._watch: Watch | None = None
        sheet.stage.intended.connect(self._hear)

    @_raising_faults()
    def settle(self, seconds: float = 0.0, phase: float = 1.0) -> Frame:
        """`seconds` is the time on a clip's clock, and `phase` how far a slow motion is through its stage."""
        for _ in range(_MOST_ROUNDS):
            watch, frame = self._watch, self.replay.frame()
            self.sheet.show_frame(frame)
            self._pose(seconds, phase)
            QApplication.processEvents()
            while has_queued_work(self.sheet):
                QApplication.processEvents()
            if self._watch == watch:
                break
        return frame

    def paint(self, painter: QPainter) -> None:
        paint_widget(painter, self.sheet)

    def _pose(self, seconds: float, phase: float) -> None:
        for view in self.sheet.stage.shown:
            for canvas in view.findChildren(NetworkCanvas):
                canvas.has_buttons = False
                canvas.pulses.hold(seconds)
            for tween in view.findChildren(Tween):
                tween.stop()
                tween.phase = phase
                tween.ticked.emit()

    def _hear(self, intent: object) -> None:
        if isinstance(intent, Watch):
            self._watch = intent
            self.replay.watch(intent)


@contextmanager
def camera_on(sheet: Backdrop | SlideWidget, size: tuple[int, int], replay: Replay, scene: Scene) -> Iterator[Camera]:
    camera = Camera(sheet, replay)
    try:
        with _raising_faults():
            show_offscreen(sheet, QSize(*size))
            sheet.show_scene(scene.having(backprop=scene.backprop.but(playing=False)))
            camera.settle()
            yield camera
    finally:
        discard(sheet)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
