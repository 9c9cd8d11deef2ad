"""Seeks in long runs, and frame rates of the views for races, landscapes and theory.

Run by hand, on a quiet machine with a display: python -m tests.benchmarks.rewinding [seeks] [views] [drags]
"""

import gc
import math
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from nnviz.app.launch import application
from nnviz.app.preferences import Preferences
from nnviz.app.window import Window
from nnviz.assets import asset
from nnviz.bench.window import SIZE, wait
from nnviz.messages.commands import Pause, Play, Seek, SetPace
from nnviz.spec.files import parse
from nnviz.training.workspace import Workspace
from nnviz.views.company.sweeps import race_of, suggested
from nnviz.views.intents import Show

DIGITS = 'data.source = "mnist"\nmodel = {hidden = [30], dtype = "float32"}'


def example(name):
    return asset("examples", f"{name}.toml").read_text(encoding="utf-8")


def settle():
    wait(0.05)
    while not window.session.engine.is_idle:
        wait(0.05)


def show(toml, tab="Training", step=0):
    window.session.open(parse(toml))
    settle()
    window.menus.tabs.arrange(tab)
    window.session.intend(Seek(step))
    settle()


def seeks():
    for name, toml, steps in (("2-4-2-1", example("small"), 1_000_000), ("784-30-10", DIGITS, 500_000)):
        show(toml, step=steps)
        times = []
        for step in np.random.default_rng(0).integers(steps, size=100).tolist():
            began = time.perf_counter()
            window.session.intend(Seek(step))
            while window.session.frame.step != step:
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            QApplication.processEvents()  # paints it
            times.append(1000 * (time.perf_counter() - began))
            wait(0.05)
        history = next(each for each in gc.get_objects() if isinstance(each, Workspace)).current.history
        print(f"{name}: {history.nbytes / 1e6:.0f} MB of history, with a checkpoint every {history.interval} steps")
        print(f"{name}, {steps:,} steps: a seek shows in {np.median(times):.0f} ms, at worst {max(times):.0f} ms")
        timeline = window.studio.transport.timeline
        drag(
            f"{name}: the timeline", timeline, QPointF(timeline.width() / 2, 9), lambda: window.session.frame.step, 200
        )


def views():
    cases = [
        *(("Landscape", example(name), extra) for name, extra in (("small", None), ("small", "solid"), ("deep", None))),
        ("Race", example("small"), "seed"),
        ("Optimiser lab", example("bowl"), "training.method"),
        ("Bayes", example("langevin"), None),
        ("Neuron", example("mackay"), None),
        ("Means", example("means"), None),
        ("Bases", example("bases"), None),
    ]
    for tab, toml, extra in cases:
        show(toml, tab)
        session = window.session
        session.intend(Show("landscape", session.scene.landscape.but(solid=extra == "solid")))
        if extra not in (None, "solid"):
            session.intend(race_of({extra: suggested(extra, session.frame)}, session.frame.settings))
        settle()
        session.intend(SetPace(math.inf))
        session.intend(Play())
        wait(1)
        times, steps = np.array(each_frame(lambda: (time.perf_counter(), window.session.frame.step), lambda: wait(4))).T
        session.intend(Pause())
        span, gap = times[-1] - times[0], 1000 * np.percentile(np.diff(times), 99)
        rates = f"{len(times) / span:.0f} frames/s, {(steps[-1] - steps[0]) / span:,.0f} steps/s"
        print(f"{tab} {extra or ''}: {rates}, 99% of gaps under {gap:.0f} ms")


def each_frame(note, meanwhile):
    """A frame is sent only once the last has been painted."""
    notes = []
    window.session.frame_ready.connect(slot := lambda frame: notes.append(note()))
    meanwhile()
    window.session.frame_ready.disconnect(slot)
    return notes


def drag(name, widget, start, result, reach=60):
    """Moves the mouse 120 times a second, and counts how often the picture has a new result."""

    def mouse(kind, at, button):
        held = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseButtonRelease else Qt.MouseButton.LeftButton
        QApplication.sendEvent(
            widget, QMouseEvent(kind, at, widget.mapToGlobal(at), button, held, Qt.KeyboardModifier.NoModifier)
        )

    def wander():
        began = time.perf_counter()
        while (elapsed := time.perf_counter() - began) < 3:
            away = reach * QPointF(math.sin(3 * elapsed), math.sin(2 * elapsed))
            mouse(QEvent.Type.MouseMove, start + away, Qt.MouseButton.NoButton)
            wait(0.008)

    mouse(QEvent.Type.MouseButtonPress, start, Qt.MouseButton.LeftButton)
    seen = each_frame(result, wander)
    mouse(QEvent.Type.MouseButtonRelease, start, Qt.MouseButton.LeftButton)
    print(f"Dragging {name}: {sum(new != old for old, new in pairwise(seen)) / 3:.0f} new pictures/s")


def drags():
    def on(plot, place):
        return QPointF(plot.in_widget(QPointF(*plot.mapping().pixels(np.array(place, float)))))

    def addon(name):
        return next(each for each in window.studio.stage.views["boundary"].addons if type(each).__name__ == name)

    shown = window.studio.stage.views
    show(example("langevin"), "Bayes", 14_000)
    panel = shown["predictions"].panels["exact"]
    drag(
        "a probe", panel.plot.viewport(), on(panel.plot, shown["predictions"].probes[0].at), lambda: panel.probed.result
    )
    show(example("means"), "Means", 500)
    window.session.intend(Show("theory", window.session.scene.theory.but(regions=True)))
    settle()
    plot, regions = shown["boundary"].plot, addon("RegionsOverlay").regions
    drag("a class's centre", plot.viewport(), on(plot, regions.result.centres[0]), lambda: regions.result)
    show(example("bases"), "Bases", 300)
    drag(
        "a basis",
        plot.viewport(),
        on(plot, addon("BasesOverlay").bases.result.centres[0]),
        lambda: shown["boundary"].map.result,
    )
    show(example("small"), "Landscape", 500)
    flat = shown["landscape"].flat
    drag(
        "the landscape's point",
        flat.viewport(),
        on(flat, shown["landscape"].route.result.places[-1]),
        lambda: shown["boundary"].map.result,
    )


if __name__ == "__main__":
    application()
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Preferences(Path(folder, "preferences.ini")), SIZE)
        window.show()
        for part in sys.argv[1:] or ("seeks", "views", "drags"):
            globals()[part]()
        window.close()
