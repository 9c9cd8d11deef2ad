"""The window from Python. See docs/python-api.md."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch  # noqa: F401  (on Windows, torch fails to load after Qt)

# isort: split
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from nnviz.api import Run, _on_loan, build, load
from nnviz.app.documents import first_experiment
from nnviz.app.exporting.copies import Copies
from nnviz.app.launch import application
from nnviz.app.preferences import Preferences
from nnviz.app.recovery import Restore
from nnviz.app.window import Window
from nnviz.spec.lesson_files import find_lesson
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Scene
from nnviz.spec.stopping import on_signals
from nnviz.training.run_file import open_run, save_run, snapshot

_COLLECTION_MS = 1000
_open: set["Shown"] = set()  # a window must outlive the caller's last reference to it


class Shown:
    """A window that `show` has opened. What was trained in it can be had while it is open, and afterwards."""

    def __init__(self, run: Run, lesson: Path | None = None) -> None:
        self._original = run._original
        self._window = window = Window(Preferences(), QApplication.primaryScreen().availableSize(), run.experiment)
        self._copies = Copies(window.session)
        if run.step or run._saved.scene != Scene().having(experiment=run.experiment):
            with _on_loan():
                save_run(snapshot(*run._saved), path := self._copies.new_path(), keeps_unused_columns=True)
            window.session.intend(Restore(path))
        self._closing = window.session.closing
        self._closing.connect(self._keep)
        self._collecting = QTimer(window, interval=_COLLECTION_MS)
        self._collecting.timeout.connect(lambda: gc.collect())
        self._collecting.timeout.connect(window.faults.listen)  # IPython takes the hook back after each cell
        self._collecting.start()
        # As in the application: left to itself, the collector could destroy a Qt object on the model thread.
        gc.freeze()
        gc.disable()
        _open.add(self)
        window.showMaximized()
        waiting = QEventLoop()
        while self.is_open and not window.session.engine.is_idle:  # until the window's scene is this run's
            QTimer.singleShot(10, waiting, waiting.quit)
            waiting.exec()
        if lesson and self.is_open:
            window.documents.open(lesson)

    @property
    def is_open(self) -> bool:
        return self in _open

    def run(self) -> Run:
        """A copy of the window's run, at the step that it shows or last showed."""
        if self.is_open:
            waiting = QEventLoop()
            self._last = self._copies.ask(lambda _: waiting.quit())
            self._closing.connect(waiting.quit)
            with _closed_by_signals():
                waiting.exec()
        with _on_loan():
            return Run(open_run(self._last), self._original)

    def model(self) -> Any:
        """The trained network. The model that was given to `show` is never altered."""
        return self.run().to_torch()

    def wait(self) -> None:
        """Until the window is closed, by the user or by Ctrl+C."""
        if not self.is_open:
            return
        waiting = QEventLoop()
        self._closing.connect(waiting.quit)
        with _closed_by_signals():
            waiting.exec()

    def close(self) -> None:
        if self.is_open:
            self._window.close()

    def _keep(self) -> None:
        """The window finishes its writing before it closes."""
        if self.is_open:
            self._last = self._copies.ask(lambda _: None)
            self._collecting.stop()
            _open.discard(self)
            QTimer.singleShot(0, self._window, self._window.deleteLater)
        if not _open:
            gc.unfreeze()
            gc.enable()


def show(*given: Any, block: bool | None = None, **settings: Any) -> Shown:
    """Opens the window on a Run, a file, or whatever `build` takes: `show(x, y)`, `show(model, x, y)`.

    It waits until the window is closed, unless `block` is False or IPython runs Qt's events (`%gui qt`).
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
    if QApplication.instance() is None:
        is_told = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
        if sys.platform == "linux" and not is_told:  # Qt would end the whole process
            raise Refusal("there is no display to open a window on. Run.save_figure needs none.")
        application()
    QApplication.setStyle("Fusion")
    with _closed_by_signals():
        shown = Shown(run, lesson)
    if block or (block is None and not _ipython_runs_qt()):
        shown.wait()
    return shown


@contextmanager
def _closed_by_signals() -> Iterator[None]:
    """After Ctrl+C the program goes on. Any other signal ends it, once the windows have kept their work."""
    heard: list[int] = []

    def close_soon(number: int) -> None:
        heard.append(number)
        QTimer.singleShot(0, _close_all)

    undo = on_signals(close_soon) if threading.current_thread() is threading.main_thread() else lambda: None
    try:
        yield
    finally:
        undo()
    if ending := set(heard) - {signal.SIGINT}:
        sys.exit(128 + ending.pop())


def _ipython_runs_qt() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return str(getattr(shell, "active_eventloop", "")).startswith("qt")


def _close_all() -> None:
    """A model thread must end before Python does."""
    for shown in list(_open):
        shown._window.quitting.without_asking()


# By the time of `atexit`, thread pools refuse work, and a closing window could not keep what is unsaved.
threading._register_atexit(_close_all)  # type: ignore[attr-defined]
