"""The GUI side's handle on the model thread."""

import math
import time
from collections.abc import Callable
from queue import SimpleQueue

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QThread, QTimer, Signal, Slot

from nnviz.messages.commands import Acknowledge, Command, NewGeneration, Quit
from nnviz.messages.frames import Frame, Notice
from nnviz.runtime.loop import Loop


class ModelThread(QThread):
    frame_ready = Signal(object)
    noticed = Signal(object)

    def __init__(self, inbox: SimpleQueue[Command], parent: QObject) -> None:
        super().__init__(parent)
        self.setObjectName("nnviz model")
        self._inbox = inbox

    def run(self) -> None:
        Loop(self._inbox, self.frame_ready.emit, self.noticed.emit).run()


class Engine(QObject):
    """Its signals are emitted on the GUI thread."""

    frame_ready = Signal(object)
    noticed = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._inbox: SimpleQueue[Command] = SimpleQueue()
        self._generation = self._commands_sent = 0
        self._settled_after = -1  # this many commands
        self._is_open = True
        # A timer of 0 fires after the paint events that the frame has caused, and fires when hidden too.
        self._after_painting = QTimer(self, singleShot=True, interval=0)
        self._after_painting.timeout.connect(self._acknowledge)
        self._thread = ModelThread(self._inbox, self)
        self._thread.frame_ready.connect(self._on_frame, Qt.ConnectionType.QueuedConnection)
        self._thread.noticed.connect(self._on_notice, Qt.ConnectionType.QueuedConnection)
        self._thread.start()

    @property
    def commands_sent(self) -> int:
        return self._commands_sent

    @property
    def is_idle(self) -> bool:
        """Whether the last frame is the final word on every command so far."""
        return self._settled_after == self._commands_sent

    def send(self, command: Command) -> None:
        self._generation += isinstance(command, NewGeneration)
        self._commands_sent += 1
        self._inbox.put(command)

    def wait_until(self, is_done: Callable[[], bool], seconds: float = math.inf) -> bool:
        """Blocks, and meanwhile delivers only what the model thread sends: no input, timer or painting."""
        deadline = time.monotonic() + seconds
        while not is_done() and self._thread.isRunning() and time.monotonic() < deadline:
            time.sleep(0.001)
            QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)
        return is_done()

    def close(self) -> None:
        self._is_open = False
        self.send(Quit())
        self._thread.wait()

    @Slot(object)
    def _on_frame(self, frame: Frame) -> None:
        self._after_painting.start()
        self._settled_after = frame.commands_obeyed if frame.is_settled else -1
        if self._is_open and frame.generation == self._generation:
            self.frame_ready.emit(frame)

    @Slot(object)
    def _on_notice(self, notice: Notice) -> None:
        if self._is_open:
            self.noticed.emit(notice)

    @Slot()
    def _acknowledge(self) -> None:
        self._inbox.put(Acknowledge())
