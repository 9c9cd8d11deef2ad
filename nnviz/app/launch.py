"""Starts the application."""

import gc
import os
import signal
import sys
from collections.abc import Mapping
from itertools import cycle
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from nnviz.app.preferences import Preferences
from nnviz.app.tour_offer import TourOffer
from nnviz.app.window import Window
from nnviz.assets import missing_libraries
from nnviz.data.choices import with_options
from nnviz.processes.child import ChildProcess
from nnviz.spec.experiment import Experiment
from nnviz.spec.files import EXPERIMENT_SUFFIX, RUN_SUFFIX, open_experiment
from nnviz.spec.lesson_files import find_lesson
from nnviz.spec.stopping import on_signals
from nnviz.views.faults import attempt

_COLLECTION_MS = 1000
_YOUNG_COLLECTIONS = 30


def application() -> QApplication:
    """Creates the QApplication. If no window can open, exits with a one-line hint instead of letting Qt abort."""
    complaints: list[str] = []

    def listen(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
        complaints.append(text)
        if kind == QtMsgType.QtFatalMsg:
            print(f"nnviz: {_why_no_window(complaints)}", file=sys.stderr, flush=True)
            os._exit(2)

    # Qt 6.12 draws letters of over 64 pixels as outlines, many times slower, and a slide on a large screen has them.
    os.environ.setdefault("QT_MAX_CACHED_GLYPH_SIZE", "200")
    previous = qInstallMessageHandler(listen)
    app = QApplication(["nnviz"])
    qInstallMessageHandler(previous)
    app.setStyle("Fusion")
    _collect_on_this_thread(app)
    return app


def _why_no_window(complaints: list[str]) -> str:
    if any("could not connect to display" in text for text in complaints):
        return "there is no display to open a window on. `nnviz train` needs none."
    return missing_libraries(" ".join(complaints[-1].split()))


def _collect_on_this_thread(app: QApplication) -> None:
    """Runs the garbage collector from a timer. Run automatically, it could destroy a Qt object on a worker thread.

    See https://github.com/napari/napari/issues/1029.
    """
    gc.freeze()  # imported objects are never freed, and scanning them would take 100 ms
    gc.disable()
    timer = QTimer(app, interval=_COLLECTION_MS)
    # A full collection takes a frame or two, so it is done rarely.
    generations = cycle([1] * _YOUNG_COLLECTIONS + [2])
    timer.timeout.connect(lambda: gc.collect(next(generations)))
    timer.start()


def close_on_signals(window: Window) -> None:
    """Python handles signals only while it runs Python code. The garbage collector's timer ensures that it does."""
    close = {signal.SIGINT.value: window.close}
    on_signals(lambda number: QTimer.singleShot(0, close.get(number, window.quitting.without_asking)))


def launch(
    path: Path | None,
    slide: int | None = None,
    table: Mapping[str, Any] | None = None,
    process: ChildProcess | None = None,
) -> int:
    """`table` has keys of [data], for a table or an experiment."""
    app = application()
    lesson = find_lesson(path) if path else None
    is_experiment = path is not None and not lesson and path.suffix.lower() == EXPERIMENT_SUFFIX
    experiment = open_experiment(path) if path and is_experiment else None
    if experiment and table:
        experiment = with_options(experiment, table, is_new=False)
    # Opening a table keeps the current network, so start from the default one, as `nnviz train` does.
    is_table = path is not None and not (lesson or is_experiment or path.suffix.lower() == RUN_SUFFIX)
    first = Experiment() if is_table else experiment
    preferences = Preferences()
    window = Window(
        preferences, app.primaryScreen().availableSize(), first, path if experiment and not table else None, process
    )
    close_on_signals(window)
    window.showMaximized()
    if lesson:
        attempt(window.lessons.files.open, lesson, False, slide or 1)
    elif path and is_table:
        attempt(window.documents.open_table, path, table or {})
    elif path and not is_experiment:
        attempt(window.documents.open, path)
    else:
        TourOffer(window, preferences)
    return app.exec()
