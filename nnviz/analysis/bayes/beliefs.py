"""Predictions from the MAP weights, the kept samples, the Laplace approximation, or the exact posterior."""

import math
from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor

from nnviz.analysis.bayes.posterior import Laplace, laplace, once, why_unavailable
from nnviz.analysis.decision import boundaries, contours
from nnviz.analysis.plane import grid_features, grid_lines, raw_rows
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.data.dataset import Dataset
from nnviz.messages.arrays import Floats
from nnviz.messages.bayes import (
    BeliefMapRequest,
    Believed,
    GalleryRequest,
    Probed,
    ProbeRequest,
    SampleFunctions,
    Tilt,
    TiltRequest,
)
from nnviz.messages.description import Rect
from nnviz.messages.results import DecisionMap
from nnviz.messages.unavailable import Unavailable
from nnviz.spec.view_options import Belief
from nnviz.training.chain import keeping
from nnviz.training.problem import Problem
from nnviz.training.scoring import Slow, averaged, class_margins

# Where a single neuron's sum is −2, −1, 0, 1 and 2.
PROBABILITY_LEVELS = [1 / (1 + math.exp(-a)) for a in (-2, -1, 0, 1, 2)]
_SIDE, _SMALL_SIDE, _CURVE = 44, 28, 160
_MOST_LINES = 30
_MOST_MAPPED = 300
_NO_LINES: Floats = np.empty((0, 4))
_of_samples: WeakKeyDictionary[Dataset, dict[object, object]] = WeakKeyDictionary()


def belief_map(request: BeliefMapRequest, snapshot: RunSnapshot) -> Answers[Believed | Unavailable]:
    problem = snapshot.problem
    axes = problem.description.data.axes(request.inputs)
    if lacking := _lacks(request.belief, snapshot):
        yield lacking
        return
    x = grid_features(problem.dataset, axes, request.rect, _size(axes, _SIDE))

    def mapped(fit: Laplace | None) -> Slow[Believed]:
        mean, _ = yield from _believe(request.belief, snapshot, fit, x, _MOST_MAPPED)
        outputs = problem.in_own_units(mean).reshape(*_size(axes, _SIDE), -1)
        lines = yield from _level_lines(problem, outputs, request.rect)
        own_lines = [_NO_LINES]
        for row in _evenly(len(snapshot.samples[0]), _MOST_LINES) if fit is None else ():
            own_lines.append((yield from _sample_map(snapshot, row, axes, request.rect)).lines)
        decision = DecisionMap(snapshot.step, problem.description.data, axes, request.rect, outputs, lines)
        return Believed(decision, np.concatenate(own_lines))

    yield (yield from _worked_out(request, snapshot, mapped))


def probes(request: ProbeRequest, snapshot: RunSnapshot) -> Answers[Probed | Unavailable]:
    problem, data = snapshot.problem, snapshot.description.data
    if lacking := _lacks(request.belief, snapshot):
        yield lacking
        return

    def probed(fit: Laplace | None) -> Slow[Probed]:
        raw = raw_rows(data, data.axes(request.inputs), np.array(request.places))
        mean, deviation = yield from _believe(request.belief, snapshot, fit, torch.tensor(problem.dataset.encode(raw)))
        return Probed(problem.in_own_units(mean), deviation.numpy() * problem.target_scaling.scale)

    yield (yield from _worked_out(request, snapshot, probed))


def gallery(request: GalleryRequest, snapshot: RunSnapshot) -> Answers[SampleFunctions]:
    data, count = snapshot.description.data, len(snapshot.samples[0])
    axes, rule, maps = data.axes(request.inputs), keeping(snapshot.problem, snapshot.state.chain), []
    for row in range(max(0, count - request.most), count):
        maps.append((yield from _sample_map(snapshot, row, axes, data.extent(axes))))
    yield SampleFunctions(count, rule.next_after(snapshot.step) if rule else None, tuple(maps))


def tilt(request: TiltRequest, snapshot: RunSnapshot) -> Answers[Tilt]:
    data = snapshot.description.data
    raw = raw_rows(data, data.axes(request.inputs), np.array([[0.0, 0], [1, 0], [0, 1]]))
    network = snapshot.problem.predictor(snapshot.state.parameters, dtype=torch.float64)
    sums = network.forward(torch.tensor(snapshot.problem.dataset.encode(raw))).sums[:, 0].numpy()
    yield Tilt(float(sums[0]), sums[1:] - sums[0])


