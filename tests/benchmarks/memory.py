"""Resident memory of the window and its engine, while training runs flat out. The cases run side by side."""

import math
import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
from PySide6.QtCore import QTimer

from nnviz.app.launch import application
from nnviz.app.preferences import Preferences
from nnviz.app.window import Window
from nnviz.messages.commands import Play, SetPace
from tests.benchmarks import inputs
from tests.benchmarks.report import Figure

CASES = {  # with their most MB
    "2-8x6-1": (inputs.DEEP, "Training", 750),
    "2-128-128-3, 10,000 points": (inputs.WIDE, "Training", 750),
    "MNIST, 784-30-10": (inputs.DIGITS, "Digits", 1050),
}
READINGS = 120


def watch(name, minutes):
    """Without the rig, which loads torch for its baseline. A user's window does not."""
    app, (experiment, tab, _), megabytes = application(), CASES[name], []

    def wait(seconds):
        QTimer.singleShot(round(1000 * seconds), app.exit)
        app.exec()

    with tempfile.TemporaryDirectory() as folder:
        window = Window(Preferences(Path(folder, "preferences.ini")), app.primaryScreen().size(), experiment)
        window.show()
        session, process = window.session, psutil.Process()
        while session.frame is None:
            wait(0.1)
        window.tabs.arrange(tab)
        session.intend(SetPace(math.inf))
        session.intend(Play())
        for _ in range(READINGS):
            wait(60 * minutes / READINGS)
            megabytes.append(sum(each.memory_info().rss for each in (process, *process.children(True))) / 1e6)
        frame = session.frame
        window.close()
    assert frame.playing
    assert "torch" not in sys.modules
    return megabytes, frame.step


def measure(report):
    with ProcessPoolExecutor(len(CASES), multiprocessing.get_context("spawn")) as pool:
        jobs = {name: pool.submit(watch, name, report.minutes) for name, _ in report.chosen(CASES)}
        for name, job in jobs.items():
            megabytes, steps = job.result()
            # The history fills to its budget, is thinned and fills again, so it is the peaks that must stay level.
            early, late = max(megabytes[: READINGS // 2]), max(megabytes[READINGS // 2 :])
            report.line(
                name,
                Figure(max(early, late), "at most {:.0f} MB", most=CASES[name][2]),
                Figure(late - early, "{:+.0f} MB in the second half", most=0.03 * early),
                Figure(steps, "{:,} steps"),
            )
