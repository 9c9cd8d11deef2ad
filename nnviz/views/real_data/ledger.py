"""A table of live figures. It writes only the rows in sight, and repaints only the cells that have changed."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QRegion, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from nnviz.views.real_data.sheet import LEFT, RIGHT, Sheet, font, write
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import describe


class Ledger(Sheet):
    """The first column takes the spare room. Columns that do not fit are left off the end."""

    def __init__(self, theme: Theme, name: str, live: int, widest: str = "−0.00888") -> None:
        """The `live` columns after the first are in bold."""
        super().__init__(theme, name)
        self._live, self._widest = live, widest
        self._metrics = QFontMetrics(font(theme, bold=True))
        self.line = self._metrics.height() + theme.px(2)
        self.headings: Sequence[str] = ()
        self.rows: list[Sequence[str]] = []  # those in sight
        self.spare = 0.0  # the share of the width that is kept free on the right, for a subclass
        self._count = 0
        self._cells: Callable[[int], Sequence[str]] = lambda row: ()
        self._edges: list[float] = []
        self.bar = QScrollBar(Qt.Orientation.Vertical, self)
        describe(self.bar, f"Scroll {name.lower()}")
        self.bar.valueChanged.connect(self._scrolled)
        self.bar.hide()

    def show_rows(self, headings: Sequence[str], count: int, cells: Callable[[int], Sequence[str]]) -> None:
        is_reshaped = headings != self.headings or count != self._count
        self.headings, self._count, self._cells = headings, count, cells
        if is_reshaped:
            self._arrange()
        self._fill()

    def box(self, row: int, column: int) -> QRectF:
        """Of a row in sight; the headings are row −1."""
        left, right = self._edges[column : column + 2]
        return QRectF(left, (row + 1) * self.line, right - left, self.line)

    def spare_box(self, row: int) -> QRectF:
        left = self._edges[-1] + self.theme.px(12)
        return QRectF(left, (row + 1) * self.line, self.width() - self.theme.px(12) - left, self.line)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self._fill()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.event(event)

    def draw(self, painter: QPainter, dirty: QRegion) -> None:
        theme = self.theme
        for row, cells in enumerate([self.headings, *self.rows], start=-1):
            for column, text in enumerate(cells[: len(self._edges) - 1]):
                box = self.box(row, column)
                if text and dirty.intersects(box.toRect().adjusted(2, 1, -2, -1)):
                    is_live = row >= 0 and 0 < column <= self._live
                    painter.setFont(font(theme, 0.95 if row < 0 else 1.0, is_live))
                    colour = theme.ink if is_live or (row >= 0 and not column) else theme.muted
                    write(
                        painter,
                        box.adjusted(theme.px(6) * bool(column), 0, 0, 0),
                        text,
                        colour,
                        RIGHT if column else LEFT,
                    )
        painter.fillRect(QRectF(0, self.line - 1, self.width(), 1), QColor(theme.border))

    def _scrolled(self) -> None:
        self._fill()
        self.update()

    def _arrange(self) -> None:
        px, advance = self.theme.px, self._metrics.horizontalAdvance
        room = max(1, self.height() // self.line - 1)
        self.bar.setRange(0, max(0, self._count - room))
        self.bar.setPageStep(room)
        self.bar.setGeometry(self.width() - px(8), self.line, px(8), self.height() - self.line)
        self.bar.setVisible(self._count > room)
        right = self.width() * (1 - self.spare) - px(10)
        least = min(px(110), right / 3)
        widths: list[int] = []
        for heading in self.headings[1:]:
            width = min(max(advance(heading), advance(self._widest)), px(130)) + px(9)
            if sum(widths) + width > right - least:
                break
            widths.append(width)
        first = min(right - sum(widths), px(230))
        self._edges = [0, *(first + sum(widths[:column]) for column in range(len(widths) + 1))]
        self.update()

    def _fill(self) -> None:
        first = self.bar.value()
        rows = [self._cells(row) for row in range(first, min(self._count, first + self.bar.pageStep()))]
        for row, (old, new) in enumerate(zip(self.rows, rows, strict=False)):
            for column, (before, after) in enumerate(zip(old[: len(self._edges) - 1], new, strict=False)):
                if before != after:
                    self.update(self.box(row, column).toAlignedRect())
        self.rows = rows
