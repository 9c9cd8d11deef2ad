"""The full-screen window that the audience sees."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QColor,
    QCursor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QResizeEvent,
    QScreen,
)
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnviz.app.drag_canceller import DragCanceller

_DIMMED = QColor(0, 0, 0, 150)
_TYPING_MS = 3000
_SPOT = 0.14  # the spotlight's radius, as a fraction of the height


class ScreenOverlay(QWidget):
    """Blacks the slide out, or dims all but a circle round the pointer."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.is_blank = self.is_spotlit = False
        self.centre = QPoint()
        self.hide()

    def draw(self, is_blank: bool, is_spotlit: bool) -> None:
        self.is_blank, self.is_spotlit = is_blank, is_spotlit
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not is_blank)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, is_blank)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setVisible(is_blank or is_spotlit)
        self.raise_()
        self.update()

    def point_at(self, centre: QPoint) -> None:
        before, self.centre = self._spot(), centre
        if not self.is_blank:
            self.update(before.united(self._spot()).adjusted(-2, -2, 2, 2))

    def paintEvent(self, event: QPaintEvent) -> None:
        shade = QPainterPath()
        shade.addRect(self.rect())
        if not self.is_blank:
            shade.addEllipse(self._spot())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(shade, QColor("black") if self.is_blank else _DIMMED)

    def _spot(self) -> QRect:
        radius = round(_SPOT * self.height())
        return QRect(self.centre - QPoint(radius, radius), self.centre + QPoint(radius, radius))


class Audience(QWidget):
    closed = Signal()
    repainted = Signal()
    slide_wanted = Signal(int)  # counted from 0

    def __init__(self, page: QWidget, actions: Iterable[QAction]) -> None:
        super().__init__()
        self.setWindowTitle("nnviz: the audience’s screen")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.addActions(list(actions))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(page)
        page.show()
        page.setFocus()  # otherwise the slide's first button would show a focus ring
        self.veil = ScreenOverlay(self)
        self.veil.centre = QPoint(-1, -1)
        self._typed = ""
        self._forgetting = QTimer(self, singleShot=True, interval=_TYPING_MS)
        DragCanceller(self)
        self.windowHandle().installEventFilter(self)  # sees the pointer, whichever widget it is over

    def fill(self, screen: QScreen) -> None:
        if self.isVisible() and self.geometry() == screen.geometry():
            return
        self.hide()  # a window manager will not move a full-screen window
        self.setWindowState(Qt.WindowState.WindowNoState)
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self.showFullScreen()
        QTimer.singleShot(0, self, self.activateWindow)

    def toggle_blank(self) -> None:
        self.veil.draw(not self.veil.is_blank, self.veil.is_spotlit)

    def toggle_spotlight(self) -> None:
        if not self.rect().contains(self.veil.centre):
            pointer = self.mapFromGlobal(QCursor.pos())
            self.veil.centre = pointer if self.rect().contains(pointer) else self.rect().center()
        self.veil.draw(False, not self.veil.is_spotlit)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:
            self.repainted.emit()
        elif event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.text().isdecimal():
            event.accept()  # digits are slide numbers here, not shortcuts for the studio's views
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            self.veil.point_at(event.position().toPoint())
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing a slide's number and then Return goes to that slide, as in other presentation programs."""
        typed, self._typed = self._typed if self._forgetting.isActive() else "", ""
        if event.text().isdecimal():
            self._typed = typed[-3:] + event.text()
            self._forgetting.start()
        elif typed and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.slide_wanted.emit(int(typed) - 1)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.veil.setGeometry(self.rect())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
