"""The animation's part on the data view: the sample lights up, and the boundary moves with the weights."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication

from nnviz.messages.backprop import BatchPoints, BatchPointsRequest, MovedMapRequest, SampleTrace, SampleTraceRequest
from nnviz.messages.backprop_stages import AnimationStage
from nnviz.messages.frames import Frame
from nnviz.messages.requests import MapRequest, VisibleUnits
from nnviz.messages.results import DecisionMap
from nnviz.spec.backprop import DataPoint
from nnviz.spec.scene import Scene
from nnviz.views.backprop.stages import STAGE_SECONDS
from nnviz.views.backprop.tween import Tween
from nnviz.views.boundary.overlay import BoundaryOverlay
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.plotting.plot import Mapping

_REACH = 14  # of a click


class Spotlight(BoundaryOverlay):
    part = "backprop"

    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        self.stage: AnimationStage | None = None
        self.tween = Tween(self)
        self.batch, self.trace = view.subscribe(self._show_batch), view.subscribe(self._show_trace)
        self.moved = view.subscribe(self._show_moved)
        self._pressed_at = QPoint()
        self.tween.ticked.connect(self._tick)
        view.range_changed.connect(self._ask_for_moved)

    def show_scene(self, scene: Scene) -> None:
        is_on, was_on = scene.layout.shows("backprop"), self.batch.request is not None
        self.batch.ask(BatchPointsRequest(scene.backprop.sample) if is_on else None)
        self.trace.ask(SampleTraceRequest(scene.backprop.sample, VisibleUnits(1)) if is_on else None)
        if was_on != is_on:
            # The latest filter hears first, and the tools for drawing keep a press on a point to themselves.
            self.plot.viewport().installEventFilter(self)
            self.redraw()
        self._follow()

    def show_frame(self, frame: Frame) -> None:
        own = self.view.map
        if self.moved.request and own.request and frame.get(own.request) is not own.result:
            self.moved.result = None  # the view is about to show its own map, so ours must be shown again

    def _show_trace(self, trace: SampleTrace) -> None:
        self._follow()

    def _show_batch(self, batch: BatchPoints) -> None:
        self.redraw()

    def _show_moved(self, decision: DecisionMap) -> None:
        self.plot.show_map(decision)

    def _follow(self) -> None:
        trace, options = self.trace.result, self.view.scene.backprop
        stage = trace.stage_at(options.stage) if trace else None
        if stage != self.stage:
            self.stage = stage
            self.tween.stop()
            if stage and stage.kind in ("sample", "update"):
                self.tween.start(0.8 * STAGE_SECONDS / options.speed)
            self.redraw()
        self._ask_for_moved()

    def _tick(self) -> None:
        self._ask_for_moved()
        if self.stage == AnimationStage("sample"):
            self.redraw()

    def _ask_for_moved(self) -> None:
        own = self.view.map
        if self.stage == AnimationStage("update") and isinstance(own.request, MapRequest):
            self.moved.ask(MovedMapRequest(own.request, self.tween.eased))
        elif self.moved.request:
            self.moved.ask(None)
            if own.result:
                self.plot.show_map(own.result)

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        batch, points, theme = self.batch.result, self.plot.points, self.theme
        if batch is None or points is None or batch.x.shape[1] != len(points.data.inputs):
            return
        if (batch.y.ndim == 1) != bool(points.data.classes):  # of other data, for one frame
            return
        if self.moved.request and (before := self.view.map.result) and before.axes == points.axes:
            self.plot.draw_lines(painter, before, mapping, QColor(theme.faint))
        *others, chosen = (QPointF(x, y) for x, y in self.plot.pixels_of(batch.x[:, points.axes], batch.y, mapping))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        is_pooling = self.stage == AnimationStage("batch")
        painter.setPen(theme.pen(theme.gradient, 2.2) if is_pooling else theme.pen(theme.muted, 1))
        for centre in others:
            painter.drawEllipse(centre, theme.px(6), theme.px(6))
        closing = 1 - self.tween.eased if self.stage == AnimationStage("sample") else 0
        radius = theme.scale * (10 + 45 * closing)
        for colour, width in ((QColor(theme.surface), 7), (QColor(theme.forward), 4)):
            painter.setPen(theme.pen(colour, width))
            painter.drawEllipse(chosen, radius, radius)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Only listens: a drag is for panning, or for moving a point."""
        if isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.LeftButton:
            at = event.position().toPoint()
            if event.type() != QEvent.Type.MouseButtonRelease:
                self._pressed_at = at
            elif (at - self._pressed_at).manhattanLength() < QApplication.startDragDistance():
                self._pick(at - self.plot.in_widget(QPointF()))
        return False

    def _pick(self, pointer: QPoint) -> None:
        points, scene = self.plot.points, self.view.scene
        if self.batch.request is None or points is None or scene.real_data.tool != "move":
            return
        parts = [(points.train_x, points.train_y)] + [(points.test_x, points.test_y)] * scene.boundary.test_points
        places = np.concatenate([self.plot.pixels_of(x, y, self.plot.mapping()) for x, y in parts])
        distances = np.hypot(places[:, 0] - pointer.x(), places[:, 1] - pointer.y())
        if distances.min() <= self.theme.px(_REACH):
            nearest, trained = int(distances.argmin()), len(points.train_x)
            point = DataPoint("train", nearest) if nearest < trained else DataPoint("test", nearest - trained)
            self.choose(sample=point)
