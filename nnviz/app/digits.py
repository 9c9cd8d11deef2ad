"""Switches to the digit views when MNIST is loaded, because a plot of two pixels shows nothing useful."""

from PySide6.QtCore import QObject, Slot

from nnviz.app.session import Session
from nnviz.messages.frames import Frame
from nnviz.messages.images import has_digits
from nnviz.spec.scene import Layout
from nnviz.views.images.digit import DIGIT_ROWS


class GoToDigits(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._had_digits = session, False
        session.frame_ready.connect(self._on_frame)

    @Slot(object)
    def _on_frame(self, frame: Frame) -> None:
        had_digits, self._had_digits = (
            self._had_digits,
            frame.description.has("dense layers") and has_digits(frame.description.data),
        )
        if self._had_digits and not had_digits and self._session.scene.layout.rows == Layout().rows:
            self._session.rearrange(DIGIT_ROWS)
