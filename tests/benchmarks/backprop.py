"""How smoothly the slow motion plays on 2-8x6-1. Run by hand, on a display: python tests/benchmarks/backprop.py"""

import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject

from nnviz.app.launch import application
from nnviz.app.preferences import Preferences
from nnviz.app.window import Window
from nnviz.assets import asset
from nnviz.bench.window import SIZE, wait
from nnviz.messages.commands import Pause, Play
from nnviz.spec.files import open_experiment
from nnviz.views.intents import Show

SECONDS = 10


class Paints(QObject):
    """When the canvas painted, and whether it was in the middle of a movement."""

    def __init__(self, canvas, is_moving):
        super().__init__(canvas)
        self.times, self._is_moving = [], is_moving
        canvas.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.times.append((time.perf_counter(), self._is_moving()))
        return False


def report(name, canvas, is_moving, seconds):
    paints, began = Paints(canvas, is_moving), time.process_time()
    wait(seconds)
    canvas.removeEventFilter(paints)
    times, moving = np.array(paints.times).T
    gaps = np.diff(times)[moving[:-1] > 0]  # the rests between stages are meant to be still
    cost = 1000 * (time.process_time() - began) / len(times)
    rate, slow = 1 / gaps.mean(), 1000 * np.percentile(gaps, 99)
    print(f"{name:<36} {rate:5.1f} frames/s, 99% of gaps under {slow:5.1f} ms, {cost:4.1f} ms of CPU a frame")


def main():
    application()
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Preferences(Path(folder, "p.ini")), SIZE, open_experiment(asset("examples", "deep.toml")))
        session = window.session

        def choose(**options):
            session.intend(Show("backprop", session.scene.backprop.but(**options)))

        window.show()
        wait(1)
        window.menus.tabs.arrange("Backprop")
        wait(2)
        canvas = window.studio.stage.views["backprop"].canvas
        for name, options in (
            ("Slow motion, 1×, through the update", {"speed": 1.0, "stage": 33}),
            ("Slow motion, 4×", {"speed": 4.0}),
            ("Slow motion, 4×, with operations", {"page": "operations"}),
        ):
            choose(playing=True, **options)
            report(name, canvas, lambda: canvas.tween.is_running, SECONDS)
        choose(playing=False, page="chain", stage=30)
        session.intend(Play())
        report(
            "Training under Backprop: boundary",
            window.studio.stage.views["boundary"].plot.viewport(),
            lambda: True,
            SECONDS / 3,
        )
        window.menus.tabs.arrange("Health")
        report(
            "Training under the Health tab",
            window.studio.stage.views["activations"].histograms,
            lambda: True,
            SECONDS / 3,
        )
        session.intend(Pause())
        window.close()


if __name__ == "__main__":
    main()
