"""One sample's way through the next update: on the network, among the data, and as operations."""

import inspect
import textwrap
from copy import copy
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from nnviz.analysis.backprop.inspection import UpdateInspection, copied, inspection_of
from nnviz.analysis.decision import decision_map
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages import backprop as messages
from nnviz.messages.arrays import Floats
from nnviz.messages.backprop import BatchPoints, Box, EdgePass, Operations, SampleTrace
from nnviz.messages.images import has_digits
from nnviz.messages.requests import VisibleUnits
from nnviz.messages.results import Block, DecisionMap
from nnviz.model.operations import BiasAdd, WeightMultiply
from nnviz.spec.address import Address
from nnviz.training.trainer import CEILING

_MOST_MARKED = 64
_PIXELS_SHOWN = 12


def sample_trace(request: messages.SampleTraceRequest, snapshot: RunSnapshot) -> Answers[SampleTrace]:
    yield _trace(inspection_of(snapshot, request.sample), request.window, request.pinned)


def batch_points(request: messages.BatchPointsRequest, snapshot: RunSnapshot) -> Answers[BatchPoints]:
    inspection, dataset = inspection_of(snapshot, request.sample), snapshot.problem.dataset
    batch = dataset.train.at(inspection.next.rows[: inspection.size if inspection.size <= _MOST_MARKED else 0])
    chosen = getattr(dataset, inspection.part).at(np.array([inspection.data_row]))
    yield BatchPoints(np.concatenate([batch.x, chosen.x], dtype=float), np.concatenate([batch.y, chosen.y]))


def moved_map(request: messages.MovedMapRequest, snapshot: RunSnapshot) -> Answers[DecisionMap]:
    before, after = snapshot.state.parameters, snapshot.update.after
    if not (np.abs(after) < CEILING**0.5).all():
        return
    moved = copy(snapshot)
    for cached in ("model", "float32_predictor"):
        vars(moved).pop(cached, None)
    moved.state = replace(snapshot.state, parameters=(1 - request.share) * before + request.share * after)
    moved.is_resting = snapshot.is_resting and request.share == 1
    yield from decision_map(request.map, moved)


def operations(request: messages.OperationsRequest, snapshot: RunSnapshot) -> Answers[Operations]:
    inspection, boxes, layer = inspection_of(snapshot, request.sample), [], -1
    chain, values = inspection.alone.trace
    links: list[Any] = [*chain, snapshot.problem.loss]
    for operation, x, gradient in zip(links, values, inspection.alone.gradients, strict=True):
        parameters = ""
        if isinstance(operation, WeightMultiply):
            layer, parameters = layer + 1, "W: {} × {}".format(*operation.weights.shape)
        elif isinstance(operation, BiasAdd):
            parameters = f"b: {len(operation.biases)}"
        name, owner = type(operation).__name__, None if operation is snapshot.problem.loss else layer
        handed_back = None if gradient is None else copied(gradient[0])
        boxes.append(Box(name, owner, parameters, _source(operation.__class__), copied(x[0]), handed_back))
    yield Operations(_trace(inspection, VisibleUnits(1), None), tuple(boxes))


@cache
def _source(kind: type) -> str:
    """The operation's formula and its methods, as they stand in the file that runs."""
    methods = [vars(kind)[name] for name in ("forward", "backward", "store_gradient") if name in vars(kind)]
    formula = (kind.__doc__ or "").partition("\n")[0]
    return "\n".join([f"# {kind.__name__}: {formula}", *(textwrap.dedent(inspect.getsource(m)) for m in methods)])


def _trace(inspection: UpdateInspection, window: VisibleUnits, pinned: Address | None) -> SampleTrace:
    problem, shape = inspection.problem, inspection.problem.shape
    columns = _columns(inspection, window, pinned)

    def shown(vector: Floats, layer: int) -> Floats:
        inputs, units = map(list, columns[layer : layer + 2])
        parts = [shape.biases(vector, layer)[units, None], shape.weights(vector, layer)[units][:, inputs]]
        return np.nan_to_num(np.concatenate(parts, axis=1, dtype=float)).clip(-CEILING, CEILING)

    blocks, edges = [], []
    for layer, here in enumerate(inspection.sample.layers):
        values = shown(inspection.snapshot.state.parameters, layer)
        blocks.append(Block(values, shown(inspection.gradient, layer), shown(inspection.after, layer) - values))
        inputs = np.r_[1.0, here.inputs[list(columns[layer])]]
        upstream = here.sum_gradients[list(columns[layer + 1]), None]
        edges.append(EdgePass(values * inputs, values[:, 1:] * upstream, upstream * inputs))
    alone, moved = inspection.alone, problem.predictor(inspection.after)
    loss_after = float(moved.losses(alone.x, alone.target, alone.masks))
    is_scaled = bool(np.any(problem.target_scaling.scale != 1))
    return SampleTrace(
        inspection.sample, columns, tuple(blocks), tuple(edges), loss_after, inspection.is_pooled, is_scaled
    )


def _columns(inspection: UpdateInspection, window: VisibleUnits, pinned: Address | None) -> tuple[tuple[int, ...], ...]:
    columns = [list(units) for units in window.columns(inspection.problem.shape)]
    if has_digits(inspection.snapshot.description.data):
        # The first pixels are always blank, and would carry nothing: take some from along the stroke.
        pixels = inspection.sample.layers[0].inputs
        inked = np.flatnonzero(pixels >= pixels.max() / 2)
        columns[0] = np.unique(inked[np.linspace(0, len(inked) - 1, _PIXELS_SHOWN).astype(int)]).tolist()
    if pinned and inspection.problem.shape.has(pinned):
        for units, unit in (
            (columns[pinned.layer], pinned.input),
            (columns[pinned.layer + 1], pinned.unit),
        ):
            if unit is not None and unit not in units:
                units[0 if unit < units[0] else -1] = unit
    return tuple(tuple(sorted(units)) for units in columns)
