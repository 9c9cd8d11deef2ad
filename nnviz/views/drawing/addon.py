"""Adds, sprays, drags and erases points on the boundary's plane."""

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter

from nnviz.messages.description import Rect
from nnviz.messages.drawing import plane_of
from nnviz.messages.frames import Frame
from nnviz.messages.requests import PointsRequest
from nnviz.messages.results import Points
from nnviz.spec.ids import new_id
from nnviz.spec.scene import Scene
from nnviz.spec.strokes import Stroke
from nnviz.views.boundary.overlay import BoundaryOverlay
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.drawing.places import place_at, point_near
from nnviz.views.drawing.stroke_log import StrokeLog
from nnviz.views.drawing.tools import Brush, Tools
from nnviz.views.intents import Set
from nnviz.views.plotting.plot import Mapping
from nnviz.views.plotting.scales import Scale

_RADIUS = 20
_SENDING_MS = 16
_LONGEST_STROKE = 8  # places; a longer drag goes on in a new stroke
_TICKS_A_PUFF = 11  # a spray that is held still goes on


class Drawing(BoundaryOverlay):
    part = "real_data"

    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        self.tools, self.brush = Tools(view.theme), Brush(view.theme)
        for control in (self.brush, self.tools):
            view.controls.addWidget(control)
            control.hide()
        self.tools.chosen.connect(self._choose_tool)
        self.brush.chosen.connect(lambda brush: self.choose(brush=brush))
        self._points = view.subscribe(self._show_points)
        self._log = StrokeLog()
        self._frame: Frame | None = None
        self._plane: tuple[str, ...] | None = None
        self._pointer: QPointF | None = None
        self._last = QPointF()  # where the stroke last grew
        self._stroke: Stroke | None = None
        self._held: Rect | None = None
        self._gesture = new_id()
        self._quiet_ticks: int | None = None  # since the stroke last changed; None if it has yet to be sent
        self._sending = QTimer(self, interval=_SENDING_MS)
        self._sending.timeout.connect(self._tick)
        view.plot.viewport().installEventFilter(self)

    @property
    def _tool(self) -> str:
        return self.view.scene.real_data.tool

    def show_scene(self, scene: Scene) -> None:
        self._points.ask(PointsRequest(scene.boundary.inputs))
        self.tools.show_value(self._tool)
        self.tools.setVisible(self._plane is not None)
        if points := self._points.result:
            has_brush = bool(self._plane and (points.data.classes or len(points.axes) == 2))
            self.brush.setVisible(has_brush and self._tool in ("add", "spray"))
            self.brush.show_brushes(points.data, scene.real_data.brush)

    def show_frame(self, frame: Frame) -> None:
        last, self._frame = self._frame, frame
        if last is None or last.settings.data is not frame.settings.data:
            self._log.see(frame.settings.data)

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        if self._pointer is not None and self._plane and self._tool in ("spray", "erase"):
            painter.setPen(self.theme.pen(self.theme.ink, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self._pointer, *[self.theme.px(_RADIUS)] * 2)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Leave and self._pointer is not None and self._stroke is None:
            self._pointer = None
            self.redraw()
        if not isinstance(event, QMouseEvent) or not (self._plane or self._stroke):
            return False
        plot, is_left = self.plot, event.button() == Qt.MouseButton.LeftButton
        self._pointer = pointer = event.position() - QPointF(plot.in_widget(QPointF()))
        if self._tool != "move":
            self.redraw()
        if self._stroke:
            if kind == QEvent.Type.MouseButtonRelease and is_left:
                self._end()
            elif kind == QEvent.Type.MouseMove:
                self._extend(pointer)
            return True
        is_inside = QRectF(QPointF(), plot.mapping().size).contains(pointer)
        grip = point_near(self.view, pointer) if self._tool == "move" else None
        is_ours = is_inside and (grip is not None or self._tool != "move")
        cursor = Qt.CursorShape.OpenHandCursor if grip else Qt.CursorShape.CrossCursor
        plot.viewport().setCursor(cursor if is_ours else Qt.CursorShape.ArrowCursor)
        is_press = kind == QEvent.Type.MouseButtonPress or (kind == QEvent.Type.MouseButtonDblClick and not grip)
        if is_ours and is_left and is_press:
            self._begin(pointer, grip)
            return True
        return is_ours and not grip and kind == QEvent.Type.MouseMove and not event.buttons()

    def _choose_tool(self, tool: str) -> None:
        gesture = new_id()
        self.choose(gesture, tool=tool)
        if tool != "move":  # or the plane would shift under the pointer to fit each new point
            self.view.keep_zoom(gesture)

    def _show_points(self, points: Points) -> None:
        """Where the plot shows only a sample, a new point might not appear in it."""
        is_whole = len(points.train_x) == points.data.train_rows or bool(
            self._frame and self._frame.settings.data.strokes
        )
        self._plane = plane_of(points.data) if is_whole else None
        self.show_scene(self.view.scene)
        if (rect := self._held) and rect != self.plot.visible_rect():
            self.plot.show_scales(Scale(rect.left, rect.right), Scale(rect.bottom, rect.top))

    def _place(self, pixel: QPointF) -> tuple[float, float]:
        return place_at(self.plot.mapping(), pixel)

    def _begin(self, pointer: QPointF, grip: tuple[float, float] | None) -> None:
        if self._frame is None or self._plane is None:
            return
        self._log.begin(self._frame.settings.data, self._plane)
        mapping, radius = self.plot.mapping(), self.theme.px(_RADIUS)
        spans = ((mapping.x.high - mapping.x.low) / mapping.width, (mapping.y.high - mapping.y.low) / mapping.height)
        width, height = (float(f"{radius * span:.3g}") for span in spans)
        places = (grip, grip) if grip else (self._place(pointer),)
        self._stroke = Stroke(self._tool, places, self.brush.value, width, height)
        self._gesture, self._last, self._held = new_id(), pointer, self.plot.visible_rect()
        self._quiet_ticks = 0 if grip else None
        self.view.callout.hide()
        self._sending.start()

    def _extend(self, pointer: QPointF) -> None:
        assert self._stroke
        stroke, spacing = self._stroke, self.theme.px(_RADIUS) * (0.5 if self._stroke.tool == "erase" else 0.9)
        if stroke.tool in ("move", "add"):
            self._stroke = stroke._replace(places=(*stroke.places[:-1], self._place(pointer)))
            self._quiet_ticks = None
            return
        while (path := QLineF(self._last, pointer)).length() >= spacing:
            self._grow(path.pointAt(spacing / path.length()))

    def _grow(self, pixel: QPointF) -> None:
        assert self._stroke
        if len(places := self._stroke.places) == _LONGEST_STROKE:
            self._log.finish(self._stroke)
            places = ()
        self._stroke = self._stroke._replace(places=(*places, self._place(pixel)))
        self._last, self._quiet_ticks = pixel, None

    def _tick(self) -> None:
        if self._quiet_ticks is None:
            self._send(self._stroke)
            return
        self._quiet_ticks += 1
        if self._quiet_ticks >= _TICKS_A_PUFF and self._tool == "spray" and self._pointer is not None:
            self._grow(self._pointer)

    def _end(self) -> None:
        assert self._stroke
        stroke, self._stroke, self._held = self._stroke, None, None
        self._sending.stop()
        if stroke.tool != "move" or stroke.places[0] != stroke.places[1]:
            self._log.finish(stroke)
            self._send(None)

    def _send(self, stroke: Stroke | None) -> None:
        self._quiet_ticks = 0
        if self._frame and self._plane:
            values = self._log.change(self._frame.settings.data, self._plane, stroke, self._frame.playing)
            self.view.intended.emit(Set(values, self._gesture))
