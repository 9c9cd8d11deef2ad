"""Each neuron's own map: its output over the plane, or its curve where there is one input."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPixmap

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.results import UnitMaps
from nnviz.views.colouring import as_image, class_pixels, signed_target
from nnviz.views.network.geometry import Geometry
from nnviz.views.plotting.layers import draw_layer, draw_layer_in
from nnviz.views.plotting.strokes import blank, draw_sprites, smooth_painter
from nnviz.views.theme import Theme

_STRENGTH = 0.92


def sheet_of(theme: Theme, maps: UnitMaps) -> QPixmap:
    """The maps in one column, the first at the bottom."""
    data, shape = maps.description.data, maps.description.shape
    values = maps.values
    # A bounded unit keeps the scale ±1. An unbounded one has its own, which a far corner may exceed.
    sizes = np.abs(values)
    reach = np.minimum(
        sizes.max(axis=(1, 2)), (2.5 if values.shape[1] > 1 else np.inf) * (sizes.mean(axis=(1, 2)) + 1e-9)
    )
    shares = values / np.maximum(1, reach)[:, None, None]
    outputs = [unit for layer, unit in maps.neurons if layer == shape.layers - 1]
    last = slice(len(values) - len(outputs), None)
    are_class_scores = bool(data.classes) and shape.widths[-1] > 1
    if not data.classes:
        shares[last] = signed_target(data, values[last])
    else:
        shares[last] = np.maximum(values[last], 0) if are_class_scores else 2 * values[last] - 1
    colours: Array = (shares > 0).astype(np.intp)
    if are_class_scores:
        colours[last] = np.array(outputs, np.intp)[:, None, None]
    depth = np.abs(shares) if values.shape[1] > 1 else _under_the_curve(shares)
    pixels = class_pixels(theme, colours, depth, _STRENGTH)
    return QPixmap.fromImage(as_image(pixels.reshape(-1, pixels.shape[2])))


def _under_the_curve(shares: Array) -> Array:
    """How much of each pixel lies between a curve and the axis."""
    side = shares.shape[2]
    heights = (np.arange(side)[:, None] - (side - 1) / 2) * np.sign(shares)
    covered: Array = (0.42 * side * np.minimum(np.abs(shares), 1) - heights + 0.5).clip(0, 1) * (heights > 0)
    return np.where(shares != 0, covered, 0)


def _frame(theme: Theme, side: int, ratio: float) -> QPixmap:
    """Rounds a square map's corners off, and outlines it."""
    pixmap = blank(theme, QSizeF(side, side), ratio)
    radius, corners = min(side / 7, theme.px(8)), QPainterPath()
    corners.addRect(QRectF(0, 0, side, side))
    corners.addRoundedRect(QRectF(0, 0, side, side), radius, radius)
    with smooth_painter(pixmap) as painter:
        painter.fillPath(corners, theme.tint(theme.surface, 0))
        painter.setPen(theme.pen(theme.tint(theme.muted, 0.8), 1 / theme.scale))
        painter.drawRoundedRect(QRectF(0.5, 0.5, side - 1, side - 1), radius, radius)
    return pixmap


def enlarged(theme: Theme, maps: UnitMaps, side: int, ratio: float) -> QPixmap:
    pixmap = blank(theme, QSizeF(side, side), ratio)
    with smooth_painter(pixmap) as painter:
        draw_layer_in(painter, sheet_of(theme, maps), QRectF(0, 0, side, side))
        draw_layer(painter, _frame(theme, side, ratio))
    return pixmap


class Tiles:
    def __init__(self, geometry: Geometry, ratio: float) -> None:
        self._geometry, self._ratio = geometry, ratio
        self._frame = _frame(geometry.theme, geometry.side, ratio)
        self._frame.setDevicePixelRatio(1)
        self._sheet: QPixmap | None = None
        self._finished: QPixmap | None = None  # the tiles at their full size, in one column

    def show_maps(self, maps: UnitMaps) -> None:
        if list(maps.neurons) == self._geometry.neurons:
            self._sheet, self._finished = sheet_of(self._geometry.theme, maps), None

    def draw(self, painter: QPainter) -> None:
        theme, centres, side = self._geometry.theme, self._geometry.centres, self._geometry.side
        if theme.is_figure or self._ratio % 1:  # where a copy would not fall on whole pixels
            self._paint(painter, centres)
            return
        tops = side * np.arange(len(centres))
        if self._finished is None:
            self._finished = blank(theme, QSizeF(side, side * len(centres)), self._ratio, theme.surface)
            with smooth_painter(self._finished) as finisher:
                self._paint(finisher, np.column_stack([0 * tops, tops]) + side / 2)
            self._finished.setDevicePixelRatio(1)
        source = (0, tops * self._ratio, side * self._ratio, side * self._ratio)
        draw_sprites(painter, theme, self._finished, centres, source, 1 / self._ratio)

    def _paint(self, painter: QPainter, centres: Floats) -> None:
        theme = self._geometry.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        if self._sheet:
            side = self._sheet.width()
            tops = side * np.arange(len(centres))[::-1]
            shown = self._geometry.side - 1.5 * theme.is_figure  # PDF readers round an image out past its frame
            draw_sprites(painter, theme, self._sheet, centres, (0, tops, side, side), shown / side)
        draw_sprites(
            painter, theme, self._frame, centres, (0, 0, self._frame.width(), self._frame.height()), 1 / self._ratio
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
