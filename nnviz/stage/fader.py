"""Fades a view while its picture is out of date and the new one is slow to compute."""

import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnviz.views.view import View

_PATIENCE_SECONDS = 0.3  # a shorter wait would only flicker
_OPACITY = 0.8


class Fader(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._view = view
        self._since: float | None = None
        self.hide()

    def follow(self) -> None:
        """Call after each frame. Frames keep arriving while an analysis is running."""
        if not any(feed.is_outdated for feed in self._view.feeds):
            if self._since is not None:
                self._since = None
                self.hide()
        elif self._since is None:
            self._since = time.monotonic()
        elif time.monotonic() - self._since > _PATIENCE_SECONDS:
            self.setGeometry(self._view.body.contentsRect().adjusted(0, self._view.controls.geometry().height(), 0, 0))
            self.raise_()
            self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = QColor(self._view.theme.surface)
        colour.setAlphaF(_OPACITY)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour)
