"""Marks the units that dropout silences: faded, outlined as in the backprop view, and crossed out."""

from collections.abc import Iterable

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPixmap

from nnviz.spec.address import Neuron
from nnviz.views.network.geometry import Geometry
from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.strokes import blank, smooth_painter
from nnviz.views.theme import Theme
from nnviz.views.widgets.legend import Entry

DROPPED = "Dropped for the next batch’s first sample"
_VEIL = 0.7


def _draw_mark(painter: QPainter, theme: Theme, box: QRectF) -> None:
    veil, side = QColor(theme.surface), box.width()
    veil.setAlphaF(_VEIL)
    pen = theme.pen(theme.warning, min(2, max(1, side / theme.px(14))))
    painter.setPen(pen)
    painter.setBrush(veil)
    inset, radius = pen.widthF() / 2, min(side / 7, theme.px(8))
    painter.drawRoundedRect(box.adjusted(inset, inset, -inset, -inset), radius, radius)
    cross = box.adjusted(0.3 * side, 0.3 * side, -0.3 * side, -0.3 * side)
    painter.drawLines([QLineF(cross.topLeft(), cross.bottomRight()), QLineF(cross.topRight(), cross.bottomLeft())])


def dropped_entry(theme: Theme) -> Entry:
    def swatch(painter: QPainter, box: QRectF) -> None:
        _draw_mark(painter, theme, QRectF(box.left(), box.center().y() - box.width() / 2, box.width(), box.width()))

    return Entry(DROPPED, swatch, swatch_width=14)


class DropoutMarks:
    """The mark is painted once, when it is first needed, and then copied."""

    def __init__(self, geometry: Geometry, ratio: float) -> None:
        self._geometry, self._ratio = geometry, ratio
        self._mark: QPixmap | None = None

    def draw(self, painter: QPainter, dropped: Iterable[Neuron]) -> None:
        theme = self._geometry.theme
        for neuron in dropped:
            tile = self._geometry.tile(neuron)
            if self._mark is None:
                self._mark = blank(theme, tile.size(), self._ratio)
                with smooth_painter(self._mark) as marker:
                    _draw_mark(marker, theme, tile.translated(-tile.topLeft()))
            draw_layer(painter, self._mark, round(tile.left()), round(tile.top()))
