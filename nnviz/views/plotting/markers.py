"""Data points: a colour and a shape for each class. Training points are solid, test points hollow."""

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QTransform

from nnviz.messages.arrays import Array, Floats
from nnviz.views.plotting.strokes import blank, draw_sprites, smooth_painter
from nnviz.views.theme import Theme
from nnviz.views.widgets.legend import Entry

# Each with the size that gives it about a circle's weight.
_SHAPES = (
    ("o", 1), ("s", 0.88), ("t1", 1.1), ("d", 1.3), ("star", 1.45), ("t", 1.1), ("p", 1.15), ("t2", 1.1), ("h", 1.1),
    ("t3", 1.1),
)  # fmt: skip


def draw_marker(
    painter: QPainter, theme: Theme, centre: QPointF, size: float, shape: int, colour: QColor, is_test: bool
) -> None:
    name, weight = _SHAPES[shape % len(_SHAPES)]
    size *= weight * (0.82 if is_test else 1)
    path = QTransform(size, 0, 0, size, centre.x(), centre.y()).map(Symbols[name])
    is_pale = abs(colour.lightness() - QColor(theme.surface).lightness()) < 70
    outline = theme.muted if is_pale else colour if is_test else theme.surface
    painter.setPen(theme.pen(outline, size / theme.scale * (0.2 if is_test else 0.1)))
    painter.setBrush(QColor(theme.surface) if is_test and not is_pale else colour)
    painter.drawPath(path)


def draw_points(
    painter: QPainter,
    theme: Theme,
    centres: Floats,
    kinds: Array,
    styles: list[tuple[int, QColor]],
    size: float,
    is_test: bool = False,
) -> None:
    """Each point's kind picks its shape and colour from `styles`."""
    ratio, cell = painter.device().devicePixelRatioF(), 2 * int(size) + 4
    sheet = blank(QSizeF(cell * len(styles), cell), ratio)
    with smooth_painter(sheet) as sheet_painter:
        for kind, (shape, colour) in enumerate(styles):
            draw_marker(
                sheet_painter, theme, QPointF((kind + 0.5) * cell, cell / 2), size, shape, colour, is_test
            )
    sheet.setDevicePixelRatio(1)
    draw_sprites(
        painter, sheet, np.rint(centres), (kinds * cell * ratio, 0, cell * ratio, cell * ratio), 1 / ratio
    )


def class_styles(theme: Theme, classes: int) -> list[tuple[int, QColor]]:
    return [(kind, QColor(colour)) for kind, colour in enumerate(theme.classes[:classes])]


def marker_entry(theme: Theme, text: str, shape: int, colour: QColor, is_test: bool = False) -> Entry:
    def swatch(painter: QPainter, box: QRectF) -> None:
        draw_marker(painter, theme, box.center(), theme.scale * 10, shape, colour, is_test)

    return Entry(text, swatch, (shape, colour.rgb(), is_test), swatch_width=13)
