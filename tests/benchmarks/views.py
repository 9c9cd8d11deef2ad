"""Every tab while training runs flat out: races, landscapes and samplers among them. Then the slow motion."""

from nnviz.stage.registry import VIEWS
from nnviz.views.comparisons.sweeps import race_of, suggested
from nnviz.views.intents import Show
from tests.benchmarks import inputs
from tests.benchmarks.inputs import example, larger, neuron
from tests.benchmarks.rig import opened

WAVE = {"source": "wave"}
SIZES = {
    "Backprop": (inputs.DEEP, inputs.DEEPER),
    "Health": (inputs.DEEP, inputs.DEEPER),
    "Digits": (inputs.DIGITS, inputs.MORE_DIGITS),
    "Confusion": (inputs.DIGITS, inputs.MORE_DIGITS),
    "Fit": (example("small", data=WAVE), example("small", data=WAVE | {"samples": 5000}, model={"hidden": [18, 10]})),
    "Map": (example("california"), example("california", model={"hidden": [64, 32]}, training={"batch_size": 64})),
    "Mistakes": (inputs.SPIRAL, inputs.LARGE_SPIRAL),
    "Hidden space": (inputs.SPIRAL, inputs.LARGE_SPIRAL),
    "Neuron": (example("mackay"), neuron(100, "sgd")),
    "Means": (inputs.MEANS, inputs.MORE_MEANS),
    "Bases": (inputs.BASES, inputs.MORE_BASES),
    "Bayes, Langevin": (example("langevin"), neuron(100, "langevin")),
    "Bayes, HMC": (example("langevin", training={"method": "hmc"}), neuron(100, "hmc")),
    "Landscape": (inputs.SMALL, inputs.LARGE),
    "Landscape, 3-D": (inputs.SMALL, larger("small", 5000, [18, 10])),
    "Race": (inputs.SMALL, inputs.LARGE),
    "Optimiser lab": (example("bowl"),),
}
CASES = {name + size: case for name, pair in SIZES.items() for size, case in zip(("", ", large"), pair, strict=False)}
RACED = {"Race": "seed", "Optimiser lab": "training.method"}


def measure(report):
    with opened() as rig:
        session = rig.session
        rig.show(inputs.SMALL)
        for name, experiment in report.chosen(CASES):
            rig.show(experiment, tab := name.partition(",")[0])
            session.intend(Show("landscape", session.scene.landscape.but(solid="3-D" in name)))
            if key := RACED.get(tab):
                session.intend(race_of({key: suggested(key, session.frame)}, session.frame.settings))
            rig.settle(most_seconds=3)
            report.line(name, *rig.figures(*rig.flat_out(3)))
        if report.wants(""):
            assert set(rig.views) == set(VIEWS), f"not timed: {set(VIEWS) - set(rig.views)}"
