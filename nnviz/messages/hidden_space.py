"""The data as a layer represents it."""

from dataclasses import dataclass

import numpy as np

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import Description, Rect
from nnviz.messages.requests import Inputs, Request

_GRID_LINES, _GRID_POINTS = 11, 41


def input_grid(rect: Rect, inputs: int) -> Floats:
    """[line, point, (x, y)]: the grid lines that the hidden layers warp. With one input there is one line."""
    if inputs == 1:
        return np.column_stack([np.linspace(rect.left, rect.right, 200), np.zeros(200)])[None]
    shares = np.stack(np.meshgrid(np.linspace(0, 1, _GRID_POINTS), np.linspace(0, 1, _GRID_LINES)), axis=-1)
    span = np.array([rect.right - rect.left, rect.top - rect.bottom])
    return np.asarray(np.concatenate([shares, shares[..., ::-1]]) * span + [rect.left, rect.bottom])


@dataclass(frozen=True, eq=False)
class Space:
    """The data as one layer represents it. Positions are [..., (x, y)]."""

    step: int
    description: Description
    layer: int  # -1 for the inputs
    is_sums: bool
    places: Floats
    targets: Array
    train_count: int  # the test rows follow
    grid: Floats  # [line, point, place]; no lines where the inputs are pixels
    axes: Floats | None  # [unit, 2]: the principal components, if there are more than two units
    explained: tuple[float, ...]  # the fraction of the variance along each of them
    rect: Rect | None
    outputs: Floats | None  # [row, column, output]: the later layers' output over `rect`, if there are two units


@dataclass(frozen=True)
class SpaceRequest(Request[Space]):
    layer: int | None
    is_sums: bool
    inputs: Inputs
    rect: Rect | None = None
