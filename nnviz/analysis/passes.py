"""Forward passes over many rows, a piece at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from nnviz.analysis.run_snapshot import RunSnapshot
from nnviz.messages.arrays import Array, Floats
from nnviz.training.problem import Problem
from nnviz.training.scoring import Slow

_MOST_AT_ONCE = 2_500
_REACH = 1e15  # keeps fourth powers finite


def over_rows(snapshot: RunSnapshot, x: Tensor, read: Callable[[Any], Tensor]) -> Slow[Floats]:
    """[row, value]: what `read` takes from the forward pass of each row."""
    parts: list[Tensor] = []
    for piece in torch.split(x, min(snapshot.problem.rows_per_pass, _MOST_AT_ONCE)):
        if parts:
            yield
        parts.append(read(snapshot.predictor.forward_batched(piece)))
    return torch.cat(parts).nan_to_num(0).clamp(-_REACH, _REACH).double().numpy()


def targets_of(problem: Problem, target: Tensor) -> Array:
    """Each row's class, or [row, target] in original units."""
    if not problem.dataset.names.classes:
        return problem.in_own_units(target.double())
    values = target.numpy()
    return np.asarray(values[:, 0] if values.shape[1] == 1 else values.argmax(axis=1), int)
