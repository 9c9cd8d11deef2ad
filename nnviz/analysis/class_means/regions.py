"""The MAP regions and the Bayes error, from the generator's own density."""

from dataclasses import replace

import numpy as np

from nnviz.analysis.decision import boundaries
from nnviz.analysis.plane import grid_lines, raw_rows
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.data.mixtures import density_of
from nnviz.messages.arrays import Floats
from nnviz.messages.class_means import Regions, RegionsRequest
from nnviz.messages.results import DecisionMap
from nnviz.messages.unavailable import Unavailable
from nnviz.training.scoring import at_once

_SIDES = (48, 220)
_DRAWS, _AT_ONCE = 60_000, 3_000


def regions(request: RegionsRequest, snapshot: RunSnapshot) -> Answers[Regions | Unavailable]:
    settings, data = snapshot.problem.settings, snapshot.description.data
    if (density := density_of(settings.data, settings.data_seed)) is None:
        yield Unavailable("This data's density is not known.")
        return
    axes = data.axes(request.inputs)
    error = np.nan
    for side in _SIDES:
        places, parts = np.stack(np.meshgrid(*grid_lines(request.rect, side, side)), axis=-1).reshape(-1, 2), []
        for start in range(0, len(places), _SIDES[0] ** 2):
            if start:
                yield None
            parts.append(density.log_joint(raw_rows(data, axes, places[start : start + _SIDES[0] ** 2])))
        joint = np.concatenate(parts).reshape(side, side, -1).clip(-1e30)
        borders = boundaries(joint, request.rect)
        # The first comes in one go, so that it keeps up with a drag.
        lines = np.concatenate([np.empty((0, 4)), *(at_once(borders) if side == _SIDES[0] else (yield from borders))])
        decision = DecisionMap(0, data, axes, request.rect, _posterior(joint).astype(np.float32), lines)
        result = Regions(decision, density.centres, density.labels, density.priors, error)
        yield result
    # The mean over fresh points of the chance that the likeliest class is not the right one.
    x, wrong = density.draw(_DRAWS, settings.data_seed + 1)[0], []
    for start in range(0, _DRAWS, _AT_ONCE):
        wrong.append(1 - _posterior(density.log_joint(x[start : start + _AT_ONCE])).max(axis=1).mean())
        yield None
    yield replace(result, bayes_error=float(np.mean(wrong)))


def _posterior(log_joint: Floats) -> Floats:
    joint = np.exp(log_joint - log_joint.max(axis=-1, keepdims=True))
    return np.asarray(joint / joint.sum(axis=-1, keepdims=True))
