"""Planes in the space of all parameters, and the path's projection on them."""

import math
from weakref import WeakKeyDictionary

import numpy as np
import torch

from nnviz.analysis.pca import principal_components
from nnviz.analysis.run_snapshot import RunSnapshot
from nnviz.messages.arrays import Floats
from nnviz.messages.description import Rect
from nnviz.messages.landscape import Plane
from nnviz.spec.address import Address

_MOST_VALUES = 1_000_000
_MOST_PLACES = 64
_projections: WeakKeyDictionary[Plane, dict[object, Floats]] = WeakKeyDictionary()


def pair_plane(snapshot: RunSnapshot, pair: tuple[Address, ...]) -> Plane:
    """Of two parameters, with all the others held as they are now."""
    table = snapshot.problem.table
    indices = list(dict.fromkeys([*map(table.index, filter(table.has, pair)), *range(min(2, table.size))]))[:2]
    addresses = tuple(map(table.address, indices))
    basis, origin = np.zeros((len(indices), table.size)), snapshot.state.parameters.astype(float)
    basis[range(len(indices)), indices], origin[indices] = 1, 0
    spread = _path(snapshot).var(dim=0, correction=0)
    return Plane(table, origin, basis, addresses, float(spread[indices].sum() / spread.sum()))


def principal_plane(snapshot: RunSnapshot) -> Plane:
    """Through the middle of the path so far, along the two directions in which it has moved most."""
    path = _path(snapshot)
    origin = path.mean(dim=0)
    moves = path - origin
    found, deviations = principal_components(moves)
    directions = [axis for axis, size in zip(found.t(), deviations, strict=True) if size > 3e-5 * deviations[0]]
    if len(directions) < 2:  # before the path has bent: downhill, then any direction at all
        downhill = -torch.tensor(snapshot.update.gradient).double().nan_to_num(0, 0, 0)
        directions += [downhill, *torch.eye(2, len(origin), dtype=torch.float64)]
    axes: list[torch.Tensor] = []
    for direction in directions:
        rest = direction - sum((direction @ axis) * axis for axis in axes)
        if len(axes) < 2 and rest.norm() > 1e-6 * direction.norm():
            axes.append(rest / rest.norm())
    basis = torch.stack(axes)
    # Signs that hold from one slice to the next: the path runs to the right, and starts low.
    basis *= torch.where(basis @ moves[0] > 0, -1, 1)[:, None]
    explained = (moves @ basis.t()).square().sum() / moves.square().sum()
    return Plane(snapshot.problem.table, origin.numpy(), basis.numpy(), (), float(explained))


def project(snapshot: RunSnapshot, plane: Plane) -> Floats:
    """[step, axis], for the recorded steps and the present."""

    def projected(parameters: Floats) -> Floats:
        moves = torch.from_numpy(parameters - plane.origin)
        return (moves @ torch.from_numpy(plane.basis).t()).numpy()

    recorded, known = snapshot.recorded_parameters[1], _projections.setdefault(plane, {})
    key = (snapshot.history_id, snapshot.state.shape_since_step, snapshot.trail_fineness)
    settled = known.get(key, np.empty((0, len(plane.basis))))
    if len(settled) < len(recorded):
        settled = known[key] = np.concatenate([settled, projected(recorded[len(settled) :])])
    return np.concatenate([settled[: len(recorded)], projected(snapshot.state.parameters[None])])


def rect_round(rect: Rect, aspect: float | None, reach: float) -> Rect:
    """About the same centre, with a unit as long across as up."""
    width, height = rect.right - rect.left, rect.top - rect.bottom
    if aspect:
        width, height = max(width, height * aspect), max(height, width / aspect)
    x, y, half = (rect.left + rect.right) / 2, (rect.bottom + rect.top) / 2, reach / 2
    return Rect(*map(float, (x - half * width, x + half * width, y - half * height, y + half * height)))


def _path(snapshot: RunSnapshot) -> torch.Tensor:
    """An even sample of the recorded parameters, and the present ones."""
    recorded = snapshot.recorded_parameters[1]
    most = max(4, min(_MOST_PLACES, _MOST_VALUES // recorded.shape[1]))
    sample = recorded[:: max(1, math.ceil(len(recorded) / most))]
    # The trail is float32. Rounded alike, a point that has not moved does not seem to.
    return torch.from_numpy(np.concatenate([sample, snapshot.state.parameters[None].astype(np.float32)], dtype=float))
