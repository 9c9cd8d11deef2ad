"""A dialog that opens in the middle of a drag swallows the release, and the drag would go on with no button held."""

import shiboken6
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

_LEFT = Qt.MouseButton.LeftButton


class DragCanceller(QObject):
    """Ends such a drag at the pointer's last position."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._held: QWidget | None = None
        self._at = QPointF()
        window.create()
        window.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            self._at = event.globalPosition()
            if not event.buttons() & _LEFT:
                self._held = None
            elif event.button() == _LEFT:
                self._held = self._window.childAt(event.position().toPoint())
        elif event.type() == QEvent.Type.WindowBlocked and (held := self._held) is not None:
            self._held = None
            if shiboken6.isValid(held) and not isinstance(held, QAbstractButton):  # a release would click a button
                keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
                release = QMouseEvent(
                    QEvent.Type.MouseButtonRelease, held.mapFromGlobal(self._at), self._at, _LEFT, *keys
                )
                QApplication.sendEvent(held, release)
        return False
