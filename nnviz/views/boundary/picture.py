"""Paints the data, and what the network makes of the plane round it."""

from collections.abc import Callable

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPixmap

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import DataSummary, Rect
from nnviz.messages.results import DecisionMap, Points
from nnviz.views.colouring import as_image, prediction_pixels, signed_pixels, signed_target
from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.markers import Marker, class_markers, draw_points, value_marker
from nnviz.views.plotting.plot import Mapping, Plot
from nnviz.views.plotting.scales import Scale
from nnviz.views.plotting.strokes import blank, draw_segments, joined, smooth_painter
from nnviz.views.theme import Theme

_SHADES = 33
_SPECK = 4
_CROWD = 2_000
_ZOOM_REACH = 1000

Draw = Callable[[QPainter, Mapping], None]


def map_strength(data: DataSummary) -> float:
    """A class's region is paler than its points. A regression's points vanish where the fit is right."""
    return 0.42 if data.classes else 0.85


def shades(theme: Theme, strength: float, count: int) -> list[QColor]:
    return [QColor(int(rgb)) for rgb in signed_pixels(theme, np.linspace(-1, 1, count), strength)]


def curve_colour(theme: Theme, data: DataSummary, output: int, outputs: int) -> str:
    return theme.ink if outputs == 1 or not data.classes else theme.classes[output]


def curve_marker(theme: Theme, is_test: bool) -> Marker:
    return class_markers(theme, [theme.test if is_test else theme.positive], is_test)[0]


