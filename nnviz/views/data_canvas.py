"""What the views of real data share: a blank canvas, and ways to put words and digits on it."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QImage, QMouseEvent, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnviz.messages.arrays import Array
from nnviz.spec.view_options import DataViewOptions
from nnviz.views.colouring import as_image
from nnviz.views.plotting.plot import Mapping
from nnviz.views.theme import Theme, mix
from nnviz.views.view import View

LEFT, CENTRE, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight


class DataView(View):
    part = "real_data"

    @property
    def options(self) -> DataViewOptions:
        return self.scene.real_data


class DataCanvas(QWidget):
    """Subclasses paint in `draw`."""

    pointed = Signal()  # the pointer has moved, or left
    clicked = Signal()

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMouseTracking(True)
        self.theme = theme
        self.pointer: QPointF | None = None

    def draw(self, painter: QPainter, dirty: QRegion) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(self.theme.surface))
            self.draw(painter, event.region())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        self.pointed.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.pointed.emit()


@lru_cache(maxsize=64)
def font(theme: Theme, size: float = 1.0, bold: bool = False) -> QFont:
    return theme.font(size, bold)


def write(painter: QPainter, box: QRectF, text: str, colour: str, align: Qt.AlignmentFlag = CENTRE) -> None:
    """Plain text on one line, shortened to fit. Names often differ only at their ends, so the middle goes."""
    painter.setPen(QColor(colour))
    fitting = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()) + 1)
    painter.drawText(box, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, fitting)


@lru_cache(maxsize=4)
def ink_levels(theme: Theme) -> Array:
    return np.array([mix(theme.window, theme.ink, level / 255).rgb() for level in range(256)], np.uint32)


def digit_picture(theme: Theme, pixels: Array) -> QImage:
    return as_image(ink_levels(theme)[pixels[::-1]])


def draw_digit(painter: QPainter, theme: Theme, box: QRectF, pixels: Array) -> None:
    """With square pixels: they are the very numbers that go in."""
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(box, digit_picture(theme, pixels))


def outline(painter: QPainter, theme: Theme, mapping: Mapping) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(theme.pen(theme.border, 1 / theme.scale))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(0, 0, mapping.width - 1, mapping.height - 1))
