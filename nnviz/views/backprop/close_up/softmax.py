"""The softmax in three steps: logits, their exponentials, and those divided by their sum."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from nnviz.messages.backprop import Inside
from nnviz.views.backprop.painting import LEFT, RIGHT, plate, squeezed, write
from nnviz.views.backprop.picture import Picture
from nnviz.views.notation import brief, pretty
from nnviz.views.theme import Theme


class SoftmaxTable(Picture):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Softmax", "Each logit’s exponential, divided by the sum of them all")
        self._inside: Inside | None = None
        self._decimals = 4

    def show_inside(self, inside: Inside, decimals: int) -> None:
        self._inside, self._decimals = inside, min(decimals, 6)
        self.update()

    def draw(self, painter: QPainter) -> None:
        theme, inside = self.theme, self._inside
        if inside is None or (table := inside.softmax) is None:
            return
        data, count, own = inside.description.data, table.shape[1], inside.neuron.unit
        fitting = max(2, self.height() // theme.px(14) - 2)
        # The likeliest classes, and the unit's own.
        shown = sorted(np.argsort(-(table[2] + (np.arange(count) == own)), kind="stable")[:fitting].tolist())
        line = min(self.height() / (len(shown) + 2), theme.px(56))
        roomy = max(1.1, min(1.6, self.width() / theme.px(42 * (self._decimals + 4))))
        painter.setFont(theme.font(min(roomy, line / theme.px(15.5))))
        names = [pretty(name) for name in data.classes or data.targets]
        left = min(self.width() / 5, max(map(painter.fontMetrics().horizontalAdvance, [*names, "Sum"])) + theme.px(10))
        width, top = (self.width() - left) / 3, (self.height() - line * (len(shown) + 2)) / 2
        rows = [QRectF(0, top + line * row, self.width(), line) for row in range(len(shown) + 2)]
        plate(painter, rows[1 + shown.index(own)], theme.px(4), None, theme.ink, theme.scale)
        for row, name in zip(rows[1:], [*(names[unit] for unit in shown), "Sum"], strict=True):
            write(painter, QRectF(theme.px(4), row.top(), left - theme.px(6), line), name, theme.ink, LEFT, cut=True)
        exponential = f"exp(z − {brief(round(inside.shift, 2))})" if inside.shift else "exp(z)"
        for column, (heading, values) in enumerate(zip(("logit z", exponential, "÷ sum"), table, strict=True)):
            cells = [QRectF(left + column * width, row.top(), width - theme.px(8), line) for row in rows]
            write(painter, cells[0], heading, theme.muted, RIGHT, cut=True)
            low, high = (0, 1) if column == 2 else (min(0, values.min()), max(1e-300, values.max()))
            for cell, value in zip(cells[1:], values[shown].tolist(), strict=False):
                start, end = sorted(cell.width() * (each - low) / (high - low) for each in (0, value))
                bar = QRectF(cell.left() + start, cell.top() + 2, end - start, line - 4)
                plate(painter, bar, 2, theme.tint(theme.forward, 0.38))
                write(painter, cell, squeezed(value, self._decimals), theme.ink, RIGHT)
            if column:
                write(painter, cells[-1], squeezed(float(values.sum()), self._decimals), theme.muted, RIGHT)
