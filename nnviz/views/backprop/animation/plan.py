"""Where everything goes. Numbers get as much room as the network leaves them, and never overlap."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QFontMetricsF

from nnviz.messages.arrays import Floats
from nnviz.messages.description import Description
from nnviz.messages.images import DIGIT_SIDE, has_digits
from nnviz.spec.address import Address, Neuron
from nnviz.spec.backprop import NotationName
from nnviz.views.network.columns import UnitColumns, units_that_fit
from nnviz.views.theme import Theme

HEADER = 20
_FOOTER = 17
_SMALLEST_PITCH = 21
MOST_LABELLED_EDGES = 12  # in one layer


def most_units(theme: Theme, height: int) -> int:
    return units_that_fit(height - theme.px(HEADER + _FOOTER), theme.px(_SMALLEST_PITCH))


class Style(NamedTuple):
    size: float  # of the font
    halves: int  # 2: the sum and the activation side by side; 1: whichever is the later
    decimals: int  # 0: there is no room for numbers
    rows: int  # 3: values, gradients and the bias; 2: no bias; 1: a gradient replaces its value


class Plan(UnitColumns):
    """Columns count from the inputs. A layer's edges are in the order of its weight matrix."""

    def __init__(
        self,
        theme: Theme,
        size: QSize,
        description: Description,
        columns: tuple[tuple[int, ...], ...],
        decimals: int,
        notation: NotationName,
    ) -> None:
        super().__init__(theme, size, description, columns)
        self.has_image = has_digits(description.data)
        self.is_mazur = notation == "mazur"
        if self.is_mazur and description.data.shared_unit and description.data.chosen == ("x1", "x2"):
            self.input_names = ["i1", "i2"]
        if self.is_mazur and not description.data.classes and description.data.shared_unit:
            self.output_names = [f"o{unit + 1}" for unit in columns[-1]]
        self.top = theme.px(HEADER)
        self.height = size.height() - self.top - (theme.px(_FOOTER) if any(self.is_elided) else 0)
        self._pitch = self.height / max(map(len, columns[self.has_image :]))
        self._image_side = min(self.height / 2 - theme.px(26), size.width() / 5)
        self._adopt(next((style for style in self._styles(decimals) if self._fits(style)), Style(0.85, 1, 0, 1)))
        self._place()

    def _styles(self, most: int) -> list[Style]:
        """From the best to the barest."""
        large, small, digits = (1.6, 1.4, 1.25, 1.1, 1.0), (1.1, 1.0, 0.88), range(most, min(most, 3) - 1, -1)
        return [
            *(Style(size, 2, decimals, 3) for decimals, size in product(digits, large)),
            *(Style(size, 1, decimals, 3) for decimals, size in product(digits, large)),
            *(Style(size, h, d, rows) for rows, h, d, size in product((2, 1), (2, 1), digits, small)),
            *(Style(size, 1, min(most, 2), rows) for rows, size in product((2, 1), small)),
        ]

    def _adopt(self, style: Style) -> None:
        self.style, theme = style, self.theme
        self.font = theme.font(style.size)
        metrics = QFontMetricsF(self.font)
        advance, self.line = metrics.horizontalAdvance, round(metrics.height() + theme.scale)
        widest = max(advance("−0." + "0" * style.decimals), advance("−0e−0"))
        self.cell = round(widest + theme.px(6)) if style.decimals else min(self.line, self.size.width() // 40)
        self.name_room = min(max(map(advance, self.input_names)) + theme.px(7), self.size.width() * 0.15)
        naming = QFontMetricsF(theme.font(min(style.size, 1.1))).horizontalAdvance
        target = "t = 0" if self.description.data.classes else "t = −0.00"
        self.target_room = min(max(map(naming, [*self.output_names, target])) + 1, self.size.width() * 0.14)
        self.loss_width = max(advance("−0." + "0" * max(2, style.decimals)), advance("Loss")) + theme.px(10)
        first = self._image_side if self.has_image else self.cell
        self._widths = [first, *[style.halves * self.cell] * (len(self.columns) - 1)]
        self._left = 2 if self.has_image else self.name_room
        taken = (
            self._left
            + sum(self._widths)
            + self.target_room
            + self.loss_width
            + theme.px(18 + 14 * (len(self.columns[-1]) > 1))
        )
        self.gap = (self.size.width() - taken) / (len(self.columns) - 1)

    def _fits(self, style: Style) -> bool:
        self._adopt(style)
        has_width = self.gap * (len(self.columns) - 1) >= sum(self._least_gaps())
        return has_width and self._pitch >= style.rows * self.line + self.theme.px(8 if style.rows == 2 else 3)

    def _least_gaps(self) -> list[float]:
        """Numbers on edges need room, the more so where the edges cross."""
        bare = max(self.theme.px(26), 0.7 * self.style.halves * self.cell)
        counts = [len(sources) * len(units) for sources, units in pairwise(self.columns)]
        if self.style.rows < 3:
            return [bare] * len(counts)
        return [self.cell * (1.15 + count / 10) if count <= MOST_LABELLED_EDGES else bare for count in counts]

    def _place(self) -> None:
        style, middle = self.style, self.top + self.height / 2
        padding = min(max(0, self._pitch / self.line - 3.6) * 0.4, 0.7) * self.line
        tall = round(self.line * min(2, style.rows) + padding)
        least = self._least_gaps()
        gaps = [*(self.gap * len(least) * gap / sum(least) for gap in least), 0]
        self.gap = min(gaps[:-1])
        self.boxes: dict[Neuron, QRectF] = {}
        self.spans: list[tuple[float, float]] = []
        left = self._left
        for column, (units, width) in enumerate(zip(self.columns, self._widths, strict=True)):
            pitch = min(self.height / len(units), max(self._pitch, 5.5 * self.line))
            height = tall if column else round(self.line + padding / 2)
            for place, unit in enumerate(units):
                y = middle + pitch * (place - (len(units) - 1) / 2) + (style.rows == 3) * self.line * 0.4
                self.boxes[Neuron(column - 1, unit)] = QRectF(round(left), round(y - height / 2), width, height)
            self.spans.append((left, left + width))
            left += width + gaps[column]
        side = self._image_side
        self.image = QRectF(self._left, self.top + (self.height / 2 - side) / 2, side, side)
        self.saliency = self.image.translated(0, self.height / 2 + self.theme.px(6))
        for unit in self.columns[0] if self.has_image else ():
            (row, place), pixel = divmod(unit, DIGIT_SIDE), side / DIGIT_SIDE
            self.boxes[Neuron(-1, unit)] = QRectF(place * pixel, row * pixel, pixel, pixel).translated(
                self.image.topLeft()
            )
        self.loss = QRectF(self.size.width() - self.loss_width - 2, 0, self.loss_width, 2 * self.line)
        self.loss.moveTop(round(middle - self.line + (style.rows == 3) * self.line * 0.4))
        self.xs = [(left + right) / 2 for left, right in self.spans]
        self.edges: list[Floats] = [np.array(list(map(self.edge, layer))) for layer in self.addresses_by_layer]
        outputs = [self.boxes[Neuron(len(self.columns) - 2, unit)] for unit in self.columns[-1]]
        start = self.spans[-1][1] + self.target_room + self.theme.px(9)
        self.loss_edges = np.array([(start, b.center().y(), self.loss.left(), self.loss.center().y()) for b in outputs])

    def edge(self, address: Address) -> tuple[float, float, float, float]:
        layer, unit, source = address.place
        start, end = self.boxes[Neuron(layer - 1, source or 0)], self.boxes[Neuron(layer, unit)]
        return start.right(), start.center().y(), end.left(), end.center().y()

    def bias(self, neuron: Neuron) -> QRectF:
        """A line of text over the unit, or else a tab on its top edge."""
        box = self.boxes[neuron]
        if self.style.rows == 3:
            return QRectF(box.left(), box.top() - 0.9 * self.line, box.width(), 0.9 * self.line)
        return QRectF(box.left() + 2, box.top() - self.theme.px(3), min(self.theme.px(14), self.cell), self.theme.px(5))

    def shows(self, address: Address) -> bool:
        layer, unit, source = address.place
        return Neuron(layer, unit) in self.boxes and (source is None or Neuron(layer - 1, source) in self.boxes)

    def target_at(self, point: QPointF) -> Address | Neuron | None:
        for neuron, box in self.boxes.items():
            if neuron.layer >= 0 and self.bias(neuron).adjusted(-2, -2, 2, 0).contains(point):
                return Address.in_layer(*neuron)
            if neuron.layer >= 0 and box.contains(point):
                return neuron
        return self._weight_at(point, np.concatenate(self.edges))
