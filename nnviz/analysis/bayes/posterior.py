"""The posterior exp(−objective): its mode, its Laplace approximation, and quadrature for a few parameters."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor

from nnviz.analysis.run_snapshot import RunSnapshot
from nnviz.data.dataset import Dataset
from nnviz.messages.arrays import Floats
from nnviz.messages.bayes import MOST_EXACT_PARAMETERS
from nnviz.messages.unavailable import Unavailable
from nnviz.model.interface import as_predictor
from nnviz.model.surface import tracing
from nnviz.spec.names import MAX_NEWTON_PARAMETERS
from nnviz.training.problem import Problem
from nnviz.training.problems import make_problem
from nnviz.training.scoring import Slow
from nnviz.training.searches import newton_step
from nnviz.training.step_context import context_of_all_rows

_MOST_ROWS = 2_000
_MOST_NEWTON_STEPS = 300
_NODES = 41
_REACH = 3.4  # in sinh units: 15 standard deviations, as a posterior may be far more skewed than its peak suggests
_LEFT_OUT = 1e-5  # the fraction of the mass that quadrature may drop
_known: WeakKeyDictionary[Dataset, dict[object, Any]] = WeakKeyDictionary()


@dataclass(eq=False)
class Laplace:
    problem: Problem  # in float64
    optimum: Floats
    covariance: Floats  # of the trained parameters
    results: dict[object, Any] = field(default_factory=dict)

    def once[T](self, key: object, work: Callable[[], Slow[T]]) -> Slow[T]:
        """Caches a result that depends only on the posterior, so that it is not recomputed while a sampler runs."""
        return once(self.results, key, work)

    def energies(self, states: Floats) -> Slow[Floats]:
        x, target = self.problem.rows("train")
        each, parts = torch.vmap(partial(self.problem.value, x=x, target=target)), []
        for some in torch.split(torch.tensor(states), max(1, 100_000 // (len(x) * self.problem.values_per_row))):
            parts.append(each(some))
            yield
        return torch.cat(parts).numpy()

    def states(self, moves: Floats) -> Floats:
        """Parameter vectors: the optimum plus each offset to its trained parameters."""
        states = np.tile(self.optimum, (len(moves), 1))
        states[:, : moves.shape[1]] += moves
        return states

    def moderated(self, x: Tensor) -> Slow[tuple[Tensor, Tensor]]:
        """The prediction and its standard deviation. A logit a with variance s² is moderated to a / √(1 + π s² / 8)."""
        problem, sums, variances = self.problem, [], []
        for some in torch.split(x.double(), max(1, 20_000 // problem.table.size)):
            with tracing():  # a copy of the parameters for each row gives per-row gradients
                copies = torch.tensor(self.optimum).repeat(len(some), 1).requires_grad_()
                totals = torch.vmap(partial(_sums_at, problem))(copies, some.clone()).sum(0)
                slopes = torch.stack([torch.autograd.grad(total, copies, retain_graph=True)[0] for total in totals], 1)
            slopes = slopes[..., : problem.trained]
            variances.append((slopes @ torch.tensor(self.covariance) * slopes).sum(2))
            sums.append(problem.predictor(self.optimum).forward(some).sums)
            yield
        a, variance = torch.cat(sums), torch.cat(variances)
        if problem.description.output == "linear":
            return a, variance.sqrt()
        a = a / (1 + math.pi * variance / 8).sqrt()
        return (a.softmax(1) if problem.description.output == "softmax" else a.sigmoid()), variance * math.nan

    def quadrature(self) -> Slow[tuple[Floats, Floats]]:
        """Quadrature nodes and their posterior weights, on a grid that is fine at the peak and coarse in the tails."""
        count = self.problem.trained
        places, widths = stretched_nodes(_NODES, count)
        states = self.states(places @ np.linalg.cholesky(self.covariance).T)
        energies = np.nan_to_num((yield from self.energies(states)), nan=np.inf)
        shares = widths * np.exp(energies.min() - energies)
        order = np.argsort(shares)
        kept = order[np.cumsum(shares[order]) > _LEFT_OUT * shares.sum()]
        return states[kept], shares[kept] / shares[kept].sum()


def stretched_nodes(count: int, dimensions: int) -> tuple[Floats, Floats]:
    """Nodes as [node, dimension] in standard deviations, and each node's volume."""
    steps = np.stack(np.meshgrid(*[np.linspace(-_REACH, _REACH, count)] * dimensions), axis=-1).reshape(-1, dimensions)
    return np.sinh(steps), np.cosh(steps).prod(axis=1)


