"""A small network to work by hand: one point, and round weights."""

from itertools import cycle, islice, pairwise

from nnviz.spec.experiment import Experiment
from nnviz.spec.names import ActivationName
from nnviz.spec.refusal import Refusal

MOST_UNITS, MOST_LAYERS = 4, 4
# No two neighbours are alike, so a number shows which wire it is from, and no two units are twins.
_WEIGHTS = (0.5, -0.2, 0.3, 0.8, 0.7, -0.4, 0.6, 0.1, 0.9, -0.3, 0.4, 0.2, -0.1)
_BIASES = (0.1, 0.2, 0.3, 0.4, 0.5)
_INPUTS, _TARGETS = (1.0, 0.5, 2.0, 1.5), (1.0, 0.0, 0.5, 0.25)


def network_by_hand(widths: tuple[int, ...], activation: ActivationName = "sigmoid") -> Experiment:
    """`widths` runs from the inputs to the outputs. The outputs are sigmoids too, or else linear."""
    if not 2 <= len(widths) <= MOST_LAYERS + 1 or not all(1 <= width <= MOST_UNITS for width in widths):
        raise Refusal(
            f"give the inputs, up to {MOST_LAYERS - 1} hidden layers and the outputs, each from 1 to {MOST_UNITS}, "
            "as in 2-2-1."
        )
    weights, biases, is_sigmoid = cycle(_WEIGHTS), cycle(_BIASES), activation == "sigmoid"
    model = {
        "hidden": widths[1:-1],
        "activation": activation,
        "output": "sigmoid" if is_sigmoid else "linear",
        "weights": [[list(islice(weights, inputs)) for _ in range(units)] for inputs, units in pairwise(widths)],
        "biases": [list(islice(biases, units)) for units in widths[1:]],
    }
    point = {"source": "points", "task": "regression", "x": [_INPUTS[: widths[0]]], "y": [_TARGETS[: widths[-1]]]}
    training = {"learning_rate": 0.5 if is_sigmoid else 0.1, "batch_size": 1}
    return Experiment.read({"data": point, "model": model, "objective": {"loss": "squared"}, "training": training})
