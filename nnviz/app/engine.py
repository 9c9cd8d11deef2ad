"""The window's end of the connection to the engine process."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from nnviz.messages import commands
from nnviz.messages.frames import Answer, Failed, Frame, Refused
from nnviz.processes import engine
from nnviz.processes.child import ChildProcess
from nnviz.spec.disk import remove_drafts

OnAnswer = Callable[[Answer], None]
_STUCK_SECONDS = 5.0


class Sent(NamedTuple):
    command: commands.Answered
    on_answer: OnAnswer | None


class Engine(QObject):
    """Its signals are emitted, and answers are handed on, on the GUI thread."""

    frame_ready = Signal(object)
    failed = Signal(object)  # a Failed
    stopped = Signal()  # the process has ended by itself, or was stuck; `restart` gives a new one
    waiting = Signal()  # a command has been sent to an engine that owed nothing
    _arrived = Signal()

    def __init__(self, parent: QObject | None = None, process: ChildProcess | None = None) -> None:
        """`process` is one that has been started ahead of the window."""
        super().__init__(parent)
        self.unanswered: list[Sent] = []
        self._is_open = False
        self._waiting_since: float | None = None
        # A timer of 0 fires after the paint events that the frame has caused, and fires when hidden too.
        self._after_painting = QTimer(self, singleShot=True, interval=0)
        self._after_painting.timeout.connect(self._acknowledge)
        self._arrived.connect(self._receive_all, Qt.ConnectionType.QueuedConnection)
        self._connect(process or engine.start())

    @property
    def is_idle(self) -> bool:
        """Whether the last frame is the final word on every command so far."""
        return self._settled_after == self.commands_sent

    @property
    def silent_seconds(self) -> float:
        """For how long a command has had no response."""
        return 0.0 if self._waiting_since is None else time.monotonic() - self._waiting_since

    def send(self, command: commands.Command, on_answer: OnAnswer | None = None) -> None:
        if not self._is_open:
            if on_answer and isinstance(command, commands.SaveRun | commands.Check):
                on_answer(Refused(command.id, "nnviz cannot do that: the engine has stopped."))
            return
        if isinstance(command, commands.NewGeneration):
            self._generation = command.id
        if isinstance(command, commands.Answered):
            self.unanswered.append(Sent(command, on_answer))
        if not isinstance(command, commands.Uncounted):
            self.commands_sent += 1
            if self._waiting_since is None:
                self._waiting_since = time.monotonic()
                self.waiting.emit()
        self.process.connection.send(command)

    def overrule_edits(self) -> None:
        """The answers to all edits so far will be ignored."""
        self.unanswered = [sent for sent in self.unanswered if not isinstance(sent.command, commands.Editing)]

    def wait_until(self, is_done: Callable[[], bool], seconds: float = math.inf) -> bool:
        """Blocks, and meanwhile delivers only what the engine sends: no input, timer or painting."""
        deadline = time.monotonic() + seconds
        while not is_done() and self._is_open and time.monotonic() < deadline:
            if self._after_painting.isActive():
                self._after_painting.stop()
                self._acknowledge()
            self._receive(0.05)
        return is_done()

    def finish_saving(self) -> None:
        """However slow the disk is. An engine that obeys no command is given up."""
        while not self.wait_until(lambda: not self._is_saving, _STUCK_SECONDS / 5) and self._is_open:
            if self.silent_seconds > _STUCK_SECONDS:
                self.give_up()

    def give_up(self) -> None:
        self._disconnect(seconds=0)
        self.stopped.emit()

    def restart(self) -> list[Sent]:
        """Gives the commands that the old process left unanswered."""
        lost, self.unanswered = self.unanswered, []
        self._connect(engine.start())
        return lost

    def close(self) -> None:
        self.blockSignals(True)
        self.finish_saving()
        self._disconnect()

    @property
    def _is_saving(self) -> bool:
        return any(isinstance(sent.command, commands.SaveRun) for sent in self.unanswered)

    def _connect(self, process: ChildProcess) -> None:
        self.process, self._is_open = process, True
        self.commands_sent = self._generation = 0
        self._settled_after = -1  # this many commands
        self._received_at = 0.0
        self._has_a_run = False
        process.connection.on_arrival = self._arrived.emit
        self._arrived.emit()

    def _disconnect(self, seconds: float = 0.3) -> None:
        self._is_open, self._waiting_since = False, None
        self._after_painting.stop()
        self.process.connection.on_arrival = lambda: None
        self.process.stop(seconds)
        for command, _ in self.unanswered:
            if isinstance(command, commands.SaveRun):
                remove_drafts(command.path)

    @Slot()
    def _receive_all(self) -> None:
        while self._is_open and self.process.connection.has_messages:
            self._receive(0)

    def _receive(self, seconds: float) -> None:
        message = None
        try:
            with suppress(Empty):
                message = self.process.connection.receive(seconds)
        except EOFError:
            self.give_up()
        if isinstance(message, Frame):
            self._on_frame(message)
        elif isinstance(message, Failed):
            self.failed.emit(message)
        elif message is not None:
            self._on_answer(message)

    def _on_frame(self, frame: Frame) -> None:
        self._received_at, self._has_a_run = time.perf_counter(), True
        self._after_painting.start()
        self._settled_after = frame.commands_obeyed if frame.is_settled else -1
        self._waiting_since = None if frame.commands_obeyed == self.commands_sent else time.monotonic()
        if frame.generation == self._generation:
            self.frame_ready.emit(frame)

    def _on_answer(self, answer: Answer) -> None:
        if isinstance(answer, Refused) and not self._has_a_run:
            self._waiting_since = None  # no frame will follow
        ids = [sent.command.id for sent in self.unanswered]
        if answer.command_id not in ids:
            return
        command, on_answer = self.unanswered.pop(place := ids.index(answer.command_id))
        if isinstance(command, commands.Editing):  # earlier ones that have no answer were superseded by this one
            earlier = self.unanswered[:place]
            self.unanswered[:place] = [sent for sent in earlier if not isinstance(sent.command, commands.Editing)]
        if on_answer:
            on_answer(answer)

    @Slot()
    def _acknowledge(self) -> None:
        self.send(commands.Acknowledge(time.perf_counter() - self._received_at))
