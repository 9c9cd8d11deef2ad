"""Slices through the objective."""

import math
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import torch

from nnviz.analysis.decision import contours
from nnviz.analysis.plane import grid_lines
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.analysis.subspace import pair_plane, principal_plane, project, rect_round
from nnviz.messages.arrays import Floats
from nnviz.messages.description import Rect
from nnviz.messages.landscape import Comparison, Plane, Route, RouteRequest, Slice, SliceRequest
from nnviz.spec.surfaces import SURFACES
from nnviz.training.problem import Problem
from nnviz.training.scoring import Slow
from nnviz.training.trainer import CEILING

_MOST_ROWS = 500
_CONTOURS = 14
_FINEST = 90
# How many unit activations can be computed in about a millisecond.
_UNITS_AT_ONCE = 100_000
# A surface does not depend on the step, so it is sliced once.
_surfaces: WeakKeyDictionary[Problem, dict[SliceRequest, Slice]] = WeakKeyDictionary()


def objective_slice(request: SliceRequest, snapshot: RunSnapshot) -> Answers[Slice]:
    problem = snapshot.problem
    if problem.description.has("surface"):
        if request not in _surfaces.get(problem, {}):
            plane = pair_plane(snapshot, ())
            extent = Rect(*SURFACES[problem.settings.model.surface].extent)
            rect = rect_round(extent, request.aspect if problem.table.size == 2 else None, request.reach)
            _surfaces[problem] = {request: (yield from _slice(snapshot, plane, rect, 150))}
        yield _surfaces[problem][request]
        return
    plane = principal_plane(snapshot) if request.pair is None else pair_plane(snapshot, request.pair)
    places = project(snapshot, plane)
    low, high = places.min(axis=0), places.max(axis=0)
    # Round outwards, so that the plotted range changes only occasionally.
    unit = 2.0 ** math.ceil(math.log2(max(float((high - low).max()), 1.0) / 5))
    low, high = (np.floor(low / unit) - 1) * unit, (np.ceil(high / unit) + 1) * unit
    rect = rect_round(Rect(low[0], high[0], low[1], high[1]), request.aspect, request.reach)
    yield None
    quick = int(np.clip(math.sqrt(25 * _at_once(problem)), 7, 33))
    for side in (quick, 2 * quick, min(4 * quick, _FINEST)) if snapshot.is_resting else (quick,):
        yield (yield from _slice(snapshot, plane, rect, side))


def route(request: RouteRequest, snapshot: RunSnapshot) -> Answers[Route]:
    plane, problem, state = request.plane, snapshot.problem, snapshot.state
    if plane.shape != problem.table:
        return
    steps, recorded = snapshot.recorded_parameters
    places, update = project(snapshot, plane), snapshot.update
    row = int(steps.searchsorted(request.probe)) if request.probe is not None else len(steps)

    def in_plane(vector: Floats) -> Floats:
        return np.asarray(np.nan_to_num((plane.basis * vector).sum(axis=1)).clip(-CEILING, CEILING))

    def compare(step: int, parameters: Floats, place: Floats) -> Comparison:
        return Comparison(step, _loss(snapshot, parameters), _loss(snapshot, plane.origin + place @ plane.basis))

    remembered = state.memory.get("mean", state.memory.get("velocity", 0) * problem.settings.training.momentum)
    with np.errstate(all="ignore"):
        arrows = in_plane(-update.gradient), in_plane(-np.asarray(remembered)), in_plane(update.after - plane.origin)
    yield Route(
        plane,
        np.append(steps, snapshot.step),
        places,
        *arrows,
        now=compare(snapshot.step, state.parameters, places[-1]),
        next_loss=_loss(snapshot, update.after) if len(plane.basis) == 1 else math.nan,
        probed=compare(int(steps[row]), recorded[row], places[row]) if row < len(steps) else None,
        parameters=state.parameters,
    )


def _rows(problem: Problem) -> int:
    """A summed loss cannot be estimated from a sample without changing its balance with the penalty."""
    rows = problem.row_count("train")
    return rows if problem.settings.objective.reduction == "sum" else min(rows, _MOST_ROWS)


def _at_once(problem: Problem) -> int:
    rows = _rows(problem) or 1
    return max(1, min(_UNITS_AT_ONCE // (rows * problem.values_per_row), problem.rows_per_pass // rows))


def _loss(snapshot: RunSnapshot, parameters: Floats) -> float:
    problem = snapshot.problem
    x, target = problem.rows("train", _rows(problem))
    value = problem.value(torch.tensor(parameters, dtype=problem.dtype), x, target, buffers=snapshot.state.buffers)
    return float(value) * problem.loss_unit


def _slice(snapshot: RunSnapshot, plane: Plane, rect: Rect, side: int) -> Slow[Slice]:
    problem, axes = snapshot.problem, len(plane.basis)
    size = (side, side) if axes == 2 else (1, 4 * side)
    places = torch.tensor(np.stack(np.meshgrid(*grid_lines(rect, *size)), axis=-1).reshape(-1, 2)[:, :axes])
    dtype = problem.picture_dtype
    x, target = (part.to(dtype) for part in problem.rows("train", _rows(problem)))
    origin, basis = torch.tensor(plane.origin, dtype=dtype), torch.tensor(plane.basis, dtype=dtype)
    value_at_each, parts = (
        problem.for_each(partial(problem.value, x=x, target=target, buffers=snapshot.state.buffers)),
        [],
    )
    for some in torch.split(places.to(dtype), _at_once(problem)):
        parts.append(value_at_each(origin + some @ basis))
        yield
    values = torch.cat(parts).double().numpy().reshape(size) * problem.loss_unit
    values[~(np.abs(values) < CEILING)] = np.nan
    heights, is_log = _heights(values)
    # Squared levels give evenly spaced rings on a quadratic bowl.
    levels = np.linspace(0, 1, _CONTOURS + 2)[1:-1] ** (1 if is_log else 2)
    lines = contours(np.where(np.isnan(values), np.nan, heights), rect, levels.tolist()) if axes == 2 else []
    sampled = _rows(problem) if _rows(problem) < problem.row_count("train") else None
    return Slice(
        snapshot.step, plane, rect, values, heights, is_log, np.concatenate([np.empty((0, 4)), *lines]), sampled
    )


def _heights(values: Floats) -> tuple[Floats, bool]:
    """Scales to 0..1, logarithmically if steep walls would flatten the valley. NaN gets the greatest height."""
    if np.isnan(values).all():
        return np.ones_like(values), False
    above = np.nan_to_num(values - np.nanmin(values), nan=float(np.nanmax(values) - np.nanmin(values)))
    low_ground = float(np.percentile(above, 10))
    is_log = bool(above.max() > 60 * low_ground > 0) and len(values) > 1
    above = np.log1p(4 * above / low_ground) if is_log else above
    return above / (above.max() or 1), is_log
