"""A pad to draw a digit on, which is classified as it is drawn."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QRegion
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnviz.messages.images import Digit
from nnviz.spec.ids import new_id
from nnviz.spec.scene import Scene
from nnviz.spec.view_options import Handwriting
from nnviz.views.data_canvas import LEFT, DataCanvas, draw_digit, font, write
from nnviz.views.images.digit import OfADigit
from nnviz.views.notation import number, percent
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.labels import describe

_LEAST_MOVE = 0.008  # of the pad's side


class Pad(DataCanvas):
    written = Signal(object, object)  # the handwriting, and the gesture

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Drawing pad")
        describe(self, "Drawing pad", "Draw a digit anywhere, at any size. The right button clears it.")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.handwriting: Handwriting = ()
        self._gesture: object = None

    def show_handwriting(self, handwriting: Handwriting) -> None:
        if handwriting != self.handwriting:
            self.handwriting = handwriting
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.written.emit((), None)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._gesture = new_id()
            self.written.emit((*self.handwriting, (self._place(event),)), self._gesture)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self.handwriting:
            *earlier, line = self.handwriting
            if np.hypot(*np.subtract(self._place(event), line[-1])) >= _LEAST_MOVE:
                self.written.emit((*earlier, (*line, self._place(event))), self._gesture)

    def _place(self, event: QMouseEvent) -> tuple[float, float]:
        """In heights of the pad, so that a digit keeps its shape on a pad of any width."""
        x, y = event.position().x(), event.position().y()
        height = self.height()
        return round(min(max(x, 0), self.width()) / height, 4), round(min(max(y, 0), height) / height, 4)

    def draw(self, painter: QPainter, dirty: QRegion) -> None:
        theme = self.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.pen(theme.border))
        painter.setBrush(QColor(theme.window))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), theme.px(8), theme.px(8))
        if not self.handwriting:
            painter.setFont(font(theme, 1.25))
            write(painter, QRectF(self.rect()), "Draw a digit here", theme.muted)
        pen = QPen(QColor(theme.ink), self.height() / 20, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        for line in self.handwriting:
            points = [QPointF(x, y) * self.height() for x, y in line]
            painter.drawPolyline(points)
            painter.drawPoints(points[:1])


class Verdict(DataCanvas):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "What the network reads")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme.px(64))
        self.digit: Digit | None = None
        self.words = "", ""

    def show_digit(self, digit: Digit) -> None:
        old, self.digit, outputs = self.digit, digit, digit.activations[-1]
        form = number if digit.description.output == "linear" else percent
        best, second = np.argsort(-outputs, kind="stable")[:2]
        words = f"{best}", f"{form(outputs[best])}\nthen {second}: {form(outputs[second])}"
        if old is None or words != self.words or not np.array_equal(old.pixels, digit.pixels):
            self.words = words
            self.setAccessibleDescription(" ".join(words))
            self.update()

    def draw(self, painter: QPainter, dirty: QRegion) -> None:
        if (digit := self.digit) is None:
            return
        theme, side = self.theme, self.height()
        shrinking = min(1, self.width() / (3.7 * side))
        painter.scale(shrinking, shrinking)
        draw_digit(painter, theme, QRectF(0, 0, side, side), digit.pixels)
        theme.icon("arrow-right", theme.muted).paint(painter, int(1.1 * side), side // 3, side // 3, side // 3)
        painter.setFont(font(theme, 4.6, bold=True))
        is_wrong = digit.label is not None and str(digit.label) != self.words[0]
        write(
            painter,
            QRectF(1.45 * side, 0, 0.8 * side, side),
            self.words[0],
            theme.warning if is_wrong else theme.forward,
        )
        sureness, runner_up = self.words[1].split("\n")
        box = QRectF(2.35 * side, 0.1 * side, self.width() / shrinking - 2.35 * side, 0.45 * side)
        painter.setFont(font(theme, 1.5, bold=True))
        write(painter, box, sureness, theme.ink, LEFT)
        painter.setFont(font(theme))
        write(painter, box.translated(0, 0.38 * side), runner_up, theme.muted, LEFT)


class PadView(OfADigit):
    name, title, stretch = "pad", "Your digit", (28, 63)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.clear = text_button("Clear", "Wipe the pad, and go back to MNIST's digits")
        self.clear.clicked.connect(lambda: self.choose(handwriting=()))
        self.controls.addWidget(self.clear)
        self.pad, self.verdict = Pad(theme), Verdict(theme)
        describe(self.verdict, "What the network reads", "The input, scaled and centred as MNIST's are, and its class")
        self.pad.written.connect(lambda handwriting, gesture: self.choose(gesture, handwriting=handwriting))
        self.body.addWidget(self.pad, 1)
        self.body.addSpacing(theme.px(4))
        self.body.addWidget(self.verdict)

    def canvases(self) -> list[QWidget]:
        return []  # training need not change anything here

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.clear.setEnabled(bool(self.options.handwriting))
        self.pad.show_handwriting(self.options.handwriting)

    def show_digit(self, digit: Digit) -> None:
        self.verdict.show_digit(digit)
