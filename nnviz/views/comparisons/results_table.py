"""A table of live results. It paints itself: Qt's item views are too slow to change at every frame."""

from typing import NamedTuple

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnviz.views.comparisons.others import Member
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import describe

_MIDDLE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_LEAST_LABEL = 160


class ResultRow(NamedTuple):
    member: Member
    cells: list[str]
    best: list[bool]
    has_stopped: bool


class ResultsTable(QWidget):
    clicked = Signal(str)  # a run's name

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        describe(self, "Results", "The best value in each column is bold. Click a run to make it the current one.")
        self._theme, self._fonts = theme, (theme.font(), theme.font(bold=True))
        self.headings: list[str] = []
        self.lines: list[ResultRow] = []

    def show_lines(self, headings: list[str], lines: list[ResultRow]) -> None:
        if (headings, [line.member for line in lines]) != (self.headings, [line.member for line in self.lines]):
            self.update()
        else:
            for row, (old, new) in enumerate(zip(self.lines, lines, strict=True), start=1):
                if old != new:
                    self.update(self._row(row))
        self.headings, self.lines = headings, lines

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        for row, line in enumerate(self.lines, start=1):
            if self._row(row).contains(event.position().toPoint()):
                self.clicked.emit(line.member.name)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, metrics = self._theme, QFontMetrics(self._fonts[1])
        widths = [
            max(metrics.horizontalAdvance(h), metrics.horizontalAdvance("8,888,888")) + theme.px(8)
            for h in self.headings
        ]
        while len(widths) > 1 and sum(widths) > self.width() - theme.px(_LEAST_LABEL):
            widths.pop()  # the last columns matter least
        lefts = [self.width() - sum(widths[column:]) for column in range(len(widths) + 1)]
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme.surface))
            for row, line in enumerate([None, *self.lines]):
                if not event.region().intersects(box := self._row(row)):
                    continue
                painter.fillRect(box.left(), box.bottom(), box.width(), 1, QColor(theme.grid if line else theme.border))
                painter.setPen(
                    QColor(theme.muted if line is None else theme.warning if line.has_stopped else theme.ink)
                )
                for column, width in enumerate(widths):
                    painter.setFont(self._fonts[bool(line and line.best[column])])
                    text = line.cells[column] if line else self.headings[column]
                    painter.drawText(
                        QRect(lefts[column], box.top(), width, box.height()),
                        _MIDDLE | Qt.AlignmentFlag.AlignRight,
                        text,
                    )
                if line:
                    painter.fillRect(0, box.center().y() - theme.px(1), theme.px(15), theme.px(4), line.member.colour)
                    painter.setFont(self._fonts[0])
                    name = QRect(theme.px(21), box.top(), lefts[0] - theme.px(21), box.height())
                    label = line.member.label + (" (diverged)" if line.has_stopped else "")
                    painter.drawText(
                        name, _MIDDLE, metrics.elidedText(label, Qt.TextElideMode.ElideRight, name.width())
                    )

    def _row(self, row: int) -> QRect:
        height = max(self._theme.px(15), min(self._theme.px(27), self.height() // (len(self.lines) + 1)))
        return QRect(0, row * height, self.width(), height)
