"""The window from Python. It has a process of its own, so its caller loads no Qt. See docs/python-api.md."""

import atexit
import os
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from nnviz.api import Run, _on_loan, build, load
from nnviz.messages.shown import CloseWindow, CopyOfTheRun, SendTheRun, ShowRun
from nnviz.processes.child import ChildProcess
from nnviz.spec.examples import first_experiment
from nnviz.spec.lesson_files import find_lesson
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Scene
from nnviz.training.run_file import pack_run, snapshot, unpack_run

WINDOW = "nnviz.app.shown:serve"
_LOOKING_SECONDS = 0.2  # between two chances for Ctrl+C on Windows
_CLOSING_SECONDS = 30
_open: set["Shown"] = set()


class Shown:
    """A window that `show` has opened. What was trained in it can be had while it is open, and afterwards."""

    def __init__(self, run: Run, lesson: Path | None = None) -> None:
        self._original, self._process = run._original, ChildProcess(WINDOW)
        self._last: CopyOfTheRun | None = None
        _open.add(self)
        saved, folder = b"", Path.cwd()
        if run.step or run._saved.scene != Scene().having(experiment=run.experiment):
            with _on_loan():
                saved = pack_run(snapshot(*run._saved), folder, keeps_unused_columns=True)
        self._process.connection.send(ShowRun(run.experiment, saved, folder, lesson and lesson.absolute()))
        try:
            has_opened = self._receive()
        except KeyboardInterrupt:
            self.close()
            raise
        if not has_opened:
            raise Refusal("the window could not be opened. The reason is on standard error.")

    @property
    def is_open(self) -> bool:
        while self in _open and self._process.connection.has_messages:
            self._receive()
        return self in _open

    def run(self) -> Run:
        """A copy of the window's run, at the step that it shows or last showed."""
        if self.is_open:
            self._process.connection.send(SendTheRun())
            self._receive()
        if not (self._last and self._last.saved_run):
            raise Refusal("the window has given no copy of its run. See File > Restore unsaved work in a new one.")
        with _on_loan():
            return Run(unpack_run(self._last.saved_run, self._last.folder), self._original)

    def model(self) -> Any:
        """The trained network. The model that was given to `show` is never altered."""
        return self.run().to_torch()

    def wait(self) -> None:
        """Until the window is closed, by the user or by Ctrl+C."""
        try:
            while self in _open:
                self._receive()
        except KeyboardInterrupt:
            self.close()

    def close(self) -> None:
        if self.is_open:
            self._process.connection.send(CloseWindow())
        while self in _open:
            self._receive()

    def _receive(self) -> bool:
        """Waits for one message. False if the process has ended instead."""
        message = None
        with suppress(EOFError):
            while message is None:
                with suppress(Empty):
                    message = self._process.connection.receive(_LOOKING_SECONDS)
        if isinstance(message, CopyOfTheRun):
            self._last = message
        if message is None or (isinstance(message, CopyOfTheRun) and message.is_last):
            _open.discard(self)
            self._process.stop(_CLOSING_SECONDS)
        return message is not None


def show(*given: Any, block: bool | None = None, **settings: Any) -> Shown:
    """Opens the window on a Run, a file, or whatever `build` takes: `show(x, y)`, `show(model, x, y)`.

    It waits until the window is closed, unless `block` is False or the caller is a notebook or IPython.
    """
    lesson = None
    match given:
        case (Run() | str() | os.PathLike(),) if settings:
            raise Refusal("settings go with arrays or a model. A run or a file has its own: see Run.change.")
        case (Run() as run,):
            pass
        case (str() | os.PathLike() as file,):
            run, lesson = load(file), find_lesson(Path(file))
            run = build(run.experiment) if lesson else run
        case _:
            run = build(*given, **settings) if given or settings else build(first_experiment())
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise Refusal("there is no display to open a window on. Run.save_figure needs none.")
    shown = Shown(run, lesson)
    if block or (block is None and not _is_in_ipython()):
        shown.wait()
    return shown


def _is_in_ipython() -> bool:
    """Not while it only runs a script, after which the window would close at once."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell is not None and bool(getattr(getattr(shell, "parent", None), "interact", True))


@atexit.register
def _close_all() -> None:
    for shown in list(_open):
        shown.close()
