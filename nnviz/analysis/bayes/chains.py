"""The posterior of two parameters, and a sampler's progress through it."""

from functools import partial

import numpy as np

from nnviz.analysis.bayes.posterior import Laplace, laplace, stretched_nodes, why_unavailable
from nnviz.analysis.decision import contours
from nnviz.analysis.plane import grid_lines
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages.arrays import Floats
from nnviz.messages.bayes import Attempt, ChainRequest, SamplerChain, WeightSpace, WeightSpaceRequest
from nnviz.messages.description import Rect
from nnviz.messages.unavailable import Unavailable
from nnviz.spec.address import Address
from nnviz.training.chain import effective_sample_size
from nnviz.training.problem import Problem
from nnviz.training.scoring import Slow

_DEVIATIONS = (1, 2, 3)
_SIDE, _NODES = 48, 25
_MOST_SHOWN = 1_500
_MOST_JUDGED = 30_000  # the most values on which to compute the effective sample size during playback


def weight_space(request: WeightSpaceRequest, snapshot: RunSnapshot) -> Answers[WeightSpace | Unavailable]:
    if lacking := why_unavailable(snapshot.problem) or (
        snapshot.problem.trained < 2 and Unavailable("Needs two trained parameters.")
    ):
        yield lacking
        return
    fit = yield from laplace(snapshot)
    yield (yield from fit.once(request, partial(_weight_space, fit, _pair(snapshot.problem, request.pair))))


def chain(request: ChainRequest, snapshot: RunSnapshot) -> Answers[SamplerChain]:
    problem, state, states = snapshot.problem, snapshot.state, snapshot.samples[1]
    pair, attempt = _pair(problem, request.pair), None
    if request.with_attempt and (proposal := snapshot.update.proposal):
        drift, noise, path = (np.nan_to_num(part[..., pair]).clip(-1e30, 1e30) for part in proposal[:3])
        attempt = Attempt(drift, noise, path, proposal.odds, proposal.is_accepted)
    acceptance = state.acceptance if problem.settings.training.is_sampler else np.nan
    effective = effective_sample_size(states) if snapshot.is_resting or states.size <= _MOST_JUDGED else np.nan
    shown = states[:: 1 + len(states) // _MOST_SHOWN, pair]
    yield SamplerChain(
        snapshot.step,
        problem.table,
        tuple(map(problem.table.address, pair)),
        state.parameters[pair],
        shown,
        len(states),
        acceptance,
        effective,
        attempt,
    )


def _pair(problem: Problem, wanted: tuple[Address, ...]) -> list[int]:
    indices = [problem.table.index(address) for address in wanted if problem.table.has(address)]
    return list(dict.fromkeys([*(index for index in indices if index < problem.trained), 0, 1]))[:2]


def _weight_space(fit: Laplace, pair: list[int]) -> Slow[WeightSpace]:
    covariance, optimum = fit.covariance, fit.optimum[pair]
    own = covariance[np.ix_(pair, pair)]
    angles = np.linspace(0, 2 * np.pi, 97)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) @ np.linalg.cholesky(own).T
    ellipses = np.concatenate([np.hstack([optimum + r * ring[:-1], optimum + r * ring[1:]]) for r in _DEVIATIONS])

    low, high = optimum - 3.3 * np.sqrt(own.diagonal()), optimum + 3.3 * np.sqrt(own.diagonal())
    is_marginal = why_unavailable(fit.problem, exact=True) is None
    if is_marginal:
        nodes, shares = yield from fit.once("quadrature", fit.quadrature)
        likely = np.quantile(nodes[:, pair], [0.001, 0.999], axis=0, weights=shares, method="inverted_cdf")
        low, high = np.minimum(low, likely[0]), np.maximum(high, likely[1])
    rect = Rect(*map(float, (low[0], high[0], low[1], high[1])))
    places = np.stack(np.meshgrid(*grid_lines(rect, _SIDE, _SIDE)), axis=-1).reshape(-1, 2)
    # Set the other parameters to their conditional mean under the Gaussian. A single third one is integrated out.
    follow = covariance[:, pair] @ np.linalg.inv(own)
    moves, offsets = (places - optimum) @ follow.T, np.zeros((1, len(covariance)))
    volumes: Floats = np.ones(1)
    if is_marginal and len(covariance) == 3:
        steps, volumes = stretched_nodes(_NODES, 1)
        offsets = steps * np.sqrt((covariance - follow @ covariance[pair]).diagonal().clip(0))
    states = fit.states((moves[:, None] + offsets).reshape(-1, len(covariance)))
    energies = np.nan_to_num((yield from fit.energies(states)), nan=1e30, posinf=1e30).reshape(_SIDE, _SIDE, -1)
    depth = -np.logaddexp.reduce(np.log(volumes) - energies, axis=2)
    # Contours at the levels where a Gaussian would be 1, 2 and 3 standard deviations from its peak.
    lines = contours(np.sqrt(2 * (depth - depth.min())), rect, list(_DEVIATIONS))
    return WeightSpace(rect, optimum, ellipses, np.concatenate([np.empty((0, 4)), *lines]), is_marginal)
