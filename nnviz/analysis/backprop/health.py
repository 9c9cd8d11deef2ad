"""Whether gradients reach every layer, and which units stop them."""

from dataclasses import replace

import numpy as np
import torch

from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages.arrays import Floats
from nnviz.messages.backprop import GradientSizesRequest, Health, HealthRequest, LayerHealth
from nnviz.messages.results import Track
from nnviz.training.trainer import CEILING

_BINS = 30
_MOST_ROWS = 500
_SPANS = {"sigmoid": (0.0, 1.0), "softmax": (0.0, 1.0), "tanh": (-1.0, 1.0), "sine": (-1.0, 1.0)}
# A tenth of the steepest slope.
_FLAT_BELOW = {"sigmoid": 0.025, "tanh": 0.1}
_MOSTLY = 0.9


def gradient_sizes(request: GradientSizesRequest, snapshot: RunSnapshot) -> Answers[Track]:
    """Each update is placed at the step that it leads to, so the curves end on the next one."""
    steps, sizes = snapshot.recorded_gradients
    gradient = np.nan_to_num(snapshot.update.gradient).clip(-CEILING, CEILING)
    coming = snapshot.problem.shape.layer_sizes(gradient)
    whole = snapshot.whole_series(snapshot.gradient_series)
    yield Track(
        (snapshot.history_id, snapshot.state.shape_since_step),
        np.append(steps, snapshot.step + 1),
        np.vstack([sizes, coming]),
        whole and replace(whole, last_step=whole.last_step + 1),
    )


def health(request: HealthRequest, snapshot: RunSnapshot) -> Answers[Health]:
    problem, network = snapshot.problem, snapshot.network
    x = problem.rows("train", min(_MOST_ROWS, max(100, problem.rows_per_pass))).x
    trace, layers = network.forward_batched(x), []
    names = (*snapshot.description.activations, snapshot.description.output)
    for name, layer in zip(names, network.layers, strict=True):
        yield None
        _, sums, activations = trace.of_layer(layer)
        slopes = layer.activation.backward(sums, activations, torch.ones_like(sums)).numpy()
        # Cross-entropy cancels its output's slope, so a flat one costs nothing.
        is_spared = layer is network.layers[-1] and problem.loss.fused_with_output
        flat = slopes < (-np.inf if is_spared else _FLAT_BELOW.get(name, -np.inf))
        off = (slopes == 0) & (name == "relu")
        values = activations.numpy()
        low, high = span = _SPANS.get(name) or _span(values)
        bins = ((values - low) * (_BINS / (high - low))).clip(0, _BINS - 1).astype(np.intp)
        shares, flat_shares = (np.bincount(some, minlength=_BINS) / bins.size for some in (bins[~off], bins[flat]))
        dead, saturated = off.mean(axis=0) == 1, flat.mean(axis=0) >= _MOSTLY
        layers.append(LayerHealth(name, span, shares, flat_shares, float(off.mean()), dead, saturated))
    yield Health(len(x), tuple(layers))


def _span(values: Floats) -> tuple[float, float]:
    """Powers of two, so that the axis seldom moves."""
    low, high = (2.0 ** np.ceil(np.log2(end)) if end > 0 else 0.0 for end in (-values.min(), values.max()))
    return -float(low), float(high if low or high else 1)
