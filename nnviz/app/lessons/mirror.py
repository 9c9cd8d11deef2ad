"""The pictures on the presenter's console: a mirror of the audience's screen, and the next slide."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QPointF, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnviz.app.lessons.audience import Audience
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import describe

_SHORTEST_GAP_MS = 60
_SHARE_OF_THE_TIME = 0.15  # of the GUI thread, so that the audience's frames and training come first


class Print(QWidget):
    """Shows a pixmap, scaled to fit."""

    def __init__(self, theme: Theme, name: str, tip: str) -> None:
        super().__init__()
        describe(self, name, tip)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._theme, self.picture, self._scaled = theme, QPixmap(), QPixmap()

    def show_picture(self, picture: QPixmap) -> None:
        self.picture, self._scaled = picture, QPixmap()
        self.update()

    def box(self) -> QRectF:
        size = QSizeF(self.picture.size()).scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio)
        return QRectF(QPointF(round((self.width() - size.width()) / 2), 0), size)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scaled = QPixmap()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture.isNull():
            return
        box = self.box()
        if self._scaled.isNull():
            width = max(1, round(box.width() * self.devicePixelRatioF()))
            self._scaled = self.picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        with QPainter(self) as painter:
            painter.drawPixmap(box.toRect(), self._scaled)
            painter.setPen(self._theme.pen(self._theme.faint, 1 / self._theme.scale))
            painter.drawRect(box.adjusted(0, 0, -1, -1))


class Mirror(Print):
    """A live copy of the audience's screen. It forwards mouse events, so the lecturer need not turn round."""

    def __init__(self, theme: Theme, audience: Audience) -> None:
        super().__init__(theme, "The audience’s screen", "What the audience sees. Point, click and drag in it.")
        self.setMouseTracking(True)
        self._audience, self._gap = audience, _SHORTEST_GAP_MS
        self._waiting = QTimer(self, singleShot=True)
        self._waiting.timeout.connect(self._reflect)
        audience.repainted.connect(self.reflect_soon)
        self.is_awake = self._is_passing = False

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and not self.picture.isNull():
            if event.type() == QEvent.Type.MouseButtonDblClick:
                self._pass_on(event, QEvent.Type.MouseButtonPress)
            self._pass_on(event, event.type())
            return True
        return super().event(event)

    def _pass_on(self, event: QMouseEvent, kind: QEvent.Type) -> None:
        """Forwards an event. Qt sends it back here until a press has been forwarded, hence the re-entry guard."""
        if self._is_passing:
            return
        box, audience = self.box(), self._audience
        there = (event.position() - box.topLeft()) * (audience.width() / box.width())
        passed = QMouseEvent(
            kind, there, audience.mapToGlobal(there), event.button(), event.buttons(), event.modifiers()
        )
        self._is_passing = True
        QCoreApplication.sendEvent(audience.windowHandle(), passed)
        self._is_passing = False

    def set_awake(self, is_awake: bool) -> None:
        """With one screen the mirror is hidden behind the audience's window, so it captures no pictures."""
        self.is_awake = is_awake
        self.reflect_soon()

    def reflect_soon(self) -> None:
        if not self._waiting.isActive():
            self._waiting.start(self._gap)

    def _reflect(self) -> None:
        if self.is_awake and self.isVisible():
            began = time.perf_counter()
            self.show_picture(self._audience.grab())
            self.repaint()
            self._gap = max(_SHORTEST_GAP_MS, round(1000 * (time.perf_counter() - began) / _SHARE_OF_THE_TIME))