def why_unavailable(problem: Problem, exact: bool = False) -> Unavailable | None:
    if problem.settings.posterior_needs().keys() - {"training.batch_size"}:
        return Unavailable("No posterior yet. Add a prior, or start sampling.")
    if problem.trained > (most := MOST_EXACT_PARAMETERS if exact else MAX_NEWTON_PARAMETERS):
        return Unavailable(f"Takes up to {most} parameters, not {problem.trained:,}.")
    if len(problem.dataset.train) > _MOST_ROWS:
        return Unavailable(f"Takes up to {_MOST_ROWS:,} training rows.")
    return None


def laplace(snapshot: RunSnapshot) -> Slow[Laplace]:
    """The Laplace fit. With hidden layers there are many modes: use the one downhill from the last paused weights."""
    problem, settings = snapshot.problem, snapshot.problem.settings
    known = _known.setdefault(problem.dataset, {})
    held = snapshot.state.parameters[problem.trained :].tobytes()
    key = (settings.model, settings.objective, held)
    has_one_peak = problem.table.layers == 1
    if (
        not has_one_peak
        and snapshot.is_resting
        and known.get((key, "from")) != (start := snapshot.state.parameters.tobytes())
    ):
        known.pop(key, None)
        known[key, "from"] = start
    return (yield from once(known, key, lambda: _fit(problem, snapshot.state.parameters)))


def once[T](known: dict[object, Any], key: object, work: Callable[[], Slow[T]], room: int = 24) -> Slow[T]:
    """Memoises a slow computation. Overlapping callers share one generator, and a later caller resumes it."""
    if key not in known:
        while len(known) > room:
            del known[next(iter(known))]
        known[key] = [work()]
    entry = known[key] = known.pop(key)  # move to the end, for LRU eviction
    while len(entry) == 1:
        try:
            next(entry[0])
        except StopIteration as done:
            entry.append(done.value)
        except Exception:
            known.pop(key, None)
            raise
        else:
            yield
    result: T = entry[1]
    return result


def _fit(problem: Problem, start: Floats) -> Slow[Laplace]:
    problem = make_problem(problem.settings.updated({"model.dtype": "float64"}), problem.source)
    context, w = context_of_all_rows(problem, start)
    trained = list(range(problem.trained))
    for _ in range(_MOST_NEWTON_STEPS):
        before = w.clone()
        newton_step(w, context.gradient_here(), trained, context)
        if not w.isfinite().all():
            w.copy_(before)
        if (w - before).abs().max() < 1e-9:
            break
        yield
    curvatures, axes = torch.linalg.eigh(context.hessian(w, trained)[:, trained].nan_to_num(0, 0, 0))
    # Where the data gives no curvature, or the mode was not quite reached, use the prior's.
    floor = problem.settings.objective.l2 or problem.settings.objective.l1**2 / 2
    curvatures = curvatures.clamp_min(max(floor, 1e-12 * float(curvatures[-1])))
    return Laplace(problem, w.numpy(), (axes / curvatures @ axes.t()).numpy())


def _sums_at(problem: Problem, w: Tensor, x: Tensor) -> Tensor:
    return as_predictor(problem.model_on(w)).forward(x[None]).sums[0]
