"""Replaces an engine process that has stopped, and brings the run back."""

from PySide6.QtCore import QObject, Slot

from nnviz.app.message import Message
from nnviz.app.session import Session
from nnviz.messages import commands
from nnviz.messages.frames import Frame, Refused
from nnviz.spec.files import RUN_SUFFIX

# The run itself may be what stops the engine, as by using up the memory.
_TRIES_AT_THE_STEP, _MOST_TRIES = 2, 4


class EngineRestarter(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._tries = 0  # since the run was last back at its step
        self._step = 0
        session.engine.stopped.connect(self._on_stopped)
        session.frame_ready.connect(self._on_frame)

    @Slot(object)
    def _on_frame(self, frame: Frame) -> None:
        if frame.is_settled or frame.playing or frame.step >= self._step:
            self._tries, self._step = 0, frame.step

    @Slot()
    def _on_stopped(self) -> None:
        self._tries += 1
        if self._tries <= _MOST_TRIES:
            self._restart()
            return
        text = "The training engine keeps stopping, perhaps for lack of memory. Your experiment can still be saved."
        self._session.say(Message(text, (("Try again", self._try_again),)))

    def _try_again(self) -> None:
        if not self._session.engine.process.is_running:
            self._tries = _TRIES_AT_THE_STEP + 1
            self._restart()

    def _restart(self) -> None:
        session, engine = self._session, self._session.engine
        lost = engine.restart()
        session.send_the_settings()
        if session.has_no_work:
            for sent in lost:
                engine.send(*sent)
            return
        revisits = [sent.command.step for sent in lost if isinstance(sent.command, commands.Revisit)]
        self._step = 0 if self._tries > _TRIES_AT_THE_STEP else (revisits or [self._step])[-1]
        files = (session.work.copy, session.path)
        session.revisit(self._step, next((file for file in files if file and file.suffix.lower() == RUN_SUFFIX), None))
        text = f"The training engine stopped, and has been restarted. The run is back at step {self._step:,}, paused."
        for command, on_answer in lost:
            if isinstance(command, commands.SaveRun | commands.Check) and on_answer:
                on_answer(Refused(command.id, "nnviz was interrupted: the engine stopped.", is_fault=True))
            if isinstance(command, commands.SaveRun) and not command.is_light:
                text += f" {command.path.name} was not saved."
        if any(
            isinstance(sent.command, commands.Editing) and not isinstance(sent.command, commands.Revisit)
            for sent in lost
        ):
            text += " Your last change was not made."
        session.say(Message(text))
