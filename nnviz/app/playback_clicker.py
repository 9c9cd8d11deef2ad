"""Plays, pauses and rewinds the run with a presentation clicker."""

from PySide6.QtCore import QObject, Slot

from nnviz.app.session import Session
from nnviz.messages.commands import Pause, Seek
from nnviz.messages.frames import Frame


class PlaybackClicker(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._pauses: list[int] = []  # the steps from which this run was played, in rising order
        self._last: Frame | None = None
        session.frame_ready.connect(self._on_frame)

    def press(self, by: int) -> None:
        """Forwards plays or pauses. Back goes to the previous pause, so that the same stretch can be played again."""
        session = self._session
        if by > 0:
            session.toggle_playing()
        elif session.frame:
            self._forget_from(session.frame.step)
            session.intend(Pause())
            session.intend(Seek(self._pauses.pop() if self._pauses else 0))

    def _forget_from(self, step: int) -> None:
        self._pauses = [pause for pause in self._pauses if pause < step]

    @Slot(object)
    def _on_frame(self, frame: Frame) -> None:
        last, self._last = self._last, frame
        if last is None or frame.generation != last.generation:
            self._pauses = []
        elif frame.playing and not last.playing:
            self._forget_from(last.step)
            self._pauses.append(last.step)
