import numpy as np
import pytest

from nnviz.analysis.catalogue import answer
from nnviz.messages.backprop import GradientSizesRequest, HealthRequest
from tests.backprop.using import example
from tests.runs import run_of

# The first unit's sum is always about −50; the second's follows x1.
STUCK = """
[model]
hidden = [2]
activation = "{}"
weights = [[[0.1, 0.1], [0.3, 0]], [[1, 1]]]
biases = [[-50, 0], [0]]
"""


def test_a_deep_sigmoid_network_starves_and_relu_with_he_does_not(studio):
    studio.tab("Health")
    ratios = {}
    for name in ("starving", "thriving"):
        studio.open(example(name), 100)
        studio.window.grab()
        first, *_, last = studio.view("gradient_sizes").drawn.values[-1]
        ratios[name] = last / first
    assert ratios["starving"] > 100
    assert 0.1 < ratios["thriving"] < 10


def test_the_curves_end_on_the_update_that_training_then_records():
    run = run_of("", 5)
    foreseen = answer(GradientSizesRequest(), run)
    run.advance(1)
    assert foreseen.steps.tolist() == [1, 2, 3, 4, 5, 6]
    assert np.array_equal(answer(GradientSizesRequest(), run).values[:-1], foreseen.values)


@pytest.mark.parametrize(("activation", "dead", "saturated"), [("relu", 1, 0), ("tanh", 0, 1), ("leaky_relu", 0, 0)])
def test_dead_and_saturated_units_are_marked(activation, dead, saturated):
    layer = answer(HealthRequest(), run_of(STUCK.format(activation))).layers[0]
    assert (layer.dead.tolist(), layer.saturated.tolist()) == ([dead, 0], [saturated, 0])
    assert layer.shares.sum() + layer.off_share == pytest.approx(1)
