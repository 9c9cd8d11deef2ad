"""A table of live figures. It writes only the rows in sight, and repaints only the cells that have changed."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QRegion, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from nnviz.views.data_canvas import LEFT, RIGHT, DataCanvas, font, write
from nnviz.views.notation import number
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import describe


def figure(value: float) -> str:
    """Four digits, where they fit a column."""
    return number(value, 3 if 0 < abs(value) < 1e-3 else 4)


class LiveTable(DataCanvas):
    """The first column takes the spare room. Columns that do not fit are left off the end."""

    def __init__(
        self, theme: Theme, name: str, live: int, zooms: tuple[float, float], widest: str = "−0.008888"
    ) -> None:
        """The `live` columns after the first are in bold. The text is sized to the room, within `zooms`."""
        super().__init__(theme, name)
        self._live, self._widest = live, widest
        self._metrics = QFontMetrics(font(theme, bold=True))
        self._zooms, self._zoom = zooms, 1.0
        self.line = self.plain_line = self._metrics.height() + theme.px(2)
        self.headings: Sequence[str] = ()
        self.rows: list[Sequence[str]] = []  # those in sight
        self._longest_first = ""
        self.spare = 0.0  # the share of the width that is kept free on the right, for a subclass
        self._count = 0
        self._cells: Callable[[int], Sequence[str]] = lambda row: ()
        self._edges: list[float] = []
        self.bar = QScrollBar(Qt.Orientation.Vertical, self)
        describe(self.bar, f"Scroll {name.lower()}")
        self.bar.valueChanged.connect(self._scrolled)
        self.bar.hide()

    def show_rows(
        self, headings: Sequence[str], count: int, cells: Callable[[int], Sequence[str]], longest_first: str = ""
    ) -> None:
        """The first column makes room for `longest_first`, at the cost of the last ones."""
        is_reshaped = (headings, count, longest_first) != (self.headings, self._count, self._longest_first)
        self.headings, self._count, self._cells, self._longest_first = headings, count, cells, longest_first
        if is_reshaped:
            self._arrange()
        self._fill()

    def box(self, row: int, column: int) -> QRectF:
        """Of a row in sight; the headings are row −1."""
        left, right = self._edges[column : column + 2]
        return QRectF(left, (row + 1) * self.line, right - left, self.line)

    def fitted_into_first_column(self, names: tuple[str, str], between: str) -> list[str]:
        """Shortened in the middle, as far as is needed for both to show."""
        metrics = QFontMetrics(font(self.theme, self._zoom))
        room = int(self._edges[1]) - metrics.horizontalAdvance(between) - self.theme.px(4)
        spare = [room - min(metrics.horizontalAdvance(other), room // 2) for other in reversed(names)]
        return [metrics.elidedText(n, Qt.TextElideMode.ElideMiddle, w) for n, w in zip(names, spare, strict=True)]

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
                    painter.setFont(font(theme, 0.95 * min(1, self._zoom) if row < 0 else self._zoom, is_live))
                    colour = theme.ink if is_live or (row >= 0 and not column) else theme.muted
                    write(
                        painter,
                        box,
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
        right = self.width() * (1 - self.spare) - px(10)
        wanted = [min(max(0.92 * advance(text), advance(self._widest)), px(130)) + px(8) for text in self.headings[1:]]
        first_wanted = advance(self._longest_first) + px(8)
        least = max(min(px(90), right / 4), min(first_wanted, 0.6 * right))
        by_height = max(1, self.height() / (self.plain_line * (self._count + 1)))
        fitting = int(20 * min(by_height, right / (sum(wanted) + max(px(125), first_wanted)))) / 20
        self._zoom = min(max(self._zooms[0], fitting), self._zooms[1])
        self.line = int(self.plain_line * max(self._zoom, min(by_height, 1.7 * self._zoom)))
        ends = [end for end in accumulate(self._zoom * width for width in wanted) if end <= right - least]
        first = min(right - max(ends, default=0), self._zoom * max(px(230), first_wanted))
        self._edges = [0, first, *(first + end for end in ends)]
        room = max(1, self.height() // self.line - 1)
        self.bar.setPageStep(room)
        self.bar.setRange(0, max(0, self._count - room))
        self.bar.setGeometry(self.width() - px(8), self.line, px(8), self.height() - self.line)
        self.bar.setVisible(self._count > room)
        self.update()

    def _fill(self) -> None:
        first = self.bar.value()
        rows = [self._cells(row) for row in range(first, min(self._count, first + self.bar.pageStep()))]
        for row, (old, new) in enumerate(zip(self.rows, rows, strict=False)):
            for column, (before, after) in enumerate(zip(old[: len(self._edges) - 1], new, strict=False)):
                if before != after:
                    self.update(self.box(row, column).toAlignedRect())
        self.rows = rows
