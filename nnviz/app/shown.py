"""A window opened by `nnviz.show`. When its caller exits, it closes and keeps its work for recovery."""

from contextlib import suppress
from pathlib import Path
from queue import Empty

from PySide6.QtCore import QObject, Qt, Signal, Slot

from nnviz.app.exporting.copies import Copies
from nnviz.app.launch import application, close_on_signals
from nnviz.app.preferences import Preferences
from nnviz.app.window import Window
from nnviz.messages.shown import CloseWindow, CopyOfTheRun, SendTheRun, ShowRun, WindowIsOpen
from nnviz.processes.child import ChildProcess
from nnviz.processes.connection import Connection


class _Caller(QObject):
    _arrived = Signal()

    def __init__(self, connection: Connection, window: Window, copies: Copies) -> None:
        super().__init__(window)
        self._connection, self._window, self._copies = connection, window, copies
        self._arrived.connect(self._obey, Qt.ConnectionType.QueuedConnection)
        connection.on_arrival = self._arrived.emit
        self._arrived.emit()
        window.session.closing.connect(lambda: self._send_the_run(is_last=True))

    @Slot()
    def _obey(self) -> None:
        try:
            with suppress(Empty):
                while self._window.isVisible():
                    match self._connection.receive(0):
                        case SendTheRun():
                            self._send_the_run(is_last=False)
                        case CloseWindow():
                            self._window.quitting.without_asking()
        except EOFError:
            self._window.quitting.without_asking()

    def _send_the_run(self, is_last: bool) -> None:
        def send(path: Path | None) -> None:
            self._connection.send(
                CopyOfTheRun(path.read_bytes() if path else b"", path.parent if path else Path(), is_last)
            )
            if path:
                path.unlink()

        self._copies.ask(send)


def show_for_the_caller(connection: Connection, process: ChildProcess) -> None:
    app = application()
    asked: ShowRun = connection.receive()
    connection.on_end = lambda: None
    window = Window(Preferences(), app.primaryScreen().availableSize(), asked.experiment, process=process)
    close_on_signals(window)
    session, copies = window.session, Copies(window.session)
    if asked.saved_run:
        (path := copies.new_path()).write_bytes(asked.saved_run)
        session.open_run(path, is_a_copy=True, folder=asked.folder, module=asked.experiment.model.module)
    window.showMaximized()
    app.processEvents()
    session.engine.wait_until(lambda: not session.has_edits_under_way)
    if asked.lesson:
        window.documents.open(asked.lesson)
    connection.send(WindowIsOpen())
    if window.isVisible():
        _Caller(connection, window, copies)
        app.exec()
