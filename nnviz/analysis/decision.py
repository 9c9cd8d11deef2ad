"""The data points, and the network's predictions over the input plane."""

from functools import lru_cache

import contourpy
import numpy as np
import torch

from nnviz.analysis.plane import grid_lines, over_grid, raw_rows
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.data.dataset import shown_rows
from nnviz.messages.arrays import Floats
from nnviz.messages.description import Rect
from nnviz.messages.requests import MapRequest, PointsRequest, PredictionRequest
from nnviz.messages.results import DecisionMap, Points, Prediction
from nnviz.training.scoring import Slow, class_margins, predict

MOST_POINTS = 5_000
_LEVEL_LINES = 7


def points(request: PointsRequest, snapshot: RunSnapshot) -> Answers[Points]:
    dataset, data = snapshot.problem.dataset, snapshot.description.data
    axes = data.axes(request.inputs)
    parts = []
    for rows in (dataset.train, dataset.test):
        shown = shown_rows(len(rows), MOST_POINTS)
        parts += [rows.x[:, axes][shown].astype(float), rows.y[shown]]
    yield Points(data, axes, *parts)


def prediction(request: PredictionRequest, snapshot: RunSnapshot) -> Answers[Prediction]:
    data = snapshot.description.data
    axes = data.axes(request.inputs)
    outputs = predict(snapshot.problem, snapshot.model, raw_rows(data, axes, np.array([request.at])))[0]
    yield Prediction(snapshot.step, request.at[: len(axes)], np.nan_to_num(outputs))


def decision_map(request: MapRequest, snapshot: RunSnapshot) -> Answers[DecisionMap]:
    values = len(snapshot.description.data.features) + snapshot.problem.values_per_row
    affordable = snapshot.problem.rows_per_pass
    quick = min(max(24**2, min(2 * affordable, 160_000 // values)), 80**2)
    quick = max(16**2, int(quick * request.detail))
    yield (yield from _map(request, snapshot, quick))
    if snapshot.is_resting:
        yield (yield from _map(request, snapshot, min(16 * quick, 280**2)))


def _map(request: MapRequest, snapshot: RunSnapshot, cells: int) -> Slow[DecisionMap]:
    problem, data = snapshot.problem, snapshot.description.data
    axes = data.axes(request.inputs)
    rect = request.rect or data.extent(axes)
    columns = min(cells // 2, max(2, round((cells * request.aspect) ** 0.5)))
    size = (1, 400) if len(axes) == 1 else (cells // columns, columns)
    both = yield from over_grid(
        snapshot,
        axes,
        rect,
        size,
        lambda trace: torch.cat([trace.prediction, class_margins(problem, trace)], 1),
    )
    predicted, margins = np.split(both, 2, axis=2)
    outputs = predicted if data.classes else problem.target_scaling.undo(predicted.astype(float))
    if len(axes) == 1:
        lines = []
    elif data.classes:
        lines = yield from boundaries(margins, rect)
    else:
        levels = np.linspace(*data.target_range, _LEVEL_LINES + 2)[1:-1]
        lines = contours(outputs[:, :, min(request.target, outputs.shape[2] - 1)], rect, levels.tolist())
    return DecisionMap(snapshot.step, data, axes, rect, outputs, np.concatenate([np.empty((0, 4)), *lines]))


def boundaries(margins: Floats, rect: Rect) -> Slow[list[Floats]]:
    """Decision boundaries as contours of the margin, which is nearly linear there. The probability's would wobble."""
    if margins.shape[2] == 1:
        return contours(margins[:, :, 0], rect, [0])
    top = torch.from_numpy(margins).topk(2, dim=2)
    best, second = top.values.numpy().transpose(2, 0, 1)
    winners = top.indices.numpy()[:, :, 0]
    lines = []
    for winner in np.flatnonzero(np.bincount(winners.ravel())):
        lines += contours(margins[:, :, winner] - np.where(winners == winner, second, best), rect, [0])
        yield
    return lines


@lru_cache(maxsize=8)
def _mesh(rect: Rect, rows: int, columns: int) -> tuple[Floats, ...]:
    return np.meshgrid(*grid_lines(rect, rows, columns))


def contours(field: Floats, rect: Rect, levels: list[float]) -> list[Floats]:
    xs, ys = _mesh(rect, *field.shape)
    generator = contourpy.contour_generator(xs, ys, field, line_type="ChunkCombinedNan")
    segments = []
    for level in levels:
        if (path := generator.lines(level)[0][0]) is not None:
            pairs = np.hstack([path[:-1], path[1:]])
            segments.append(pairs[~np.isnan(pairs).any(axis=1)])
    return segments
