"""The confusion matrix."""

from html import escape

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from nnviz.messages.confusion import Confusion, ConfusionRequest
from nnviz.messages.description import Description
from nnviz.spec.scene import Scene
from nnviz.views.data_canvas import RIGHT, DataCanvas, DataView, font, write
from nnviz.views.notation import percent, shortened
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import Segments
from nnviz.views.widgets.callout import rows
from nnviz.views.widgets.labels import describe
from nnviz.views.widgets.legend import Entry, Legend, ramp_entry

_DEEPEST = 0.62  # ink stays legible on it


class Matrix(DataCanvas):
    """A cell is as deep as its share of its row: for a mistake the square root of that, as a few already matter."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Confusion matrix")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.confusion: Confusion | None = None

    def show_confusion(self, confusion: Confusion) -> None:
        old, self.confusion = self.confusion, confusion
        if old is None or (old.data, old.cell) != (confusion.data, confusion.cell):
            self.update()
            return
        if old.part != confusion.part:
            self.update()
        for actual, predicted in np.argwhere(old.counts != confusion.counts).tolist():
            self.update(self.box(actual, predicted).toAlignedRect())

    def box(self, actual: int, predicted: int) -> QRectF:
        area, count = self._area(), len(self._classes)
        width, height = area.width() // count, area.height() // count
        return QRectF(area.left() + predicted * width, area.top() + actual * height, width, height)

    def cell_pointed_at(self) -> tuple[int, int] | None:
        if self.pointer is None or self.confusion is None or (first := self.box(0, 0)).isEmpty():
            return None
        offset = self.pointer - first.topLeft()
        cell = int(offset.y() // first.height()), int(offset.x() // first.width())
        return cell if min(cell) >= 0 and max(cell) < len(self._classes) else None

    @property
    def _classes(self) -> tuple[str, ...]:
        return self.confusion.data.classes if self.confusion else ("",)

    def _area(self) -> QRectF:
        px, metrics = self.theme.px, QFontMetrics(font(self.theme))
        left = min(max(map(metrics.horizontalAdvance, self._classes)) + px(26), self.width() // 3)
        width = min(self.width() - left, len(self._classes) * px(150))
        height = min(self.height() - px(36), len(self._classes) * px(130))
        return QRectF(
            left + (self.width() - left - width) // 2, px(36) + (self.height() - px(36) - height) // 2, width, height
        )

    def draw(self, painter: QPainter, dirty: QRegion) -> None:
        if (confusion := self.confusion) is None:
            return
        theme, first, counts = self.theme, self.box(0, 0), confusion.counts
        self._draw_names(painter, first, dirty)
        digits = len(str(counts.sum(axis=1).max()))
        size = min(2.0, first.height() / theme.px(17), first.width() / theme.px(9 * digits + 2))
        shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
        for (actual, predicted), count in np.ndenumerate(counts):
            box = first.translated(predicted * first.width(), actual * first.height()).adjusted(1, 1, -1, -1)
            if dirty.intersects(box.toRect()):
                is_right, share = actual == predicted, shares[actual, predicted]
                colour = theme.tint(
                    theme.forward if is_right else theme.warning, _DEEPEST * share ** (1 if is_right else 0.5)
                )
                painter.fillRect(box, colour if count else theme.tint(theme.window, 0.6))
                if count and size > 0.55:
                    painter.setFont(font(theme, round(size * 0.95, 1), is_right))
                    write(painter, box, str(count), theme.ink)
        if confusion.cell:
            painter.setPen(theme.pen(theme.ink, 2))
            painter.drawRect(self.box(*confusion.cell).adjusted(1, 1, -1, -1))

    def _draw_names(self, painter: QPainter, first: QRectF, dirty: QRegion) -> None:
        theme, line, count = self.theme, self.theme.px(18), len(self._classes)
        if QRectF(dirty.boundingRect()).left() >= first.left() and dirty.boundingRect().top() >= first.top():
            return
        shortest = min(3, max(map(len, self._classes)))  # characters that a column must have room for
        size = min(1.0, first.height() / theme.px(13), first.width() / theme.px(9 * shortest + 2))
        painter.setFont(font(theme, max(0.5, int(10 * size) / 10)))
        for k, name in enumerate(self._classes):
            above = QRectF(first.left() + k * first.width(), first.top() - line, first.width() - 2, line)
            beside = QRectF(line, first.top() + k * first.height(), first.left() - line - theme.px(6), first.height())
            write(painter, above, name, theme.ink)
            write(painter, beside, name, theme.ink, RIGHT)
        painter.setFont(font(theme, 0.95))
        write(
            painter, QRectF(first.left(), first.top() - 2 * line, count * first.width(), line), "predicted", theme.muted
        )
        widest = max(map(painter.fontMetrics().horizontalAdvance, self._classes))
        painter.rotate(-90)
        across = max(0, first.left() - widest - line - theme.px(12))
        write(
            painter,
            QRectF(-first.top() - count * first.height(), across, count * first.height(), line),
            "actual",
            theme.muted,
        )
        painter.rotate(90)


class ConfusionView(DataView):
    name, title, stretch = "confusion", "Confusion matrix", (48, 63)
    needs = ("data",)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.rows = Segments([("train", "Train", "Count the training rows"), ("test", "Test", "Count the test rows")])
        self.rows.chosen.connect(lambda part: self.choose(part=part))
        self.controls.addWidget(self.rows)
        self.matrix, self.legend = Matrix(theme), Legend(theme)
        describe(self.legend, "Scales", "Colours are normalised by row. Click a cell to list its rows.")
        self.body.addWidget(self.matrix, 1)
        self.body.addWidget(self.legend)
        right, wrong = ([theme.tint(c, share) for share in (0.05, _DEEPEST)] for c in (theme.forward, theme.warning))
        self.legend.show_entries(
            [
                ramp_entry("", "Correct", right),
                ramp_entry("", "Incorrect", wrong),
                Entry("Accuracy", widest_value="100.0%"),
                Entry("at step", widest_value="8,888,888"),
            ]
        )
        self.matrix.pointed.connect(self._show_callout)
        self.matrix.clicked.connect(self._pick)
        self.confusion = self.subscribe(self._show)

    @classmethod
    def applies(cls, description: Description) -> bool:
        return bool(description.data.classes)

    def canvases(self) -> list[QWidget]:
        return [self.matrix]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.rows.show_value(self.options.part)
        self.confusion.ask(ConfusionRequest(self.options.part, self.options.cell))

    def _show(self, confusion: Confusion) -> None:
        self.rows.setVisible(confusion.data.test_rows > 0)
        self.matrix.show_confusion(confusion)
        self.legend.show_values(
            ["", "", percent(confusion.counts.trace() / confusion.counts.sum()), f"{confusion.step:,}"]
        )
        self._show_callout()

    def _pick(self) -> None:
        cell = self.matrix.cell_pointed_at()
        self.choose(cell=None if cell == self.options.cell else cell)

    def _show_callout(self) -> None:
        confusion, cell = self.confusion.result, self.matrix.cell_pointed_at()
        if confusion is None or cell is None:
            self.callout.hide()
            return
        actual, predicted = (escape(shortened(confusion.data.classes[k], 30)) for k in cell)
        count, row, column = confusion.counts[cell], confusion.counts[cell[0]].sum(), confusion.counts[:, cell[1]].sum()
        pairs = [
            ("Rows", f"<b>{count:,}</b>"),
            (f"Of all actual {actual}", percent(count / row if row else np.nan)),
            (f"Of all predicted {predicted}", percent(count / column if column else np.nan)),
        ]
        text = rows(self.theme, f"<b>{actual}</b> predicted as <b>{predicted}</b>", pairs, "Click to list them")
        self.callout.show_beside(self.matrix, self.matrix.box(*cell).toRect(), text)
