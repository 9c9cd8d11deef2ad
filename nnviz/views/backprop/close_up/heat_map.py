"""An array as a heat map, with one cell picked out."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from nnviz.messages.arrays import Floats
from nnviz.views.backprop.painting import plate
from nnviz.views.colouring import as_image, signed_pixels
from nnviz.views.theme import Theme


class HeatMap(NamedTuple):
    values: Floats  # [row, column]
    box: QRectF

    @classmethod
    def within(cls, values: Floats, room: QRectF, largest_cell: float) -> HeatMap:
        """Centred in its room."""
        rows, columns = values.shape
        box = QRectF(0, 0, min(room.width(), columns * largest_cell), min(room.height(), rows * largest_cell))
        box.moveCenter(room.center())
        return cls(values, box)

    def cell(self, row: int, column: int) -> QRectF:
        height, width = self.box.height() / self.values.shape[0], self.box.width() / self.values.shape[1]
        return QRectF(self.box.left() + column * width, self.box.top() + row * height, width, height)

    def cell_at(self, point: QPointF) -> tuple[int, int] | None:
        if not self.box.contains(point):
            return None
        offset, first, (rows, columns) = point - self.box.topLeft(), self.cell(0, 0), self.values.shape
        return min(rows - 1, int(offset.y() / first.height())), min(columns - 1, int(offset.x() / first.width()))

    def draw(self, painter: QPainter, theme: Theme, picked: tuple[int, int] | None = None) -> None:
        """Each array has its own scale, up to its largest size."""
        values = np.nan_to_num(self.values, posinf=0, neginf=0)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(self.box, as_image(signed_pixels(theme, values / (np.abs(values).max() or 1), 0.9)[::-1]))
        plate(painter, self.box, 0, None, theme.faint)
        if picked:
            cell = self.cell(*picked)
            plate(painter, QRectF(self.box.left(), cell.top(), self.box.width(), cell.height()), 0, None, theme.muted)
            plate(painter, cell.adjusted(-1, -1, 1, 1), 1, None, theme.ink, 2 * theme.scale)
