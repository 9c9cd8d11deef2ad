"""Where everything goes. Numbers get as much room as the network leaves them, and never overlap."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QFontMetricsF

from nnviz.messages.arrays import Floats
from nnviz.messages.backprop_formulas import Notation, Part, Quantity
from nnviz.messages.description import Description
from nnviz.messages.images import DIGIT_SIDE, has_digits
from nnviz.spec.address import Address, Neuron
from nnviz.spec.backprop import NotationName
from nnviz.views.network.columns import UnitColumns, units_that_fit
from nnviz.views.theme import Theme

HEADER = 20
_FOOTER = 17
_SMALLEST_PITCH = 21
MOST_LABELLED_WIRES = 9  # in one layer
# In lines of text: a symbol over its number, a bias over its unit, and a calculation under it.
NAME_LINE, _BIAS_LINE, _NOTE_LINE = 0.95, 0.95, 1.2
_CROSSING_LINES = 8.6  # the height that the labels of two crossing wires need between them


def most_units(theme: Theme, height: int) -> int:
    return units_that_fit(height - theme.px(HEADER + _FOOTER), theme.px(_SMALLEST_PITCH))


class Style(NamedTuple):
    size: float  # of the font
    halves: int  # 2: the sum and the activation side by side; 1: whichever is the later
    decimals: int  # 0: there is no room for numbers
    rows: int  # 3: values, gradients and the bias; 2: no bias; 1: a gradient replaces its value
    has_names: bool = False  # each number has its symbol
    has_notes: bool = False  # a unit's calculation stays under it


class NetworkLayout(UnitColumns):
    """Columns count from the inputs. A layer's wires are in the order of its weight matrix."""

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
        self.names, self.has_image = Notation(notation, description.shape), has_digits(description.data)
        features, data = description.data.features, description.data
        self._has_plain_inputs = all(features[unit] == f"x{unit + 1}" for unit in columns[0])
        if notation == "mazur" and self._has_plain_inputs:
            self.input_names = [f"i{unit + 1}" for unit in columns[0]]
        self.has_plain_outputs = not data.classes and all(name.rstrip("0123456789") == "y" for name in data.targets)
        if notation == "mazur" and self.has_plain_outputs:
            self.output_names = [f"o{unit + 1}" for unit in columns[-1]]
        self.top = theme.px(HEADER)
        self.height = size.height() - self.top - (theme.px(_FOOTER) if any(self.is_elided) else 0)
        self._tallest = max(map(len, columns[self.has_image :]))
        self._image_side = min(self.height / 2 - theme.px(26), size.width() / 5)
        self._adopt(next((style for style in self._styles(decimals) if self._fits(style)), Style(0.85, 1, 0, 1)))
        self._place()

    def _styles(self, most: int) -> list[Style]:
        """From the best to the barest."""
        large, small = (2.4, 2.2, 2.0, 1.8, 1.65, 1.5, 1.4, 1.3, 1.2, 1.1, 1.0), (1.1, 1.0, 0.88)
        digits = range(most, min(most, 3) - 1, -1)
        return [
            *(Style(size, 2, decimals, 3, True, True) for decimals, size in product(digits, large)),
            *(Style(size, 2, decimals, 3, True) for decimals, size in product(digits, small)),
            *(Style(size, halves, d, 3) for halves, d, size in product((2, 1), digits, large[5:])),
            *(Style(size, h, d, rows) for rows, h, d, size in product((2, 1), (2, 1), digits, small)),
            *(Style(size, 1, min(most, 2), rows) for rows, size in product((2, 1), small)),
        ]

    def _adopt(self, style: Style) -> None:
        self.style, theme = style, self.theme
        self.font, self.name_font = theme.font(style.size), theme.font(max(0.85, 0.76 * style.size))
        metrics = QFontMetricsF(self.font)
        advance, self.line = metrics.horizontalAdvance, round(metrics.height() + theme.scale)
        widest = max(advance("−0." + "0" * style.decimals), advance("−0e−0"))
        self.cell = round(widest + 0.5 * self.line) if style.decimals else min(self.line, self.size.width() // 40)
        self.name_height = round(max(NAME_LINE * self.line, 1.5 * self.name_font.pixelSize())) if style.has_names else 0
        self.shows_input_names = not (self.has_image or (style.has_names and self._has_plain_inputs))
        naming = QFontMetricsF(theme.font(min(style.size, 1.1))).horizontalAdvance
        self._left: float = theme.px(4)
        if self.shows_input_names:
            self._left = min(max(map(naming, self.input_names)) + theme.px(7), self.size.width() * 0.15)
        classes = self.description.data.classes
        self.target_room = min(
            max(map(naming, [*self.output_names, "t = 0" if classes else "t = −0.00"])) + 1, self.size.width() * 0.14
        )
        if style.has_names:
            self.target_room = max(self.target_room, 0.6 * self.cell) if classes else self.cell
        self.loss_width = max(advance("−0." + "0" * max(2, style.decimals)), advance("Loss")) + theme.px(10)
        first = self._image_side if self.has_image else self.cell
        self._widths = [first, *[style.halves * self.cell] * (len(self.columns) - 1)]
        after = self.target_room + self.loss_width + theme.px(36 if len(self.columns[-1]) > 1 else 26)
        self.gap = (self.size.width() - self._left - sum(self._widths) - after) / (len(self.columns) - 1)
        self._unit_height = min(2, style.rows) * (self.line + self.name_height)
        self._above = _BIAS_LINE * self.line if style.rows == 3 else theme.px(5 if style.rows == 2 else 0)
        self._below = _NOTE_LINE * self.line if style.has_notes else 0

    def _fits(self, style: Style) -> bool:
        self._adopt(style)
        needed = self._unit_height + self._above + self._below + self.theme.px(3)
        has_a_crossing = any(len(sources) == len(units) == 2 for sources, units in pairwise(self.columns))
        if has_a_crossing and style.size > 1.2 and self.height - needed < _CROSSING_LINES * self.line:
            return False
        return self.gap * (len(self.columns) - 1) >= sum(self._least_gaps()) and self.height >= self._tallest * needed

    def _least_gaps(self) -> list[float]:
        """Labels on wires need room, the more so where the wires cross."""
        if self.style.rows < 3:
            return [max(self.theme.px(26), 0.7 * self.style.halves * self.cell)] * (len(self.columns) - 1)
        shares = (1.45 if 1 in (len(sources), len(units)) else 2.8 for sources, units in pairwise(self.columns))
        return [self.cell * (share if self.style.size > 1.1 else min(share, 1.6)) for share in shares]

    def _place(self) -> None:
        least = self._least_gaps()
        gaps = [*(self.gap * len(least) * gap / sum(least) for gap in least), 0]
        self.gap = min(gaps[:-1])
        block = self._unit_height + self._above + self._below
        # Wires that cross need all the height there is for their labels, so the tallest column reaches both ends.
        reach = self.height - block - self.theme.px(3)
        middle = self.top + self.height / 2 + (self._above - self._below) / 2
        self.boxes: dict[Neuron, QRectF] = {}
        self.spans: list[tuple[float, float]] = []
        left = self._left
        for column, (units, width) in enumerate(zip(self.columns, self._widths, strict=True)):
            spaces = len(units) - 1 if len(units) >= self._tallest else len(units) - 0.4
            pitch = min(reach / max(1, spaces), max(2.4 * block, 6 * self.line))
            height = self._unit_height if column else self.line + self.name_height
            for place, unit in enumerate(units):
                y = round(middle + pitch * (place - (len(units) - 1) / 2))
                self.boxes[Neuron(column - 1, unit)] = QRectF(round(left), y - height / 2, width, height)
            self.spans.append((left, left + width))
            left += width + gaps[column]
        side = self._image_side
        self.image = QRectF(self._left, self.top + (self.height / 2 - side) / 2, side, side)
        self.saliency = self.image.translated(0, self.height / 2 + self.theme.px(6))
        for unit in self.columns[0] if self.has_image else ():
            (row, place), pixel = divmod(unit, DIGIT_SIDE), side / DIGIT_SIDE
            box = QRectF(place * pixel, row * pixel, pixel, pixel)
            self.boxes[Neuron(-1, unit)] = box.translated(self.image.topLeft())
        self.loss = QRectF(
            self.size.width() - self.loss_width - 2, round(middle) - self.line, self.loss_width, 2 * self.line
        )
        self.xs = [(left + right) / 2 for left, right in self.spans]
        self.edges: list[Floats] = [np.array(list(map(self.edge, layer))) for layer in self.addresses_by_layer]
        targets = [self.target(unit) for unit in self.columns[-1]]
        self.loss_edges = np.array([(b.right(), b.center().y(), self.loss.left(), round(middle)) for b in targets])

    def edge(self, address: Address) -> tuple[float, float, float, float]:
        layer, unit, source = address.place
        start, end = self.boxes[Neuron(layer - 1, source or 0)], self.boxes[Neuron(layer, unit)]
        return start.right(), start.center().y(), end.left(), end.center().y()

    def bias(self, neuron: Neuron) -> QRectF:
        """A line of text over the unit, or else a tab on its top edge."""
        box = self.boxes[neuron]
        if self.style.rows == 3:
            return QRectF(box.left(), box.top() - self._above, box.width(), self._above - 1)
        return QRectF(box.left() + 2, box.top() - self.theme.px(3), min(self.theme.px(14), self.cell), self.theme.px(5))

    def target(self, unit: int) -> QRectF:
        box = self.boxes[Neuron(len(self.columns) - 2, unit)]
        height = self.line + self.name_height if self.style.has_names else box.height()
        return QRectF(box.right() + self.theme.px(7), box.center().y() - height / 2, self.target_room, height)

    def note(self, neuron: Neuron) -> QRectF:
        """For a calculation, under a unit and its target."""
        box = self.boxes[neuron]
        right = self.target(neuron.unit).right() if neuron.layer == len(self.columns) - 2 else box.right()
        return QRectF(box.left(), box.bottom() + 0.12 * self.line, right - box.left(), (_NOTE_LINE - 0.12) * self.line)

    def place_of(self, part: Part | None) -> QRectF | None:
        """Where a unit's number, a bias, a target or the loss is written, with its name. None if it is not drawn."""
        if isinstance(part, Address):
            return self.bias(part.neuron) if part.input is None and self.shows(part) else None
        if part is None or part.kind == "total":
            return part and self.loss
        if (box := self.boxes.get(part.neuron)) is None:
            return None
        if part.kind in ("target", "loss"):
            return self.target(part.unit)
        if part.layer < 0 or part.kind == "slope":
            return box
        width, height = box.width() / self.style.halves, box.height() / min(2, self.style.rows)
        left = box.right() - width if part.kind in ("a", "da") else box.left()
        return QRectF(left, box.bottom() - height if part.kind in ("dz", "da") else box.top(), width, height)

    def shows(self, address: Address) -> bool:
        layer, unit, source = address.place
        return Neuron(layer, unit) in self.boxes and (source is None or Neuron(layer - 1, source) in self.boxes)

    def draws(self, part: Part) -> bool:
        return self.shows(part) if isinstance(part, Address) else self.place_of(part) is not None

    def part_at(self, point: QPointF) -> Part | None:
        last = len(self.columns) - 2
        for neuron, box in self.boxes.items():
            if neuron.layer >= 0 and self.bias(neuron).adjusted(-2, -2, 2, 0).contains(point):
                return Address.in_layer(*neuron)
            if box.contains(point):
                kinds = ("a", "z", "da", "dz") if neuron.layer >= 0 else ("a",)
                parts = (Quantity(kind, *neuron) for kind in kinds)  # type: ignore[arg-type]
                return next(part for part in parts if (self.place_of(part) or box).contains(point))
            if neuron.layer == last and self.target(neuron.unit).contains(point):
                return Quantity("target", *neuron)
        return Quantity("total") if self.loss.contains(point) else self._weight_at(point, np.concatenate(self.edges))
