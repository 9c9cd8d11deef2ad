"""Data points: a colour and a shape for each class. Training points are solid, test points hollow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from nnviz.messages.arrays import Array, Floats
from nnviz.views.plotting.strokes import blank, draw_sprites, smooth_painter
from nnviz.views.theme import Theme
from nnviz.views.widgets.legend import Entry

# Each with the size that gives it about a circle's weight.
_SHAPES = (
    ("o", 1), ("s", 0.88), ("t1", 1.1), ("d", 1.3), ("star", 1.45), ("t", 1.1), ("p", 1.15), ("t2", 1.1), ("h", 1.1),
    ("t3", 1.1),
)  # fmt: skip


class Marker(NamedTuple):
    shape: int
    fill: QColor
    outline: QColor
    is_hollow: bool = False


def class_markers(theme: Theme, colours: Sequence[str], is_test: bool = False) -> list[Marker]:
    surface = QColor(theme.surface)
    return [
        Marker(shape, surface, QColor(colour), True) if is_test else Marker(shape, QColor(colour), surface)
        for shape, colour in enumerate(colours)
    ]


def value_marker(theme: Theme, fill: QColor, is_test: bool = False) -> Marker:
    """Its fill is the value, so a test point differs in shape."""
    return Marker(3 if is_test else 0, fill, QColor(theme.muted))


def draw_marker(painter: QPainter, centre: QPointF, size: float, marker: Marker) -> None:
    name, weight = _SHAPES[marker.shape % len(_SHAPES)]
    side = size * weight * (0.82 if marker.is_hollow else 1)
    painter.setPen(QPen(marker.outline, size * (0.17 if marker.is_hollow else 0.1)))
    painter.setBrush(marker.fill)
    painter.drawPath(QTransform(side, 0, 0, side, centre.x(), centre.y()).map(Symbols[name]))


def draw_points(
    painter: QPainter, theme: Theme, centres: Floats, kinds: Array, markers: Sequence[Marker], size: float
) -> None:
    """Each point's kind picks its marker."""
    if theme.is_figure:
        painter.save()
        for (x, y), kind in zip(centres.tolist(), kinds.tolist(), strict=True):
            draw_marker(painter, QPointF(x, y), size, markers[int(kind)])
        painter.restore()
        return
    ratio, cell = painter.device().devicePixelRatioF(), 2 * int(size) + 4
    sheet = blank(theme, QSizeF(cell * len(markers), cell), ratio)
    with smooth_painter(sheet) as sheet_painter:
        for kind, marker in enumerate(markers):
            draw_marker(sheet_painter, QPointF((kind + 0.5) * cell, cell / 2), size, marker)
    sheet.setDevicePixelRatio(1)
    draw_sprites(
        painter, theme, sheet, np.rint(centres), (kinds * cell * ratio, 0, cell * ratio, cell * ratio), 1 / ratio
    )


def marker_entry(theme: Theme, text: str, marker: Marker) -> Entry:
    def swatch(painter: QPainter, box: QRectF) -> None:
        draw_marker(painter, box.center(), theme.scale * 11, marker)

    return Entry(text, swatch, marker, swatch_width=13)
