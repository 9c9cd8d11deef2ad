"""Where the parts of the digit network are on its canvas."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize

from nnviz.messages.arrays import Floats
from nnviz.messages.parameters import DenseShape
from nnviz.spec.address import Neuron
from nnviz.views.theme import Theme

MOST_UNITS = 36  # of a layer, at one time


class DigitGeometry:
    """From the left: the digit, the first layer's weight images, a column of dots for each hidden layer, and bars."""

    def __init__(self, theme: Theme, size: QSize, shape: DenseShape, first_units: range) -> None:
        self._theme, self.size, self.shape, self.first_units = theme, size, shape, first_units
        self.top, width = theme.px(24), size.width()
        self.height = size.height() - self.top - theme.px(2)
        side = min(0.14 * width, 0.7 * self.height)
        self.picture = QRectF(0, self.top + (self.height - side) / 2, side, side)
        self.units = [first_units, *(range(min(units, MOST_UNITS)) for units in shape.widths[2:])]

        bars = min(0.22 * width, theme.px(230))
        self.bars = QRectF(width - bars, self.top, bars, self.height)
        wiring = min(0.3, 0.1 + 0.06 * (shape.layers - 1)) * width if shape.layers > 1 else theme.px(30)
        left = side + 0.035 * width
        room = self.bars.left() - wiring - left - theme.px(16)
        count = len(first_units)
        self.across = max(range(1, count + 1), key=lambda n: min(room / n, self.height / -(-count // n) / 1.08))
        down = -(-count // self.across)
        self.pitch = max(6, int(min(room / self.across, self.height / down / 1.08)))
        self.side = self.pitch - max(2, self.pitch // 14)
        self.line = int(1.08 * self.pitch)
        mosaic_top = self.top + (self.height - down * self.line) // 2
        self.mosaic = QRectF(int(left), mosaic_top, self.across * self.pitch, down * self.line)

        xs = np.linspace(self.mosaic.right() + theme.px(16), self.bars.left() + theme.px(2), shape.layers)
        self.xs = xs if shape.layers > 1 else np.array([self.bars.left() + theme.px(2)])
        self.ys: list[Floats] = [self.top + (np.arange(len(u)) + 0.5) * self.height / len(u) for u in self.units]
        self.dot = min(theme.px(16), 0.85 * self.height / max(map(len, self.units)))

    def tile(self, place: int) -> QRectF:
        row, column = divmod(place, self.across)
        return QRectF(
            self.mosaic.left() + column * self.pitch, self.mosaic.top() + row * self.line, self.side, self.side
        )

    def track(self, output: int) -> QRectF:
        """An output's bar at full length, between its name and its value."""
        height, left = 0.7 * self.height / len(self.ys[-1]), self.bars.left() + self._theme.px(24)
        return QRectF(left, self.ys[-1][output] - height / 2, self.bars.right() - self._theme.px(42) - left, height)

    def neuron_at(self, point: QPointF) -> Neuron | None:
        for place, unit in enumerate(self.first_units):
            if self.tile(place).contains(point):
                return Neuron(0, unit)
        for layer, (x, ys, units) in enumerate(zip(self.xs, self.ys, self.units, strict=True)):
            is_output = layer == self.shape.layers - 1
            if point.y() > self.top and (abs(point.x() - x) <= self.dot or (is_output and point.x() > x)):
                return Neuron(layer, units[int(np.abs(ys - point.y()).argmin())])
        return None