class BoundaryPlot(Plot):
    fit_wanted = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Decision boundary")
        self.box.setMouseEnabled(True, True)
        self.points: Points | None = None
        self._map: DecisionMap | None = None
        self._overlays: list[tuple[Draw, Draw]] = []
        self.line_width = 1.7
        self._background: DecisionMap | None = None
        self._image = QImage()
        self._target, self._with_test = 0, True
        self._scatter = QPixmap()
        self._scattered: object = None

    def add_overlay(self, under_lines: Draw, over_lines: Draw) -> None:
        self._overlays.append((under_lines, over_lines))

    def show_points(self, points: Points, target: int, with_test: bool) -> None:
        self.points, self._target, self._with_test = points, target, with_test
        if self._map:
            self.show_map(self._map)
        self.redraw()

    def show_map(self, decision: DecisionMap) -> None:
        self._map = decision
        if self._background is None:
            self._colour()
        self.redraw()

    def clear_map(self) -> None:
        self._map = None
        self.redraw()

    def show_background(self, background: DecisionMap | None) -> None:
        """Another map to colour the plane by, under the network's own lines."""
        self._background = background
        self._colour()
        self.redraw()

    def _colour(self) -> None:
        background, self._image = self._background or self._map, QImage()
        if background and (len(background.axes) == 2 or background.data.classes):
            pixels = prediction_pixels(
                self.theme, background.data, background.outputs, self._target, map_strength(background.data)
            )
            self._image = as_image(pixels)

    def show_rect(self, rect: Rect, home: Rect, same_unit: bool) -> None:
        span = np.array([home.right - home.left, home.top - home.bottom])
        (narrowest, lowest), (widest, highest) = span / _ZOOM_REACH, span * _ZOOM_REACH
        self.box.setLimits(minXRange=narrowest, maxXRange=widest, minYRange=lowest, maxYRange=highest)
        self.box.setAspectLocked(same_unit)
        self.show_scales(Scale(rect.left, rect.right), Scale(rect.bottom, rect.top))

    def visible_rect(self) -> Rect:
        (left, right), (bottom, top) = self.box.viewRange()
        return Rect(float(left), float(right), float(bottom), float(top))

    def heights(self, x: Floats, y: Array) -> Floats:
        """Where rows stand on the vertical axis. `x` has the inputs on the axes; with only one, the target is up."""
        assert self.points is not None
        if x.shape[1] == 2:
            return x[:, 1]
        classes = self.points.data.classes
        return y / (len(classes) - 1) if classes else self._shown_target(y)

    def pixels_of(self, x: Floats, y: Array, mapping: Mapping) -> Floats:
        """[row, (across, down)]: where rows are drawn."""
        return np.column_stack([mapping.across(x[:, 0]), mapping.down(self.heights(x, y))])

    def _shown_target(self, y: Array) -> Floats:
        return y[:, min(self._target, y.shape[1] - 1)]

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit_wanted.emit()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        points, decision = self.points, self._map
        if points is None:
            return
        # A map of other inputs may linger for a frame.
        is_current = decision is not None and decision.axes == points.axes and decision.data.name == points.data.name
        if decision and is_current and not self._image.isNull():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawImage(self._image_box(self._background or decision, mapping), self._image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if (key := (points, mapping, self._target, self._with_test)) != self._scattered:
            self._scatter, self._scattered = self._paint_points(points, mapping), key
        draw_layer(painter, self._scatter)
        for under_lines, _ in self._overlays:
            under_lines(painter, mapping)
        if decision and is_current:
            self.draw_lines(painter, decision, mapping)
        for _, over_lines in self._overlays:
            over_lines(painter, mapping)

    def _image_box(self, decision: DecisionMap, mapping: Mapping) -> QRectF:
        rect, (rows, columns) = decision.rect, decision.outputs.shape[:2]
        left, right = mapping.across(np.array([rect.left, rect.right]))
        top, bottom = mapping.down(np.array([rect.top, rect.bottom])) if rows > 1 else (0, mapping.height)
        half_cell = QPointF((right - left) / (columns - 1) / 2, (bottom - top) / max(1, rows - 1) / 2)
        return QRectF(QPointF(left, top) - half_cell, QPointF(right, bottom) + half_cell)

    def draw_lines(
        self, painter: QPainter, decision: DecisionMap, mapping: Mapping, colour: QColor | None = None
    ) -> None:
        theme, data = self.theme, decision.data
        if len(decision.axes) == 2:
            pen = (
                theme.pen(colour or theme.ink, self.line_width)
                if data.classes
                else theme.pen(colour or theme.muted, 0.8)
            )
            draw_segments(painter, pen, mapping.segments(decision.lines))
            return
        outputs = decision.outputs[0]
        x = mapping.across(np.linspace(decision.rect.left, decision.rect.right, len(outputs)))
        for output in range(outputs.shape[1]) if data.classes else [min(self._target, outputs.shape[1] - 1)]:
            pen = theme.pen(colour or curve_colour(theme, data, output, outputs.shape[1]), 2.6)
            draw_segments(painter, pen, joined(x, mapping.down(outputs[:, output])))

    def _paint_points(self, points: Points, mapping: Mapping) -> QPixmap:
        pixmap = blank(self.theme, mapping.size, mapping.ratio)
        count = len(points.train_x) + len(points.test_x)
        size = float(np.clip(0.42 * np.sqrt(mapping.width * mapping.height / count), _SPECK, 12 * self.theme.scale))
        parts = [(points.test_x, points.test_y, True)] * self._with_test + [(points.train_x, points.train_y, False)]
        with smooth_painter(pixmap) as painter:
            for x, y, is_test in parts:
                kinds, markers = self._styled(points.data, x, y, is_test)
                centres = self.pixels_of(x, y, mapping)
                inside = ((centres > -size) & (centres < [mapping.width + size, mapping.height + size])).all(axis=1)
                if size > _SPECK or len(points.train_x) < _CROWD or not points.data.classes:
                    draw_points(painter, self.theme, centres[inside], kinds[inside], markers, size)
                else:
                    self._draw_specks(painter, centres[inside], kinds[inside], markers)
            painter.setPen(self.theme.pen(self.theme.border))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(0.5, 0.5, mapping.width - 1, mapping.height - 1))
        return pixmap

    def _draw_specks(self, painter: QPainter, centres: Floats, kinds: Array, markers: list[Marker]) -> None:
        """In a crowd no shape could be made out, and plain dots paint several times as fast."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        side, specks = self.theme.px(2.4), PrimitiveArray(QRectF, 4)
        for kind, marker in enumerate(markers):
            corners = np.rint(centres[kinds == kind] - side / 2)
            if len(corners):
                specks.resize(len(corners))
                specks.ndarray()[:, :2], specks.ndarray()[:, 2:] = corners, side
                painter.setBrush(self.theme.tint(marker.outline, 0.6) if marker.is_hollow else marker.fill)
                painter.drawRects(*specks.drawargs())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _styled(self, data: DataSummary, x: Floats, y: Array, is_test: bool) -> tuple[Array, list[Marker]]:
        """Each point's kind, and the kinds' markers."""
        if data.classes:
            return y, class_markers(self.theme, self.theme.classes[: len(data.classes)], is_test)
        if x.shape[1] == 1:
            return np.zeros(len(x), int), [curve_marker(self.theme, is_test)]
        kinds = np.rint((signed_target(data, self._shown_target(y)) + 1) / 2 * (_SHADES - 1)).astype(int)
        return kinds, [value_marker(self.theme, shade, is_test) for shade in shades(self.theme, 1, _SHADES)]
