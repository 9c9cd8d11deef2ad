"""A stretch of training, a race or one update in slow motion. Each frame is drawn from the run at its own step."""

import gc
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from nnviz.analysis.catalogue import answer
from nnviz.export.camera import Backdrop, Camera, camera_on, framed, need_qt, theme_for
from nnviz.export.encoders import Gif, Mp4
from nnviz.export.options import USUAL_STEPS, ExportOptions
from nnviz.export.replay import Replay
from nnviz.messages.arrays import Array
from nnviz.messages.backprop import SampleTraceRequest
from nnviz.messages.frames import Frame
from nnviz.messages.requests import VisibleUnits
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Layout
from nnviz.views.backprop.stages import REST_SECONDS, stage_seconds
from nnviz.views.theme import Theme

_USUAL_SECONDS = 10.0
_MOST_WAITING = 4  # frames that the encoder may be behind


class _Unpainted(QObject):
    """Qt would paint each frame a second time, for a screen that it is not on."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.UpdateRequest


class Counter(QWidget):
    """The step, and a bar for how much of the clip has gone."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setFixedHeight(theme.px(20))
        self._theme, self._text, self._share = theme, "", 0.0

    def show_frame(self, frame: Frame, share: float) -> None:
        epoch = f"   Epoch {frame.epoch:,}" if frame.description.has("data") else ""
        self._text, self._share = f"Step {frame.step:,}" + ("   Diverged" if frame.divergence else epoch), share

    def paintEvent(self, event: object) -> None:
        theme, left = self._theme, self._theme.px(220)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(1.05, bold=True))
            painter.setPen(QColor(theme.ink))
            painter.drawText(self.rect().adjusted(theme.px(12), 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._text)
            left = max(left, painter.fontMetrics().horizontalAdvance(self._text) + theme.px(24))
            length, thickness = self.width() - left - theme.px(12), theme.px(4)
            for colour, share in ((theme.border, 1.0), (theme.muted, self._share)):
                painter.fillRect(
                    QRectF(left, (self.height() - thickness) / 2, length * share, thickness), QColor(colour)
                )


def steps_of(start: int, end: int, frames: int, log_time: bool) -> list[int]:
    """The first frame is at the start, and the last at the end."""
    shares, span = np.linspace(0, 1, frames), end - start
    return [start + round(gone) for gone in (np.expm1(shares * np.log1p(span)) if log_time else shares * span)]


def clip(replay: Replay, job: ExportOptions) -> bytes:
    need_qt()
    encoder = (Gif if job.ending == ".gif" else Mp4)(job.size, job.rate)
    is_update, theme = job.kind == "update", theme_for(job)
    shots = _update if is_update else _training
    scene = framed(replay.scene, job, replay)
    if is_update and not replay.run_on_show.problem.description.has("dense layers"):
        raise Refusal("only a network has an update to show in slow motion.")
    if is_update and not job.view and not scene.layout.shows("backprop"):
        scene = scene.having(layout=Layout(rows=(("backprop",),)))
    sheet, counter = Backdrop(theme, bool(job.view)), Counter(theme)
    sheet.column.addWidget(counter)
    replay.scene = scene
    replay.limit_curves(0)  # a clip must not give away its ending
    waiting: deque[Future[None]] = deque()
    was_collecting = gc.isenabled()
    gc.disable()  # it could destroy a Qt object on the encoder's thread
    try:
        with camera_on(sheet, job.size, replay, scene) as camera, ThreadPoolExecutor(1, "nnviz encoding") as core:
            sheet.installEventFilter(_Unpainted(sheet))
            for frame, share in shots(camera, job):
                counter.show_frame(frame, share)
                waiting.append(core.submit(encoder.add, _pixels(sheet)))
                if len(waiting) > _MOST_WAITING:
                    waiting.popleft().result()
                gc.collect(0)
                replay.tell("Drawing frames", share)
            for encoded in waiting:
                encoded.result()
    finally:
        if was_collecting:
            gc.enable()
    return encoder.finish()


def _training(camera: Camera, job: ExportOptions) -> Iterator[tuple[Frame, float]]:
    replay = camera.replay
    end = job.steps or (replay.step if replay.step > job.start else job.start + USUAL_STEPS)
    steps = steps_of(job.start, end, job.frames(_USUAL_SECONDS), job.log_time)
    replay.seek(job.start, "Training")
    for number, step in enumerate(steps):
        replay.seek(step)
        yield camera.settle(number / job.rate), number / (len(steps) - 1)


def _update(camera: Camera, job: ExportOptions) -> Iterator[tuple[Frame, float]]:
    scene = camera.replay.scene
    request = SampleTraceRequest(scene.backprop.sample, VisibleUnits(1), scene.selection.dense_part, "indexed")
    trace = answer(request, camera.replay.run_on_show)
    moving = np.array([stage_seconds(trace, place) for place in range(len(trace.stages))])
    ends = np.cumsum(moving + REST_SECONDS)
    frames = job.frames(float(ends[-1]))
    for number in range(frames):
        share = number / (frames - 1)
        stage = min(int(ends.searchsorted(share * ends[-1], side="right")), len(ends) - 1)
        phase = 1 + (share * ends[-1] - ends[stage] + REST_SECONDS) / moving[stage]
        camera.sheet.show_scene(scene.having(backprop=scene.backprop.but(stage=stage, playing=False)))
        yield camera.settle(phase=min(1, float(phase))), share


def _pixels(sheet: QWidget) -> Array:
    pixels = np.empty((sheet.height(), sheet.width(), 4), np.uint8)
    image = QImage(pixels.data, sheet.width(), sheet.height(), QImage.Format.Format_RGB32)
    sheet.render(image, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    return pixels
