"""How the run has gone so far: its scores, and the paths of its parameters."""

from functools import lru_cache
from itertools import islice

import numpy as np

from nnviz.analysis.moment import Answers, Moment
from nnviz.messages.arrays import Array
from nnviz.messages.description import Shape
from nnviz.messages.requests import CurvesRequest, ScoresRequest, TrailsRequest
from nnviz.messages.results import Curves, Scores, Track, Trails
from nnviz.spec.address import Address
from nnviz.training.full_scores import full_scores, full_steps
from nnviz.training.scoring import is_finite, quick_rows, score


def scores(request: ScoresRequest, moment: Moment) -> Answers[Scores]:
    problem = moment.problem
    if moment.scores.step == moment.step:
        yield moment.scores
    else:  # dear ones, of which the moment has only the last recorded
        now = yield from score(problem, problem.objective(moment.network), moment.step, quick_rows(problem))
        yield now if is_finite(problem, now) else moment.scores
    if moment.is_resting and moment.scores.sampled:
        yield (yield from moment.scores_on_all_rows())


def curves(request: CurvesRequest, moment: Moment) -> Answers[Curves]:
    """On a sample of a large data set at once, and on all of its rows when the run rests: coarsely, then finely."""
    run, now = moment.run, moment.scores
    steps = full_steps(run, moment.step) if request.on_all_rows and run.history.is_sampled else []
    is_known = bool(steps) and run.history.full_scores.keys() >= set(steps)
    if not is_known:
        yield Curves(_track(moment.past, *moment.recorded_scores, now.step, np.array(now.values)), now.sampled)
    if moment.is_resting and request.on_all_rows and run.history.is_sampled:
        now = yield from moment.scores_on_all_rows()
    elif not is_known:
        return
    # While the timeline is dragged, only the tip of a known curve is of the sample.
    powers_of_two = [step for step in steps if not step & (step - 1)]
    for is_fine in (True,) if is_known else (False, True):
        known = yield from full_scores(run, steps if is_fine else powers_of_two)
        yield Curves(_track((moment.past, is_fine), *known, moment.step, np.array(now.values)), None)


def trails(request: TrailsRequest, moment: Moment) -> Answers[Trails]:
    addresses, indices, candidates = _pick(request, moment.problem.shape)
    steps, values = moment.recorded_parameters
    track = _track(moment.past, steps, values[:, indices], moment.step, moment.state.parameters[indices])
    yield Trails(track, addresses, candidates, moment.description)


def _track(past: object, steps: Array, values: Array, step: int, now: Array) -> Track:
    return Track(past, np.append(steps, step), np.concatenate([values, now[None]], dtype=float))


@lru_cache(maxsize=8)
def _pick(request: TrailsRequest, shape: Shape) -> tuple[tuple[Address, ...], Array, int]:
    """Takes an even spread of each layer's parameters, and from the layers in turn."""
    wanted = [address for address in request.first if shape.has(address)]
    if request.neuron and shape.has(Address(*request.neuron)):
        wanted += islice(shape.of_unit(*request.neuron), request.most)
    layers = [layer for layer in range(shape.layers) if layer == request.layer] or range(shape.layers)
    groups = [np.r_[shape.weight_span(layer), shape.bias_span(layer)] for layer in layers]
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
        wanted += [shape.address(int(index)) for index in group[spread.round().astype(int)]]
    addresses = tuple(dict.fromkeys(wanted))[: request.most]
    return addresses, np.array([shape.index(address) for address in addresses]), sum(map(len, groups))
