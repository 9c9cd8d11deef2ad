"""Where the parts of the digit network are on its canvas."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize

from nnviz.messages.description import Description
from nnviz.spec.address import Neuron
from nnviz.views.network.columns import CentredColumns
from nnviz.views.theme import Theme

MOST_UNITS = 36  # of a layer, at one time


class DigitGeometry(CentredColumns):
    """From the left: the digit, the first layer's weight images, a column of dots for each hidden layer, and bars.

    The digit stands for the inputs, so their column has no units.
    """

    columns: list[range]

    def __init__(self, theme: Theme, size: QSize, description: Description, first_units: range) -> None:
        shape, self.first_units = description.shape, first_units
        later_units = (range(min(units, MOST_UNITS)) for units in shape.widths[2:])
        super().__init__(theme, size, description, [range(0), first_units, *later_units])
        self.top, width = theme.px(24), size.width()
        self.height = size.height() - self.top - theme.px(2)
        side = min(0.14 * width, 0.7 * self.height)
        self.picture = QRectF(0, self.top + (self.height - side) / 2, side, side)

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

        first, last = self.mosaic.right() + theme.px(16), self.bars.left() + theme.px(2)
        xs = np.linspace(first, last, shape.layers).tolist() if shape.layers > 1 else [last]
        ys = [self.top + (np.arange(len(units)) + 0.5) * self.height / max(1, len(units)) for units in self.columns]
        self._place_units([self.picture.center().x(), *xs], ys)
        self.dot = min(theme.px(16), 0.85 * self.height / max(map(len, self.columns)))

    def is_output(self, neuron: Neuron) -> bool:
        return neuron.layer == self.description.shape.layers - 1

    def tile(self, place: int) -> QRectF:
        row, column = divmod(place, self.across)
        return QRectF(
            self.mosaic.left() + column * self.pitch, self.mosaic.top() + row * self.line, self.side, self.side
        )

    def track(self, output: int) -> QRectF:
        """An output's bar at full length, between its name and its value."""
        middles = self.centres_by_column[-1][:, 1]
        height, left = 0.7 * self.height / len(middles), self.bars.left() + self.theme.px(24)
        return QRectF(left, middles[output] - height / 2, self.bars.right() - self.theme.px(42) - left, height)

    def neuron_at(self, point: QPointF) -> Neuron | None:
        for place, unit in enumerate(self.first_units):
            if self.tile(place).contains(point):
                return Neuron(0, unit)
        neuron = self.nearest_neuron(point)
        aside = point.x() - self.centre(neuron).x()
        is_near = abs(aside) <= self.dot or (self.is_output(neuron) and aside > 0)
        return neuron if is_near and point.y() > self.top else None
