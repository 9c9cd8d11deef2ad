"""How the run has gone so far: its scores, and the paths of its parameters."""

from functools import lru_cache
from itertools import islice

import numpy as np

from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages.arrays import Array
from nnviz.messages.parameters import DenseShape, ParameterTable
from nnviz.messages.requests import CurvesRequest, ScoresRequest, TrailsRequest
from nnviz.messages.results import Curves, Scores, Track, Trails, WholeRun
from nnviz.spec.address import Address
from nnviz.training.full_scores import full_scores, full_steps
from nnviz.training.scoring import is_finite, quick_rows, score


def scores(request: ScoresRequest, snapshot: RunSnapshot) -> Answers[Scores]:
    problem = snapshot.problem
    if snapshot.scores.step == snapshot.step:
        yield snapshot.scores
    else:  # scoring is expensive, so the snapshot has only the last recorded scores
        now = yield from score(problem, problem.objective(snapshot.model), snapshot.step, quick_rows(problem))
        yield now if is_finite(problem, now) else snapshot.scores
    if snapshot.is_resting and snapshot.scores.sampled:
        yield (yield from snapshot.scores_on_all_rows())


def curves(request: CurvesRequest, snapshot: RunSnapshot) -> Answers[Curves]:
    """For a large data set, yields curves on a sample first, then on all rows once paused: coarse, then fine."""
    run, now = snapshot.run, snapshot.scores
    steps = (
        full_steps(run, max(snapshot.step, snapshot.curves_end))
        if request.on_all_rows and run.history.is_sampled
        else []
    )
    is_known = bool(steps) and run.history.full_scores.keys() >= set(steps)
    if not is_known:
        whole = snapshot.whole_series(snapshot.score_series)
        track = _track(snapshot.history_id, *snapshot.recorded_scores, now.step, np.array(now.values), whole)
        yield Curves(track, now.sampled)
    if snapshot.is_resting and request.on_all_rows and run.history.is_sampled:
        now = yield from snapshot.scores_on_all_rows()
    elif not is_known:
        return
    # While the timeline is dragged, only the last point of a cached curve is computed on the sample.
    powers_of_two = [step for step in steps if not step & (step - 1)]
    if snapshot.is_rewound and (snapshot.is_resting or snapshot.curves_end in run.history.full_scores):
        steps.append(snapshot.curves_end)  # these steps lie far apart, and the curves would stop short of the end
    for is_fine in (True,) if is_known else (False, True):
        scored, values = yield from full_scores(run, steps if is_fine else powers_of_two)
        past, whole = scored < snapshot.step, snapshot.whole_run(scored, values)
        identity = snapshot.history_id, is_fine
        yield Curves(_track(identity, scored[past], values[past], snapshot.step, np.array(now.values), whole), None)


def trails(request: TrailsRequest, snapshot: RunSnapshot) -> Answers[Trails]:
    addresses, indices, candidates = _pick(request, snapshot.problem.table)
    steps, values = snapshot.recorded_parameters
    now, whole = snapshot.state.parameters[indices], snapshot.whole_series(snapshot.trail_series, indices)
    track = _track(snapshot.history_id, steps, values[:, indices], snapshot.step, now, whole)
    yield Trails(track, addresses, candidates, snapshot.description)


def _track(history_id: object, steps: Array, values: Array, step: int, now: Array, whole: WholeRun | None) -> Track:
    return Track(history_id, np.append(steps, step), np.concatenate([values, now[None]], dtype=float), whole)


@lru_cache(maxsize=8)
def _pick(request: TrailsRequest, table: ParameterTable) -> tuple[tuple[Address, ...], Array, int]:
    """Picks parameters evenly spaced within each layer, and the same number from each layer where possible."""
    wanted = [table.address(table.index(address)) for address in request.first if table.has(address)]
    if isinstance(table, DenseShape) and request.neuron and table.has(Address.in_layer(*request.neuron)):
        wanted += islice(table.of_unit(*request.neuron), request.most)
    layers = [layer for layer in range(table.layers) if layer == request.layer] or range(table.layers)
    groups = [np.concatenate([np.arange(a.span.start, a.span.stop) for a in table.of_layer(layer)]) for layer in layers]
    share = request.most
    while share > 1 and sum(min(share, len(group)) for group in groups) > request.most:
        share -= 1
    for group in groups:
        # In the plane of two parameters, the first two are the natural pair.
        spread = (
            np.linspace(0, len(group) - 1, min(share, len(group)))
            if request.most > 2
            else np.arange(min(2, len(group)))
        )
        wanted += [table.address(int(index)) for index in group[spread.round().astype(int)]]
    addresses = tuple(dict.fromkeys(wanted))[: request.most]
    return addresses, np.array([table.index(address) for address in addresses]), sum(map(len, groups))
