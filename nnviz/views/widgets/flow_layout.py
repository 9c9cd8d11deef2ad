"""A layout that wraps, so that nothing is cut off in a narrow window or with large text."""

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QLayout, QLayoutItem


class FlowLayout(QLayout):
    def __init__(self, gap: int, push_after_first: bool = False) -> None:
        """With `push_after_first`, all but the first item keep to the right."""
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self._gap, self._pushes = gap, push_after_first
        self._items: list[QLayoutItem] = []

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        lines = self._lines(width)
        return sum(_height(line) for line in lines) + self._gap * max(0, len(lines) - 1)

    def sizeHint(self) -> QSize:
        return QSize(0, _height(self._items))

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        top = rect.top()
        for line in self._lines(rect.width()):
            spare = rect.width() + self._gap - sum(item.sizeHint().width() + self._gap for item in line)
            left = rect.left()
            for item in line:
                if self._pushes and item is not self._items[0]:
                    left, spare = left + max(0, spare), 0
                size = item.sizeHint().boundedTo(QSize(rect.width(), rect.height() + 1000))
                item.setGeometry(QRect(QPoint(left, top + (_height(line) - size.height()) // 2), size))
                left += size.width() + self._gap
            top += _height(line) + self._gap

    def _lines(self, width: int) -> list[list[QLayoutItem]]:
        lines: list[list[QLayoutItem]] = []
        room = -1
        for item in self._items:
            if item.isEmpty():
                continue
            if item.sizeHint().width() > room:
                lines.append([])
                room = width
            lines[-1].append(item)
            room -= item.sizeHint().width() + self._gap
        return lines


def _height(items: list[QLayoutItem]) -> int:
    return max((item.sizeHint().height() for item in items), default=0)
