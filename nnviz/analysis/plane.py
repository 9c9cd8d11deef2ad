"""The network over a plane of two inputs, with any others held at their typical values."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nnviz.analysis.run_snapshot import RunSnapshot
from nnviz.data.dataset import Dataset
from nnviz.messages.arrays import Floats
from nnviz.messages.description import DataSummary, Rect
from nnviz.training.scoring import Slow

_FLOAT32_REACH = 1e30


def raw_rows(data: DataSummary, axes: tuple[int, ...], places: Floats) -> Floats:
    raw = np.tile([item.typical for item in data.inputs], (len(places), 1))
    raw[:, axes] = places[:, : len(axes)]
    return raw


def grid_lines(rect: Rect, rows: int, columns: int) -> tuple[Floats, Floats]:
    return np.linspace(rect.left, rect.right, columns), np.linspace(rect.bottom, rect.top, rows)


@lru_cache(maxsize=24)
def _features(dataset: Dataset, axes: tuple[int, ...], rect: Rect, size: tuple[int, int], part: range) -> Tensor:
    xs, ys = grid_lines(rect, *size)
    row, column = np.divmod(np.arange(part.start, part.stop), size[1])
    features = dataset.encode(raw_rows(dataset.summary, axes, np.column_stack([xs[column], ys[row]])))
    return torch.tensor(features, dtype=torch.float32)


def grid_features(dataset: Dataset, axes: tuple[int, ...], rect: Rect, size: tuple[int, int]) -> Tensor:
    return _features(dataset, axes, rect, size, range(size[0] * size[1]))


def over_grid(
    snapshot: RunSnapshot, axes: tuple[int, ...], rect: Rect, size: tuple[int, int], read: Callable[[Any], Tensor]
) -> Slow[Floats]:
    """[row, column, value]: what `read` takes from the forward pass at each point of the grid."""
    cells, problem = size[0] * size[1], snapshot.problem
    at_once = min(problem.rows_per_pass, 8192, max(64, 200_000 // len(problem.description.data.features)))
    parts = []
    for start in range(0, cells, at_once):
        if start:
            yield
        x = _features(problem.dataset, axes, rect, size, range(start, min(cells, start + at_once)))
        parts.append(read(snapshot.float32_predictor.forward_batched(x)))
    # Huge weights can overflow float32 on the way, though the run itself is finite.
    values = torch.cat(parts).nan_to_num_(0).clamp_(-_FLOAT32_REACH, _FLOAT32_REACH)
    return values.numpy().reshape(*size, -1)
