"""The real window, and the figures that every case of flat-out training is held to."""

import gc
import math
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication

from nnviz.app.launch import application
from nnviz.app.preferences import Preferences
from nnviz.app.window import Window
from nnviz.bench.baseline import baseline_steps_per_second
from nnviz.bench.window import SIZE, flat_out, wait
from nnviz.data.source import Source
from nnviz.messages.commands import Pause, Play, Seek, SetPace
from nnviz.messages.frames import CURRENT
from nnviz.spec.comparisons import rival_name
from nnviz.spec.names import SEARCHES
from nnviz.training.problems import make_problem
from nnviz.training.state import first_state
from nnviz.training.trainer import Trainer
from tests.benchmarks.inputs import SMALL
from tests.benchmarks.report import Figure


class Rig:
    def __init__(self, folder):
        self.folder = folder
        self.window = Window(Preferences(folder / "preferences.ini"), SIZE)
        self.window.setWindowFlag(Qt.WindowType.FramelessWindowHint)  # so that it keeps its size
        self.window.show()
        self.session = self.window.session
        self._source = Source(SMALL.data)
        self.settle()

    @property
    def views(self):
        return self.window.studio.stage.views

    def until(self, condition):
        """Gives the seconds until it holds and has been painted."""
        began = time.perf_counter()
        while not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()
        return time.perf_counter() - began

    def settle(self, most_seconds=math.inf):
        deadline = time.perf_counter() + most_seconds
        wait(0.05)
        while not self.session.engine.is_idle and time.perf_counter() < deadline:
            wait(0.05)

    def arrive(self, step=None):
        """Until all commands are obeyed. Pictures may still be refined, but not while the baseline blocks frames."""
        session, sent = self.session, self.session.engine.commands_sent
        self.until(lambda: session.frame.commands_obeyed >= sent)
        self.until(lambda: step in (None, session.frame.step) or session.engine.is_idle)

    def show(self, experiment, tab="Training", step=0):
        self.session.open(experiment)
        self.arrive()
        self.window.tabs.arrange(tab)
        self.session.intend(Seek(step))
        self.arrive(step)
        self.settle(most_seconds=3)  # some analyses refine for a minute

    def play(self):
        self.session.intend(SetPace(math.inf))
        self.session.intend(Play())

    def baseline(self, seconds):
        """Steps a second of the network that is shown, as a plain PyTorch loop.

        That is no measure of a surface, nor of a method whose step takes a Hessian, a search or many leaps. Those are
        held against their own speed with no window. In a race, every lane takes each step.
        """
        return 1 / sum(1 / self._pace(each.settings, seconds) for each in self._lanes())

    def headless(self, seconds):
        """Steps a second of what is shown, by nnviz's own training loop with no window."""
        return 1 / sum(1 / self._pace(each.settings, seconds, is_own=True) for each in self._lanes())

    def _lanes(self):
        statuses = self.session.frame.statuses
        return [
            statuses[CURRENT],
            *(statuses[rival_name(i + 1)] for i in range(len(self.session.scene.comparisons.rivals))),
        ]

    def _pace(self, settings, seconds, is_own=False):
        if not self._source.serves(settings.data):
            self._source = Source(settings.data)
        problem, seconds = make_problem(settings, self._source), seconds / len(self._lanes())
        if not (is_own or problem.description.has("surface")) and settings.training.method not in (*SEARCHES, "hmc"):
            pace = baseline_steps_per_second(problem, seconds)
            _spare_the_collector()
            return pace
        trainer, began = Trainer(problem, first_state(problem)), time.perf_counter()
        while (elapsed := time.perf_counter() - began) < seconds:
            trainer.train(1 + trainer.step // 10)
        return trainer.step / elapsed

    def flat_out(self, seconds, slide=None):
        """The frames, and the training as a multiple of the baseline."""
        before = self.baseline(seconds / 8)
        try:
            # Some slides have pictures that training seldom changes, so there the step's number counts as one.
            played = flat_out(self.session, (slide or self.window.studio).stage, seconds, slide and slide.steps)
        finally:
            self.session.intend(Pause())
            self.arrive()
        return played, 2 * played.steps_per_second / (before + self.baseline(seconds / 8))

    def figures(self, played, ratio, fps=55, least_ratio=0.15):
        fps, gap, least_ratio = (fps, 25, least_ratio) if self.window.devicePixelRatioF() < 2 else (45, 30, 0.1)
        slowest = min(played.pictures, key=played.pictures.get, default="")
        return (
            Figure(played.fps, "{:4.1f} frames/s", least=fps),
            Figure(played.gap_p99_ms, "p99 gap {:2.0f} ms", most=gap),
            Figure(played.steps_per_second, "{:6,.0f} steps/s"),
            Figure(ratio, "{:.2f} x baseline", least=least_ratio),
            Figure(played.pictures.get(slowest, 0) / played.seconds, f"slowest view: {slowest}, {{:.0f}}/s"),
        )


@cache
def _spare_the_collector():
    """torch.optim imports 120,000 objects that nnviz never has, and each full collection would take 90 ms longer."""
    gc.freeze()


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@contextmanager
def opened():
    application()
    with scratch() as folder:
        rig = Rig(folder)
        try:
            yield rig
        finally:
            rig.window.close()
            gc.unfreeze()  # or triton, which torch.optim has imported, reports its objects as leaked at exit


def timed(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def with_children(pid=None):
    return [process := psutil.Process(pid), *process.children(recursive=True)]