def _worked_out[T](
    request: BeliefMapRequest | ProbeRequest, snapshot: RunSnapshot, work: Callable[[Laplace | None], Slow[T]]
) -> Slow[T]:
    """Runs `work` once for each new sample or each posterior, and caches the result."""
    if request.belief == "samples":
        key = (request, len(snapshot.samples[0]), snapshot.samples[1][-1].tobytes())
        return (yield from _remembered(snapshot.problem, key, partial(work, None)))
    fit = yield from laplace(snapshot)
    return (yield from fit.once(request, partial(work, fit)))


def _lacks(belief: Belief, snapshot: RunSnapshot) -> Unavailable | None:
    if belief != "samples":
        return why_unavailable(snapshot.problem, exact=belief == "exact")
    if (rule := keeping(snapshot.problem, snapshot.state.chain)) is None:
        return Unavailable("No samples yet. Start sampling to see this.")
    return (
        None
        if len(snapshot.samples[0])
        else Unavailable(f"The first sample is kept at step {rule.next_after(snapshot.step):,}.")
    )


def _believe(
    belief: Belief, snapshot: RunSnapshot, fit: Laplace | None, x: Tensor, most: int | None = None
) -> Slow[tuple[Tensor, Tensor]]:
    if fit is None:
        states = snapshot.samples[1]
        return (yield from averaged(snapshot.problem, states[_evenly(len(states), most or len(states))], x))
    if belief == "laplace":
        return (yield from fit.moderated(x))
    if belief == "optimum":
        return (yield from averaged(fit.problem, fit.optimum[None], x))
    nodes, shares = yield from fit.once("quadrature", fit.quadrature)
    return (yield from averaged(fit.problem, nodes, x, shares))


def _sample_map(snapshot: RunSnapshot, row: int, axes: tuple[int, ...], rect: Rect) -> Slow[DecisionMap]:
    problem, step, state, size = (
        snapshot.problem,
        int(snapshot.samples[0][row]),
        snapshot.samples[1][row],
        _size(axes, _SMALL_SIDE),
    )

    def mapped() -> Slow[DecisionMap]:
        trace = problem.predictor(state, dtype=torch.float32).forward_batched(
            grid_features(problem.dataset, axes, rect, size)
        )
        outputs = problem.in_own_units(trace.prediction.nan_to_num()).reshape(*size, -1)
        lines = [_NO_LINES]
        if len(axes) == 1:
            xs, ys = grid_lines(rect, *size)[0], outputs[0, :, -1]
            lines.append(np.column_stack([xs[:-1], ys[:-1], xs[1:], ys[1:]]))
        elif problem.description.data.classes:
            lines += yield from boundaries(class_margins(problem, trace).nan_to_num().numpy().reshape(*size, -1), rect)
        yield
        return DecisionMap(step, problem.description.data, axes, rect, outputs, np.concatenate(lines))

    return (yield from _remembered(problem, (step, state.tobytes(), axes, rect), mapped))


def _level_lines(problem: Problem, outputs: Floats, rect: Rect) -> Slow[Floats]:
    data, lines = problem.description.data, [_NO_LINES]
    if len(outputs) > 1 and outputs.shape[2] > 1 and data.classes:
        lines += yield from boundaries(outputs, rect)
    elif len(outputs) > 1:
        levels = PROBABILITY_LEVELS if data.classes else np.linspace(*data.target_range, 7)[1:-1].tolist()
        field = outputs[:, :, 0]
        if data.classes:  # in log-odds, the lines do not wobble where the probability is steep
            field, levels = _log_odds(field), _log_odds(np.array(levels)).tolist()
        lines += contours(field, rect, levels)
    return np.concatenate(lines)


def _log_odds(probabilities: Floats) -> Floats:
    inside = probabilities.clip(1e-7, 1 - 1e-7)
    return np.asarray(np.log(inside / (1 - inside)))


def _size(axes: tuple[int, ...], side: int) -> tuple[int, int]:
    return (side, side) if len(axes) == 2 else (1, _CURVE)


def _evenly(count: int, most: int) -> list[int]:
    """Up to `most` evenly spaced indices. The spacing rarely changes, so most survive the next sample."""
    return list(range(0, count, 1 << (max(0, count - 1) // most).bit_length()))


def _remembered[T](problem: Problem, key: object, work: Callable[[], Slow[T]]) -> Slow[T]:
    return once(_of_samples.setdefault(problem.dataset, {}), (key, problem.description), work, room=200)
