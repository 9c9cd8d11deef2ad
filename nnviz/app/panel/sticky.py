"""Keeps one row of a scroll area in sight."""

from PySide6.QtCore import QEvent, QObject, QPoint, Slot
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from nnviz.views.theme import Theme

_MOVES = (QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.ShowToParent, QEvent.Type.HideToParent)


class Sticky(QWidget):
    """The row scrolls with the rest until it reaches the top or the bottom edge, and stays there, over the others.

    An empty widget keeps its place in the layout.
    """

    def __init__(self, theme: Theme, scroll: QScrollArea, row: QWidget) -> None:
        super().__init__(scroll.viewport())
        self._theme, self._viewport, self._row = theme, scroll.viewport(), row
        self._margin = 0  # round the row, while it is at an edge
        section = row.parentWidget()
        assert section is not None
        layout = section.layout()
        assert layout is not None
        self._slot = QWidget(section)
        layout.replaceWidget(row, self._slot)
        row.setParent(self)
        for watched in (row, self._slot, section, self._viewport):
            watched.installEventFilter(self)
        scroll.verticalScrollBar().valueChanged.connect(self._place)
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _MOVES:
            self._place()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._margin:
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), QColor(self._theme.surface))
                painter.fillRect(0, 0 if self.y() else self.height() - 1, self.width(), 1, QColor(self._theme.faint))

    @Slot()
    def _place(self) -> None:
        row, slot, viewport = self._row, self._slot, self._viewport
        height = row.sizeHint().height()
        slot.setFixedHeight(height)
        for part in (slot, self):
            part.setVisible(not row.isHidden())
        corner = slot.mapTo(viewport, QPoint())
        self._margin = margin = 0 if 0 <= corner.y() <= viewport.height() - height else self._theme.px(5)
        top = max(0, min(corner.y(), viewport.height() - height - 2 * margin))
        self.setGeometry(0, top, viewport.width(), height + 2 * margin)
        row.setGeometry(corner.x(), margin, slot.width(), height)
        self.raise_()
