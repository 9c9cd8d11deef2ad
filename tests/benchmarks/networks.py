"""The default views, flat out."""

from collections import Counter

import numpy as np

from nnviz.bench.window import Played
from nnviz.views.intents import StartRace
from tests.benchmarks import inputs
from tests.benchmarks.report import Figure
from tests.benchmarks.rig import opened

ROUNDS = 7  # in turns with the baseline, as a machine's speed drifts
CASES = {  # with their least frames/s, multiple of the baseline, and share of their own speed with no window
    "2-4-2-1": (inputs.SMALL, "Training", 58, 2.8, 0),
    "2-8x6-1": (inputs.DEEP, "Training", 58, 2.2, 0),
    "2-128-128-3, 10,000 points": (inputs.WIDE, "Training", 55, 0, 0.75),
    "MNIST, 784-30-10": (inputs.DIGITS, "Digits", 55, 0, 0.75),
    "2-18-10-1, 5,000 points": (inputs.LARGE, "Training", 55, 0, 0.75),
    "2-27x6-1, 5,000 points": (inputs.DEEPER, "Training", 55, 0, 0.75),
    "A race of four on 2-4-2-1": (inputs.SMALL, "Race", 55, 0, 0.75),
}


def measure(report):
    with opened() as rig:
        for name, (experiment, tab, *targets, least_share) in report.chosen(CASES):
            rig.show(experiment, tab)
            if tab == "Race":
                rig.session.intend(StartRace({"seed": 0}, tuple({"seed": seed} for seed in (1, 2, 3))))
                rig.settle()
            rounds, ratios, shares = zip(*(_round(rig) for _ in range(ROUNDS)), strict=True)
            pictures = sum((Counter(played.pictures) for played in rounds), Counter())
            gaps, steps = np.concatenate([played.gaps for played in rounds]), sum(played.steps for played in rounds)
            figures = rig.figures(Played(gaps, steps, pictures=pictures), np.median(ratios), *targets)
            share = Figure(np.median(shares), "{:.2f} of headless", least=least_share)
            report.line(
                name, *figures, share, Figure(min(ratios), "rounds from {:.2f}"), Figure(max(ratios), "to {:.2f} x")
            )


def _round(rig):
    before = rig.headless(0.25)
    played, ratio = rig.flat_out(2)
    return played, ratio, 2 * played.steps_per_second / (before + rig.headless(0.25))
