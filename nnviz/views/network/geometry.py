"""Where the network's parts are on the canvas, and what is under the pointer."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QFontMetrics

from nnviz.messages.description import Description
from nnviz.spec.address import Address, Neuron
from nnviz.views.network.columns import CentredColumns, units_that_fit
from nnviz.views.theme import Theme

_HEADER = 42
_FOOTER = 18
_SMALLEST_PITCH = 26


class Resize(NamedTuple):
    """The button that adds a unit to a hidden layer, or takes one off."""

    layer: int
    by: int


@dataclass(frozen=True)
class Remove:
    """The badge on a hidden unit that takes it out."""

    neuron: Neuron


Target = Address | Neuron | Resize | Remove


def most_units(theme: Theme, height: int) -> int:
    return units_that_fit(height - theme.px(_HEADER + _FOOTER), theme.px(_SMALLEST_PITCH))


class Geometry(CentredColumns):
    columns: tuple[range, ...]
    xs: list[int]

    def __init__(self, theme: Theme, size: QSize, description: Description, columns: tuple[range, ...]) -> None:
        super().__init__(theme, size, description, columns)
        advance = QFontMetrics(theme.font()).horizontalAdvance
        self.margins = [
            min(max(map(advance, names)) + theme.px(8), int(size.width() * share))
            for names, share in ((self.input_names, 0.24), (self.output_names, 0.2))
        ]
        self.top = theme.px(_HEADER)
        width = size.width() - sum(self.margins)
        height = size.height() - self.top - (theme.px(_FOOTER) if any(self.is_elided) else 0)
        tallest = max(map(len, columns))
        self.side = 2 * int(max(4, min(0.72 * height / tallest, 0.52 * width / len(columns), theme.px(76)) / 2))
        self.bar = max(3, round(self.side / 9))
        self.spacing = min((width - self.side) / (len(columns) - 1), theme.px(330))
        left = self.margins[0] + (width - self.spacing * (len(columns) - 1)) / 2
        xs = [round(left + column * self.spacing) for column in range(len(columns))]

        ys = []
        for units in columns:
            pitch = min(height / len(units), max(height / tallest, 1.9 * self.side), 2.4 * self.side)
            offsets = pitch * (np.arange(len(units)) - (len(units) - 1) / 2)
            ys.append((self.top + (height - self.bar) / 2 + offsets).round())
        self._place_units(xs, ys, reach=self.side / 2)
        self.first_biased = len(columns[0])  # inputs have no bias

    def tile(self, neuron: Neuron) -> QRectF:
        centre = self.centre(neuron)
        return QRectF(centre.x() - self.side / 2, centre.y() - self.side / 2, self.side, self.side)

    def bias(self, neuron: Neuron) -> QRectF:
        tile = self.tile(neuron)
        return QRectF(tile.left(), tile.bottom() + 2, self.side, self.bar)

    def button(self, resize: Resize) -> QRectF:
        side = max(8, min(self.theme.px(19), self.spacing / 2 - 3))
        left = self.xs[resize.layer + 1] + (1 if resize.by > 0 else -1 - side)
        return QRectF(left, self.theme.px(19), side, side)

    def buttons(self) -> list[Resize]:
        return [Resize(layer, by) for layer in range(len(self.columns) - 2) for by in (-1, 1)]

    def badge(self, neuron: Neuron) -> QRectF:
        radius = max(4, min(self.theme.px(8), self.side / 3.5))
        return QRectF(self.tile(neuron).topRight(), QSize(0, 0)).adjusted(-radius, -radius, radius, radius)

    def is_hidden(self, neuron: Neuron) -> bool:
        return 0 <= neuron.layer < len(self.columns) - 2

    def shows(self, target: Target | None) -> bool:
        match target:
            case Address(is_dense=False):
                return False
            case Address(input=None, neuron=neuron) | (Neuron() as neuron) | Remove(neuron):
                return neuron in self.neurons
            case Address():
                return target in self.addresses
            case Resize(layer, _):
                return layer < len(self.columns) - 2
        return False

    def target_at(self, point: QPointF) -> Target | None:
        if point.y() < self.top - self.theme.px(3):
            return next((button for button in self.buttons() if self.button(button).contains(point)), None)
        neuron = self.nearest_neuron(point - QPointF(0, self.bar / 2))
        if self.is_hidden(neuron) and self.badge(neuron).contains(point):
            return Remove(neuron)
        if neuron.layer >= 0 and self.bias(neuron).adjusted(0, -3, 0, 4).contains(point):
            return Address.in_layer(*neuron)
        if self.tile(neuron).contains(point):
            return neuron
        return self._weight_at(point, self.edges)
