"""One sample's way through the next update: on the network, among the data, and as operations."""

import inspect
import textwrap
from copy import copy
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from nnviz.analysis.backprop.by_stage import StageEquations, inked_pixels
from nnviz.analysis.backprop.inspection import UpdateInspection, copied, inspection_of
from nnviz.analysis.decision import decision_map
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages import backprop as messages
from nnviz.messages.arrays import Floats
from nnviz.messages.backprop import BatchPoints, Box, EdgePass, Operations, SampleRow, SampleTrace
from nnviz.messages.backprop_formulas import Equation, Notation
from nnviz.messages.backprop_stages import AnimationStage, stages_for
from nnviz.messages.images import has_digits
from nnviz.messages.requests import VisibleUnits
from nnviz.messages.results import Block, DecisionMap
from nnviz.model.operations import BiasAdd, WeightMultiply
from nnviz.spec.address import Address, Neuron
from nnviz.spec.backprop import NotationName
from nnviz.training.trainer import CEILING

_MOST_MARKED = 64
_MOST_ROWS = 32  # of a batch, in a heat map
_MOST_DRAWN = 128  # rows and columns of a weight matrix


def sample_trace(request: messages.SampleTraceRequest, snapshot: RunSnapshot) -> Answers[SampleTrace]:
    inspection = inspection_of(snapshot, request.sample)
    if request.notation and not snapshot.is_resting:  # while training plays, the equations get a turn of their own
        _equations(inspection, request.pinned, _stages(inspection), request.notation)
        yield None
    yield _trace(inspection, request)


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
    alone, place = inspection.alone, inspection.place
    batch, first = (alone, 0) if place is None else (inspection.batch, place - place % _MOST_ROWS)
    rows, links = slice(first, first + _MOST_ROWS), list[Any]([*alone.trace.chain, snapshot.problem.loss])
    for position, operation in enumerate(links):
        parameters, values = "", None
        if isinstance(operation, WeightMultiply):
            layer, parameters = layer + 1, "W: {} × {}".format(*operation.weights.shape)
            values = copied(operation.weights[:_MOST_DRAWN, :: 1 + operation.weights.shape[1] // _MOST_DRAWN])
        elif isinstance(operation, BiasAdd):
            parameters, values = f"b: {len(operation.biases)}", copied(operation.biases[None])
        own, of_the_batch = alone.gradients[position], batch.gradients[position]
        boxes.append(
            Box(
                name=type(operation).__name__,
                layer=None if operation is snapshot.problem.loss else layer,
                parameters=parameters,
                source=_source(operation.__class__),
                inputs=copied(alone.trace.values[position][0]),
                gradients=None if own is None else copied(own[0]),
                batch_inputs=copied(batch.trace.values[position][rows]),
                batch_gradients=None if of_the_batch is None else copied(of_the_batch[rows]),
                values=values,
            )
        )
    trace = _trace(inspection, messages.SampleTraceRequest(request.sample, VisibleUnits(1), request.pinned))
    yield Operations(trace, tuple(boxes), first, copied(batch.losses[rows].sum(1, keepdim=True)))


@cache
def _source(kind: type) -> str:
    """The operation's formula and its methods, as they stand in the file that runs."""
    methods = [vars(kind)[name] for name in ("forward", "backward", "store_gradient") if name in vars(kind)]
    formula = (kind.__doc__ or "").partition("\n")[0]
    return "\n".join([f"# {kind.__name__}: {formula}", *(textwrap.dedent(inspect.getsource(m)) for m in methods)])


def _trace(inspection: UpdateInspection, request: messages.SampleTraceRequest) -> SampleTrace:
    problem, shape = inspection.problem, inspection.problem.shape
    by_stage = StageEquations(inspection, request.pinned)
    columns = _columns(inspection, request.window, by_stage.chosen)

    def shown(vector: Floats, layer: int) -> Floats:
        inputs, units = map(list, columns[layer : layer + 2])
        parts = [shape.biases(vector, layer)[units, None], shape.weights(vector, layer)[units][:, inputs]]
        return np.asarray(np.nan_to_num(np.concatenate(parts, axis=1, dtype=float)).clip(-CEILING, CEILING))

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
    stages = _stages(inspection)
    return SampleTrace(
        inspection.sample,
        columns,
        tuple(blocks),
        tuple(edges),
        loss_after,
        inspection.is_pooled,
        is_scaled,
        stages,
        _row(inspection),
        tuple(by_stage.chosen),
        _equations(inspection, request.pinned, stages, request.notation) if request.notation else (),
    )


def _stages(inspection: UpdateInspection) -> tuple[AnimationStage, ...]:
    problem = inspection.problem
    is_digit = has_digits(problem.description.data)
    return stages_for(problem.shape.layers, problem.loss.fused_with_output, is_digit, inspection.is_pooled)


@lru_cache(maxsize=1)  # the animation and its close-up ask for the same
def _equations(
    inspection: UpdateInspection,
    selected: Address | Neuron | None,
    stages: tuple[AnimationStage, ...],
    notation: NotationName,
) -> tuple[tuple[Equation, ...], ...]:
    return StageEquations(inspection, selected).equations(stages, Notation(notation, inspection.problem.shape))


def _columns(inspection: UpdateInspection, window: VisibleUnits, chosen: list[int]) -> tuple[tuple[int, ...], ...]:
    columns = [list(units) for units in window.columns(inspection.problem.shape)]
    if has_digits(inspection.snapshot.description.data):
        columns[0] = inked_pixels(inspection)
    for units, unit in zip(columns, chosen, strict=True):
        if unit not in units:
            units[0 if unit < units[0] else -1] = unit
    return tuple(tuple(sorted(units)) for units in columns)


def _row(inspection: UpdateInspection) -> SampleRow:
    problem, dataset, row = inspection.problem, inspection.problem.dataset, inspection.data_row
    rows, features = getattr(dataset, inspection.part), dataset.encode.features
    scales = (dataset.encode.scaling.scale, len(features)), (problem.target_scaling.scale, problem.description.outputs)
    return SampleRow(
        row + (len(dataset.train) if inspection.part == "test" else 0),
        np.append(rows.x[row], rows.y[row]).astype(float),
        tuple(None if feature.formula else feature.column for feature in features),
        np.concatenate([np.broadcast_to(scale, count) for scale, count in scales]),
    )
