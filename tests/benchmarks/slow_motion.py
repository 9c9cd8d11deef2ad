"""The backprop animation: its frame rate, and how soon a stage or an edit shows."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QObject

from nnviz.bench.window import Played, wait
from nnviz.messages.backprop_formulas import Quantity
from nnviz.spec.address import Address
from nnviz.spec.by_hand import network_by_hand
from nnviz.views.intents import Show
from tests.benchmarks import inputs
from tests.benchmarks.report import Figure
from tests.benchmarks.rig import opened

CASES = {
    "2-2-1": network_by_hand((2, 2, 1)),
    "2-4-2-1": inputs.SMALL,
    "2-8x6-1": inputs.DEEP,
    "2-27x6-1, 5,000 points": inputs.DEEPER,
    "MNIST, 784-30-10": inputs.DIGITS,
}


class Movements(QObject):
    """The gaps between paints. Those at the rests between stages are meant to be long."""

    def __init__(self, canvas):
        super().__init__(canvas)
        self.paints = []
        canvas.installEventFilter(self)

    def eventFilter(self, canvas, event):
        if event.type() == QEvent.Type.Paint:
            self.paints.append((time.perf_counter(), canvas.tween.is_running))
        return False

    def gaps(self):
        times, is_moving = np.array(self.paints).T
        return np.diff(times)[is_moving[:-1] > 0]


def measure(report):
    with opened() as rig:
        for name, experiment in report.chosen(CASES):
            rig.show(experiment, "Backprop")
            _choose(rig, stage=0, speed=1.0)
            stages = [_one_stage_on(rig) for _ in rig.views["backprop"].canvas.values.stages[1:]]
            _choose(rig, stage=1)
            parts = [Address.in_layer(1, 0, 0)]
            if not rig.views["backprop"].canvas.layout_of.has_image:
                parts.append(Quantity("a", -1, 0))
            edits = [[_edit(rig, part, tenths / 10) for tenths in range(1, 16)] for part in parts]
            movements = Movements(rig.views["backprop"].canvas)
            _choose(rig, playing=True, speed=4.0)
            wait(8)
            _choose(rig, playing=False)
            report.line(
                name,
                *rig.figures(Played(movements.gaps()), 0, fps=58)[:2],
                Figure(1000 * np.median(stages), "a stage {:.0f} ms", most=50),
                Figure(1000 * max(stages), "at worst {:.0f}"),
                *(
                    Figure(1000 * np.median(seconds), what + " {:.0f} ms", most=50)
                    for what, seconds in zip(("a weight", "an input"), edits, strict=False)
                ),
            )


def _choose(rig, **options):
    rig.session.intend(Show("backprop", rig.session.scene.backprop.but(**options)))


def _one_stage_on(rig):
    """Until the network and the close-up have both painted it."""
    wait(0.4)
    began, sheet = time.perf_counter(), rig.views["close_up"].stage.sheet
    rig.views["backprop"].advance(1)
    rig.until(lambda: sheet.is_ready)
    return time.perf_counter() - began


def _edit(rig, part, value):
    wait(0.05)
    view, began = rig.views["backprop"], time.perf_counter()
    before = view.trace.result
    view.interaction.edits.editable(view.canvas.values, part).set(value, None)
    rig.until(lambda: view.trace.result is not before)
    return time.perf_counter() - began
