"""One sample's way through the next update: on the network, among the data, and as operations."""

import inspect
import textwrap
from copy import copy
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from nnviz.analysis.backprop.flow import Study, copied, study_of
from nnviz.analysis.decision import decision_map
from nnviz.analysis.moment import Answers, Moment
from nnviz.messages import backprop as messages
from nnviz.messages.arrays import Floats
from nnviz.messages.backprop import BatchPoints, Box, Journey, Operations
from nnviz.messages.real_data import has_digits
from nnviz.messages.requests import Window
from nnviz.messages.results import Block, DecisionMap
from nnviz.model.operations import BiasAdd, WeightMultiply
from nnviz.spec.address import Address
from nnviz.training.trainer import CEILING

_MOST_MARKED = 64
_PIXELS_SHOWN = 12


def journey(request: messages.JourneyRequest, moment: Moment) -> Answers[Journey]:
    yield _journey(study_of(moment, request.sample), request.window, request.pinned)


def batch_points(request: messages.BatchPointsRequest, moment: Moment) -> Answers[BatchPoints]:
    study, dataset = study_of(moment, request.sample), moment.problem.dataset
    batch = dataset.train.at(study.next.rows[: study.size if study.size <= _MOST_MARKED else 0])
    chosen = getattr(dataset, study.part).at(np.array([study.data_row]))
    yield BatchPoints(np.concatenate([batch.x, chosen.x], dtype=float), np.concatenate([batch.y, chosen.y]))


def moved_map(request: messages.MovedMapRequest, moment: Moment) -> Answers[DecisionMap]:
    before, after = moment.state.parameters, moment.update.after
    if not (np.abs(after) < CEILING**0.5).all():
        return
    moved = copy(moment)
    for cached in ("network", "sketching_network"):
        vars(moved).pop(cached, None)
    moved.state = replace(moment.state, parameters=(1 - request.share) * before + request.share * after)
    moved.is_resting = moment.is_resting and request.share == 1
    yield from decision_map(request.map, moved)


def operations(request: messages.OperationsRequest, moment: Moment) -> Answers[Operations]:
    study, boxes, layer = study_of(moment, request.sample), [], -1
    chain, values = study.alone.trace
    links: list[Any] = [*chain, moment.problem.loss]
    for operation, x, gradient in zip(links, values, study.alone.gradients, strict=True):
        parameters = ""
        if isinstance(operation, WeightMultiply):
            layer, parameters = layer + 1, "W: {} × {}".format(*operation.weights.shape)
        elif isinstance(operation, BiasAdd):
            parameters = f"b: {len(operation.biases)}"
        name, owner = type(operation).__name__, None if operation is moment.problem.loss else layer
        handed_back = None if gradient is None else copied(gradient[0])
        boxes.append(Box(name, owner, parameters, _source(operation.__class__), copied(x[0]), handed_back))
    yield Operations(_journey(study, Window(1), None), tuple(boxes))


@cache
def _source(kind: type) -> str:
    """The operation's formula and its methods, as they stand in the file that runs."""
    methods = [vars(kind)[name] for name in ("forward", "backward", "store_gradient") if name in vars(kind)]
    formula = (kind.__doc__ or "").partition("\n")[0]
    return "\n".join([f"# {kind.__name__}: {formula}", *(textwrap.dedent(inspect.getsource(m)) for m in methods)])


def _journey(study: Study, window: Window, pinned: Address | None) -> Journey:
    problem, shape = study.problem, study.problem.shape
    columns = _columns(study, window, pinned)

    def shown(vector: Floats, layer: int) -> Floats:
        inputs, units = map(list, columns[layer : layer + 2])
        parts = [shape.biases(vector, layer)[units, None], shape.weights(vector, layer)[units][:, inputs]]
        return np.nan_to_num(np.concatenate(parts, axis=1, dtype=float)).clip(-CEILING, CEILING)

    blocks = []
    for layer in range(shape.layers):
        values = shown(study.moment.state.parameters, layer)
        blocks.append(Block(values, shown(study.gradient, layer), shown(study.after, layer) - values))
    alone, moved = study.alone, problem.network(study.after)
    loss_after = float(problem.objective(moved).sample_losses(moved.forward(alone.x, alone.masks), alone.target))
    is_scaled = bool(np.any(problem.target_scaling.scale != 1))
    return Journey(study.sample, columns, tuple(blocks), loss_after, study.is_pooled, is_scaled)


def _columns(study: Study, window: Window, pinned: Address | None) -> tuple[tuple[int, ...], ...]:
    columns = [list(units) for units in window.columns(study.problem.shape)]
    if has_digits(study.moment.description.data):
        # The first pixels are always blank, and would carry nothing: take some from along the stroke.
        pixels = study.sample.layers[0].inputs
        inked = np.flatnonzero(pixels >= pixels.max() / 2)
        columns[0] = np.unique(inked[np.linspace(0, len(inked) - 1, _PIXELS_SHOWN).astype(int)]).tolist()
    if pinned and study.problem.shape.has(pinned):
        for units, unit in ((columns[pinned.layer], pinned.input), (columns[pinned.layer + 1], pinned.unit)):
            if unit is not None and unit not in units:
                units[0 if unit < units[0] else -1] = unit
    return tuple(tuple(sorted(units)) for units in columns)
