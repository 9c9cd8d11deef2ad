"""A digit as a picture, as the numbers that go in, and as the one-hot label that should come out."""

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from nnviz.messages.description import Description
from nnviz.messages.images import DIGIT_SIDE, Digit, DigitRequest, has_digits
from nnviz.spec.scene import Scene, ViewName
from nnviz.views.data_canvas import LEFT, DataCanvas, DataView, draw_digit, font, ink_levels, write
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import describe

DIGIT_ROWS: tuple[tuple[ViewName, ...], ...] = (("digit_network", "pad"), ("digit", "loss"))
_CELL_WIDTH, _CELL_HEIGHT = 27, 18


class OfADigit(DataView):
    """Follows the digit that the Scene has chosen."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.digit = self.subscribe(self.show_digit)

    @classmethod
    def applies(cls, description: Description) -> bool:
        return has_digits(description.data)

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.digit.ask(DigitRequest(self.options.digit, self.options.handwriting))

    def show_digit(self, digit: Digit) -> None:
        raise NotImplementedError


class Numbers(DataCanvas):
    """As many of the pixels' values as fit, from round the pointer."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The digit as numbers")
        describe(self, "The digit as numbers", "Point at the picture to read its pixels. The network sees each ÷ 255.")
        self.digit: Digit | None = None
        self._centre = DIGIT_SIDE // 2, DIGIT_SIDE // 2
        self.pointed.connect(self._follow)

    def show_digit(self, digit: Digit) -> None:
        old, self.digit = self.digit, digit
        if old is None or old.label != digit.label or not np.array_equal(old.pixels, digit.pixels):
            rows, columns = np.nonzero(digit.pixels)
            if len(rows):
                self._centre = int(columns.min() + columns.max() + 1) // 2, int(rows.min() + rows.max() + 1) // 2
            self.update()

    def picture_box(self) -> QRectF:
        side = min(self.height() - self.theme.px(28), 0.33 * self.width())
        return QRectF(0, 0, side, side)

    def window_shown(self) -> tuple[QRect, QRectF]:
        """Which pixels are written out, and where."""
        px, left = self.theme.px, self.picture_box().right() + self.theme.px(12)
        area = QRectF(left, 0, self.width() - left, self.height() - px(28))
        across = max(1, min(DIGIT_SIDE, int(area.width() / px(_CELL_WIDTH))))
        down = max(1, min(DIGIT_SIDE, int(area.height() / px(_CELL_HEIGHT))))
        x, y = (max(0, min(c - n // 2, DIGIT_SIDE - n)) for c, n in zip(self._centre, (across, down), strict=True))
        return QRect(x, y, across, down), area

    def draw(self, painter: QPainter, dirty: QRegion) -> None:
        if (digit := self.digit) is None:
            return
        theme, picture, (window, area) = self.theme, self.picture_box(), self.window_shown()
        draw_digit(painter, theme, picture, digit.pixels)
        pixel, width, height = (
            picture.width() / DIGIT_SIDE,
            area.width() / window.width(),
            area.height() / window.height(),
        )
        painter.setFont(font(theme, 0.88))
        shown = digit.pixels[window.top() : window.bottom() + 1, window.left() : window.right() + 1]
        for (row, column), value in np.ndenumerate(shown):
            box = QRectF(area.left() + column * width, row * height, width - 1, height - 1)
            painter.fillRect(box, QColor(int(ink_levels(theme)[value])))
            write(painter, box, str(value), theme.surface if value > 130 else theme.ink if value else theme.faint)
        painter.setPen(theme.pen(theme.forward, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(
            QRectF(QPointF(window.topLeft()) * pixel, window.size().toSizeF() * pixel).adjusted(1, 1, -1, -1)
        )
        self._draw_label(painter, digit.label, area)

    def _draw_label(self, painter: QPainter, label: int | None, area: QRectF) -> None:
        theme, top, height = self.theme, self.height() - self.theme.px(23), self.theme.px(23)
        painter.setFont(font(theme, 1.05))
        if label is None:
            write(painter, QRectF(0, top, self.width(), height), "Your own digit has no label.", theme.muted, LEFT)
            return
        write(painter, QRectF(0, top, area.left(), height), f"Label {label}, one-hot:", theme.ink, LEFT)
        for k in range(10):
            box = QRectF(area.left() + k * area.width() / 10, top, area.width() / 10 - 2, height)
            painter.fillRect(box, QColor(theme.forward if k == label else theme.window))
            painter.setFont(font(theme, 1.05, k == label))
            write(painter, box, str(int(k == label)), theme.surface if k == label else theme.muted)

    def _follow(self) -> None:
        if self.pointer is not None and (box := self.picture_box()).contains(self.pointer):
            place = self.pointer * DIGIT_SIDE / box.width()
            if (centre := (int(place.x()), int(place.y()))) != self._centre:
                self._centre = centre
                self.update()


class DigitView(OfADigit):
    name, title, stretch = "digit", "784 numbers in, 10 out", (50, 40)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.numbers = Numbers(theme)
        self.body.addWidget(self.numbers, 1)

    def canvases(self) -> list[QWidget]:
        return []  # nothing here changes with training

    def show_digit(self, digit: Digit) -> None:
        self.numbers.show_digit(digit)
