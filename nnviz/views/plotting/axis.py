"""An axis's ticks and name. pyqtgraph places it, and ties it to the view's range."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from nnviz.views.plotting.scales import Scale
from nnviz.views.theme import Theme


class Axis(pg.AxisItem):
    def __init__(self, side: str, theme: Theme) -> None:
        super().__init__(side, pen=pg.mkPen(None))
        self._theme, self._metrics = theme, QFontMetrics(theme.font(0.92))
        self.kind = Scale().kind
        self.categories: tuple[str, ...] = ()
        self._name = ""
        self._look: object = None
        self._font, self._ticks = theme.font(0.92), self.ticks(1)
        self.enableAutoSIPrefix(False)
        self.label.setFont(theme.font(0.95))
        self.label.document().setDocumentMargin(5)  # pyqtgraph 0.14 pushes a label out by this much

    def ticks(self, length: float) -> list[tuple[float, str]]:
        if self.categories:
            shorten = self._metrics.elidedText
            names = [shorten(name, Qt.TextElideMode.ElideRight, self._theme.px(70)) for name in self.categories]
            return [(code, name) for code, name in enumerate(names) if self.range[0] <= code <= self.range[1]]
        gap = self._theme.px(30 if self.orientation == "left" else 58)
        ticks = Scale(self.range[0], self.range[1], self.kind).ticks(length / gap)
        if self.orientation == "left" or len(ticks) < 2 or max(len(text) for _, text in ticks) < 8:
            return ticks
        # Long labels, such as 1.00000000001e12, would run into each other.
        room = (ticks[1][0] - ticks[0][0]) / (self.range[1] - self.range[0]) * length
        widest = max(self._metrics.horizontalAdvance(f"{text} ") for _, text in ticks)
        return ticks[:: int(widest // max(room, 1)) + 1]

    def boundingRect(self) -> QRectF:
        """The labels at its ends reach past it."""
        reach = self._theme.px(30)
        across, down = (0, reach) if self.orientation == "left" else (reach, 0)
        return QRectF(QPointF(), self.size()).adjusted(-across, -down, across, down)

    def paint(self, painter: QPainter, *_: object) -> None:
        """pyqtgraph 0.14 takes ten times as long over these few labels."""
        (low, high), size, gap = self.range, self.size(), self._theme.px(4)
        painter.setFont(self._font)
        painter.setPen(QColor(self._theme.muted))
        for place, text in self._ticks:
            share, width = (place - low) / (high - low), self._metrics.horizontalAdvance(text)
            if self.orientation == "left":
                left, top = size.width() - gap - width, (1 - share) * size.height() - self._metrics.height() / 2
            else:
                left, top = share * size.width() - width / 2, gap
            painter.drawText(QPointF(round(left), round(top) + self._metrics.ascent()), text)

    def refresh(self, length: float, name: str | None = None) -> None:
        if name is not None and name != self._name:
            self._name = name
            self.setLabel(name, color=self._theme.muted)
            self.resizeEvent()  # which centres it
        ticks = self.ticks(length)
        if (look := (ticks, length, tuple(self.range), self._name)) == self._look:
            return
        self._look, self._ticks = look, ticks
        self.update()
        line = self._metrics.height()
        name_room = line + self._theme.px(3) if self._name else 0
        if self.orientation == "bottom":
            self.setHeight(line + self._theme.px(4) + name_room)
        else:
            widest = max([self._metrics.horizontalAdvance(text) for _, text in ticks], default=0)
            digit = self._metrics.horizontalAdvance("0")
            self.setWidth(max(3, -(-widest // digit)) * digit + self._theme.px(7) + name_room)
