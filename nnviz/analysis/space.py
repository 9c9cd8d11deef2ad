"""The data, and a grid over its plane, as one layer represents them."""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from nnviz.analysis.passes import over_rows, targets_of
from nnviz.analysis.pca import principal_components
from nnviz.analysis.plane import grid_lines, raw_rows
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import Rect
from nnviz.messages.hidden_space import Space, SpaceRequest, input_grid
from nnviz.messages.images import has_digits
from nnviz.model.many_rows import forward_many
from nnviz.model.network import as_network
from nnviz.training.problem import Problem

_TRAIN_POINTS, _TEST_POINTS = 700, 300
_MAP_CELLS = 56


def space(request: SpaceRequest, snapshot: RunSnapshot) -> Answers[Space]:
    problem, description = snapshot.problem, snapshot.description
    layers = problem.shape.layers
    layer = min(max(0, layers - 2) if request.layer is None else request.layer, layers - 1)
    # Each layer is three operations: multiply, add, activate.
    is_sums = request.is_sums and layer >= 0
    position = 3 * (layer + 1) - is_sums
    x, targets, train_count, grid_shape = _rows(problem, description.data.axes(request.inputs))
    values = yield from over_rows(snapshot, x, lambda trace: trace.values[position])
    if layer == layers - 1 and not is_sums:
        values = problem.target_scaling.undo(values)

    count, axes, explained = len(targets), None, ()
    outputs = None
    if values.shape[1] == 1:
        values, grid_shape = np.column_stack([values[:count], targets]), (0, 2)
    elif values.shape[1] > 2:
        values = values - values[:count].mean(axis=0)
        yield None
        axes = principal_axes(values[:count])
        whole, values = np.square(values[:count]).sum(), values @ axes
        explained = tuple(np.square(values[:count]).sum(axis=0) / (whole or 1))
    elif request.rect and layer < layers - 1:
        outputs = _later_layers(snapshot, position, request.rect)
    yield Space(
        step=snapshot.step,
        description=description,
        layer=layer,
        is_sums=is_sums,
        places=values[:count],
        targets=targets,
        train_count=train_count,
        grid=values[count:].reshape(*grid_shape, 2),
        axes=axes,
        explained=explained,
        rect=request.rect,
        outputs=outputs,
    )


@lru_cache(maxsize=2)
def _rows(problem: Problem, axes: tuple[int, ...]) -> tuple[Tensor, Array, int, tuple[int, ...]]:
    """The features of some points and then of the grid; the points' targets; how many train; the grid's shape."""
    data = problem.description.data
    train, test = problem.rows("train", _TRAIN_POINTS), problem.rows("test", _TEST_POINTS)
    grid = np.empty((0, 2, 2)) if has_digits(data) else input_grid(data.extent(axes), len(axes))
    encoded = problem.dataset.encode(raw_rows(data, axes, grid.reshape(-1, 2)))
    targets = targets_of(problem, torch.cat([train.target, test.target]))
    x = torch.cat([train.x, test.x, torch.tensor(encoded, dtype=problem.dtype)])
    return x, targets if data.classes else targets[:, 0], len(train.x), grid.shape[:2]


def principal_axes(centred: Floats) -> Floats:
    """[unit, 2]. Each axis has its largest component positive, so that the picture does not flip."""
    axes = np.zeros((centred.shape[1], 2))
    found = principal_components(torch.from_numpy(centred))[0].numpy()
    axes[:, : found.shape[1]] = found  # one row gives only one
    return np.asarray(axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]]))


def _later_layers(snapshot: RunSnapshot, position: int, rect: Rect) -> Floats:
    cells = min(_MAP_CELLS, max(12, int(snapshot.problem.rows_per_pass**0.5)))
    places = np.stack(np.meshgrid(*grid_lines(rect, cells, cells)), axis=-1).reshape(-1, 2)
    x = torch.tensor(places, dtype=torch.float32)
    for operation in as_network(snapshot.float32_predictor).operations[position:]:
        x = forward_many(operation, x)
    return snapshot.problem.in_own_units(x.nan_to_num(0).double()).reshape(cells, cells, -1)
