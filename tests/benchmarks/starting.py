"""From launch to the first picture, as the screen shows it; and what the window costs when it is left alone."""

import compileall
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtGui import QGuiApplication, QImage

import nnviz
from tests.benchmarks.report import Figure
from tests.benchmarks.rig import python, scratch, timed, with_children

ROUNDS, WATCHED_SECONDS = 3, 5
IMPORTS = "import torch, PySide6.QtWidgets, pyqtgraph, os; os._exit(0)"  # not their clearing up
CASES = {  # with their most multiple of the imports
    "nnviz": (("-m", "nnviz"), 1.6),
    "nnviz tour": (("-m", "nnviz", "tour"), np.inf),
    "nnviz.show()": (("-c", "import nnviz; nnviz.show()"), np.inf),
}


@contextmanager
def started(arguments):
    """With no settings or unsaved work of the user's, where the system lets that be said."""
    with scratch() as folder:
        homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
        with subprocess.Popen([sys.executable, *arguments], env=os.environ | homes) as process:
            try:
                yield process
            finally:
                process.kill()


def strip(screen):
    """One row of pixels, across the top views."""
    size = screen.size()
    image = screen.grabWindow(0, 0, size.height() * 2 // 5, size.width(), 1).toImage()
    return np.array(image.convertToFormat(QImage.Format.Format_RGB32).constBits(), int).reshape(-1, 4)[:, :3]


def first_picture(screen, arguments):
    """When the strip first had most of the colour that it ends with."""
    began, seen = time.perf_counter(), []
    with started(arguments):
        while (elapsed := time.perf_counter() - began) < WATCHED_SECONDS:
            seen.append((elapsed, np.ptp(strip(screen), axis=1) > 24))
            time.sleep(0.02)
    coloured = seen[-1][1] & ~seen[0][1]
    assert coloured.sum() > 50, "no picture appeared"
    return next(elapsed for elapsed, now in seen if now[coloured].mean() > 0.8)


def measure(report):
    compileall.compile_dir(Path(nnviz.__file__).parent, quiet=1)  # as installing does
    screen = (_app := QGuiApplication([])).primaryScreen()
    for name, (arguments, most) in report.chosen(CASES):
        rounds = [(timed(python, "-c", IMPORTS), first_picture(screen, arguments)) for _ in range(ROUNDS)]
        imports, picture = np.median(rounds, axis=0)
        figures = Figure(picture, "picture in {:.2f} s"), Figure(picture / imports, "{:.2f} x the imports", most=most)
        report.line(name, *figures)
    for name, (arguments, _) in report.chosen({f"{name}, left alone": case for name, case in CASES.items()}):
        with started(arguments) as process:
            time.sleep(2 * WATCHED_SECONDS)
            processes = with_children(process.pid)
            for each in processes:
                each.cpu_percent()
            time.sleep(10)
            report.line(name, Figure(sum(each.cpu_percent() for each in processes), "{:.1f}% of a core", most=2))
