"""Legends and live readouts. They paint themselves: a QLabel would lay the window out again at every frame."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QLinearGradient, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnviz.views.theme import Theme

Swatch = Callable[[QPainter, QRectF], None]
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


@dataclass(frozen=True)
class Entry:
    text: str
    swatch: Swatch | None = field(default=None, compare=False)
    key: object = None  # whatever the swatch depends on
    swatch_width: float = 15
    widest_value: str = ""  # reserves room for a live value
    before: str = ""  # text on the swatch's left


def line_entry(theme: Theme, text: str, colour: QColor | str, widest_value: str = "", width: float = 3) -> Entry:
    def swatch(painter: QPainter, box: QRectF) -> None:
        line = QRectF(box.left(), box.center().y() - theme.scale * width / 2, box.width(), theme.scale * width)
        painter.fillRect(line, QColor(colour))

    return Entry(text, swatch, (QColor(colour).rgb(), width), widest_value=widest_value)


def ramp_entry(low: str, high: str, colours: Sequence[QColor]) -> Entry:
    def swatch(painter: QPainter, box: QRectF) -> None:
        ramp = QLinearGradient(QPointF(box.left(), 0), QPointF(box.right(), 0))
        for position, colour in enumerate(colours):
            ramp.setColorAt(position / (len(colours) - 1), colour)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ramp)
        painter.drawRoundedRect(box.adjusted(0, box.height() / 4, 0, -box.height() / 4), 2, 2)

    return Entry(high, swatch, tuple(colour.rgb() for colour in colours), swatch_width=46, before=low)


class Legend(QWidget):
    """Wraps onto more lines when it must."""

    def __init__(self, theme: Theme, size: float = 0.95) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._theme, self._font, self._value_font = theme, theme.font(size), theme.font(size, bold=True)
        self._metrics, self._line = QFontMetrics(self._font), QFontMetrics(self._font).height() + theme.px(2)
        self.entries: Sequence[Entry] = ()
        self.values: Sequence[str] = ()
        self._boxes: list[tuple[QRect, QRect, QRect, QRect]] = []  # before, swatch, text, value
        self.setFixedHeight(self._line)

    def sizeHint(self) -> QSize:
        return QSize(sum(sum(self._widths(entry)) + self._theme.px(13) for entry in self.entries), self._line)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        if entries != self.entries:
            self.entries, self.values = entries, [""] * len(entries)
            self._arrange()
            self.update()

    def show_values(self, values: Sequence[str]) -> None:
        for old, new, boxes in zip(self.values, values, self._boxes, strict=False):
            if old != new:
                self.update(boxes[3])
        self.values = [*values, *[""] * (len(self.entries) - len(values))]
        self.setAccessibleDescription(" ".join(values))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        region = event.region()
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(self._theme.surface))
            painter.setPen(QColor(self._theme.ink))
            painter.setFont(self._value_font)
            for value, boxes in zip(self.values, self._boxes, strict=False):
                if value:
                    painter.drawText(boxes[3], _LEFT, value)
            painter.setFont(self._font)
            for entry, (before, swatch, text, _) in zip(self.entries, self._boxes, strict=True):
                if not region.intersects(before | swatch | text):
                    continue
                painter.setPen(QColor(self._theme.muted))
                painter.drawText(before, _LEFT, entry.before)
                painter.drawText(
                    text,
                    _LEFT,
                    self._metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, text.width()),
                )
                if entry.swatch:
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    entry.swatch(painter, QRectF(swatch).adjusted(0, 0, -self._theme.px(5), 0))

    def _widths(self, entry: Entry) -> list[int]:
        gap = self._theme.px(5)
        return [
            self._metrics.horizontalAdvance(entry.before) + gap if entry.before else 0,
            self._theme.px(entry.swatch_width) + gap if entry.swatch else 0,
            self._metrics.horizontalAdvance(entry.text) + (gap if entry.widest_value else 2),
            QFontMetrics(self._value_font).horizontalAdvance(entry.widest_value),
        ]

    def _arrange(self) -> None:
        self._boxes, left, top = [], 0, 0
        for entry in self.entries:
            widths = self._widths(entry)
            widths[2] = (
                max(self._line, widths[2] + min(0, self.width() - sum(widths)))
                if sum(widths) > self.width()
                else widths[2]
            )
            if left and left + sum(widths) > self.width():
                left, top = 0, top + self._line
            before, swatch, text, value = (QRect(left + sum(widths[:i]), top, widths[i], self._line) for i in range(4))
            self._boxes.append((before, swatch, text, value))
            left += sum(widths) + self._theme.px(11)
        self.setFixedHeight(top + self._line)
