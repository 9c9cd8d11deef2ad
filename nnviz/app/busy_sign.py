"""Shows that the engine is at work when nothing else moves: it is starting, loading, or in a slow step."""

import time

from PySide6.QtCore import QRectF, Qt, QTimer, Slot
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from nnviz.app.session import Session
from nnviz.messages.frames import Frame
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.labels import plain_label

_PATIENCE_SECONDS, _STUCK_SECONDS = 0.4, 10
_TICK_MS = 80


class _Spinner(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setFixedSize(theme.px(18), theme.px(18))

    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._theme.pen(QColor(self._theme.ink), 2))
            inset, turn = self._theme.px(2), time.monotonic() % 1
            painter.drawArc(QRectF(self.rect()).adjusted(inset, inset, -inset, -inset), int(-turn * 5760), 4000)


class BusySign(QFrame):
    """It floats over the foot of its parent, so that nothing moves when it comes."""

    def __init__(self, theme: Theme, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self._theme, self._session, self._parent = theme, session, parent
        self._spinner, self.words = _Spinner(theme), plain_label(font=theme.font(1.05))
        self.restart = text_button("Restart the engine", "The run comes back where it was")
        self.restart.clicked.connect(session.engine.give_up)
        row = QHBoxLayout(self)
        row.setContentsMargins(theme.px(12), theme.px(8), theme.px(14), theme.px(8))
        row.setSpacing(theme.px(9))
        for part in (self._spinner, self.words, self.restart):
            row.addWidget(part, 0, Qt.AlignmentFlag.AlignVCenter)
        self._step, self._slow_since = -1, 0.0
        self._ticking = QTimer(self, interval=_TICK_MS)  # it stops at rest
        self._ticking.timeout.connect(self._look)
        self._ticking.start()
        session.frame_ready.connect(self._on_frame)
        session.engine.waiting.connect(self._wake)
        self.hide()

    @Slot()
    def _wake(self) -> None:
        if not self._ticking.isActive():
            self._ticking.start()

    @Slot(object)
    def _on_frame(self, frame: Frame) -> None:
        if not frame.is_in_a_slow_step:
            self._slow_since = 0.0
        elif frame.step != self._step or not self._slow_since:
            self._slow_since = time.monotonic()
            self._wake()
        self._step = frame.step
        if not self.isHidden():
            self._look()

    def _look(self) -> None:
        silent = self._session.engine.silent_seconds
        slow = time.monotonic() - self._slow_since if self._slow_since else 0.0
        if not (silent or slow):
            self._ticking.stop()
        self.setVisible((seconds := max(silent, slow)) > _PATIENCE_SECONDS)
        if self.isHidden():
            return
        doing = "Working"
        if self._session.frame is None:
            doing = "Starting"
        elif slow > silent:
            doing = f"Computing step {self._step + 1:,}"
        self.words.setText(f"{doing}… {seconds:.0f} s" if seconds >= 3 else f"{doing}…")
        self.restart.setVisible(silent > _STUCK_SECONDS)
        self.adjustSize()
        self.move(
            (self._parent.width() - self.width()) // 2, self._parent.height() - self.height() - self._theme.px(72)
        )
        self.raise_()
        self._spinner.update()
