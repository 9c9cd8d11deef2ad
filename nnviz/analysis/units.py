"""The network's parts: its parameters with their next update, and what each unit responds to."""

import numpy as np
import torch
from torch import Tensor

from nnviz.analysis.plane import over_grid
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages.arrays import Floats
from nnviz.messages.requests import ParametersRequest, UnitMapsRequest, VisibleUnits
from nnviz.messages.results import Block, Parameters, UnitMaps
from nnviz.model.network import as_network
from nnviz.model.trace import Trace
from nnviz.spec.address import Neuron
from nnviz.training.batches import next_batch
from nnviz.training.slow_steps import VERY_SLOW, step_cost
from nnviz.training.trainer import CEILING


def parameters(request: ParametersRequest, snapshot: RunSnapshot) -> Answers[Parameters]:
    shape = snapshot.problem.shape
    columns = request.window.columns(shape)
    has_update, vector = step_cost(snapshot.problem) < VERY_SLOW, snapshot.state.parameters
    gradient, after = snapshot.update[:2] if has_update else (np.zeros_like(vector), vector)

    def shown(vector: Floats, layer: int) -> Floats:
        inputs, units = (slice(column.start, column.stop) for column in columns[layer : layer + 2])
        parts = [shape.biases(vector, layer)[units, None], shape.weights(vector, layer)[units, inputs]]
        return np.concatenate(parts, axis=1, dtype=float)

    def finite(values: Floats) -> Floats:
        """Clips a diverging update to ±CEILING."""
        return values if np.isfinite(values).all() else np.nan_to_num(values, nan=CEILING).clip(-CEILING, CEILING)

    blocks = []
    for layer in range(shape.layers):
        values = shown(vector, layer)
        blocks.append(Block(values, finite(shown(gradient, layer)), finite(shown(after, layer) - values)))
    dropped = _dropped(snapshot, columns) if snapshot.problem.settings.model.dropout and has_update else None
    yield Parameters(snapshot.step, snapshot.description, columns, tuple(blocks), has_update, dropped)


def _dropped(snapshot: RunSnapshot, columns: tuple[range, ...]) -> tuple[Neuron, ...] | None:
    if not (masks := next_batch(snapshot.problem, snapshot.state).noise):
        return None
    kept = [mask[0].tolist() for mask in masks]
    return tuple(Neuron(layer, unit) for layer, row in enumerate(kept) for unit in columns[layer + 1] if not row[unit])


def unit_maps(request: UnitMapsRequest, snapshot: RunSnapshot) -> Answers[UnitMaps]:
    shape, data, network = snapshot.problem.shape, snapshot.description.data, as_network(snapshot.float32_predictor)
    if isinstance(request.of, VisibleUnits):
        columns = request.of.columns(shape)
    else:
        layer, unit = request.of
        columns = tuple(range(width)[unit : unit + (c == layer + 1)] for c, width in enumerate(shape.widths))

    def read(trace: Trace) -> Tensor:
        values = [trace.values[0], *(trace.of_layer(layer)[2] for layer in network.layers)]
        return torch.cat([v[:, units.start : units.stop] for v, units in zip(values, columns, strict=True)], 1)

    axes = data.axes(request.inputs)
    neurons = tuple(Neuron(column - 1, unit) for column, units in enumerate(columns) for unit in units)
    if not neurons:
        return
    quick = max(12, min(request.side, int(snapshot.problem.rows_per_pass**0.5)))
    for side in (quick, 2 * request.side) if snapshot.is_resting else (quick,):
        values = yield from over_grid(snapshot, axes, data.extent(axes), (side if len(axes) == 2 else 1, side), read)
        values = values.transpose(2, 0, 1).copy()
        if outputs := columns[-1]:
            scaling = snapshot.problem.target_scaling
            shift = np.broadcast_to(scaling.shift, shape.widths[-1])[list(outputs), None, None]
            values[-len(outputs) :] = (values[-len(outputs) :] * np.float64(scaling.scale) + shift).clip(
                -CEILING, CEILING
            )
        yield UnitMaps(snapshot.step, snapshot.description, neurons, values)
