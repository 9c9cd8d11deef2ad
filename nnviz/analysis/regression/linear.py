"""Coefficients in the data's original units: the network's, and those of least squares."""

from functools import lru_cache

import numpy as np
import torch

from nnviz.analysis.regression.fit import errors
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.data.dataset import Dataset
from nnviz.data.encoding import Encoder, Scaling
from nnviz.messages.arrays import Array, Floats
from nnviz.messages.regression import LeastSquares, LeastSquaresRequest, Slopes, SlopesRequest
from nnviz.model.chain import as_chain
from nnviz.training.scoring import Slow

MOST_SOLVED = 300  # features
_VALUES_AT_ONCE = 40_000
_SLOPE_ROWS = 500
_CURVE_POINTS = 400


@lru_cache(maxsize=2)
def _spread(dataset: Dataset) -> tuple[Floats, Floats]:
    """Each feature's mean and standard deviation on the unscaled training rows. A constant's deviation is 1."""
    scaling = dataset.encode.scaling
    if not isinstance(scaling.scale, np.ndarray):
        scaling = dataset.encode.standardized_on(dataset.train.x).scaling
    return np.asarray(scaling.shift), np.asarray(scaling.scale)


@lru_cache(maxsize=2)
def _true_spread(dataset: Dataset) -> tuple[Floats, Floats]:
    """Like `_spread`, but a constant feature's deviation is 0."""
    means, deviations = _spread(dataset)
    doubted = tuple(feature for feature, each in zip(dataset.encode.features, deviations, strict=True) if each == 1)
    true = deviations.copy()
    if doubted:
        true[deviations == 1] = np.ptp(Encoder(doubted, Scaling())(dataset.train.x), axis=0) > 0
    return means, true


def slopes(request: SlopesRequest, snapshot: RunSnapshot) -> Answers[Slopes]:
    """Back-propagates one output's sum to the inputs. A linear network has the same slopes at every row."""
    problem, description = snapshot.problem, snapshot.description
    output = min(request.output, problem.description.outputs - 1)
    is_linear = all(name == "linear" for name in description.activations)
    x = problem.rows("train", 1 if is_linear else min(_SLOPE_ROWS, problem.rows_per_pass)).x
    trace = as_chain(problem.model(snapshot.state.parameters, dtype=torch.float64)).forward(x.double())
    upstream = torch.zeros_like(trace.sums)
    upstream[:, output] = 1
    *_, upstream = trace.backward(upstream, is_at_the_sums=True)

    inputs, target = problem.dataset.encode.scaling, problem.target_scaling
    own = np.nan_to_num(upstream.mean(0).numpy() / inputs.scale * target.scale)
    intercept = float(problem.in_own_units(trace.sums)[0, output] - own @ inputs.undo(trace.values[0].numpy())[0])
    is_standardized = bool(problem.settings.data.filled().standardize)
    yield Slopes(
        snapshot.step,
        description,
        output,
        own,
        intercept if is_linear else None,
        *_true_spread(problem.dataset),
        is_standardized,
    )


def least_squares(request: LeastSquaresRequest, snapshot: RunSnapshot) -> Answers[LeastSquares]:
    dataset, data = snapshot.problem.dataset, snapshot.description.data
    if data.classes or len(data.features) > MOST_SOLVED:
        return
    target = min(request.target, len(data.targets) - 1)
    standard, size = Scaling(*_spread(dataset)), _VALUES_AT_ONCE // len(data.features)
    y = dataset.train.y[:, target]
    mean = float(y.mean())

    def features(raw: Array) -> Floats:
        return standard.apply(dataset.encode.scaling.undo(dataset.encode(raw)))

    # The R factor of a QR factorisation summarises all the rows so far, without squaring the condition number.
    triangle: Floats = np.empty((0, len(data.features) + 1))
    for start in range(0, len(y), size):
        piece = slice(start, start + size)
        block = np.column_stack([features(dataset.train.x[piece]), y[piece] - mean])
        triangle = torch.linalg.qr(torch.from_numpy(np.vstack([triangle, block])), mode="r").R.numpy()
        yield None
    weights = np.linalg.lstsq(triangle[:, :-1], triangle[:, -1], rcond=1e-10)[0]

    def predicted(raw: Array) -> Slow[Floats]:
        parts = [np.empty(0)]
        for start in range(0, len(raw), size):
            parts.append(features(raw[start : start + size]) @ weights + mean)
            yield
        return np.concatenate(parts)

    train = errors(y, (yield from predicted(dataset.train.x)))
    test = errors(dataset.test.y[:, target], (yield from predicted(dataset.test.x)))
    curve = np.empty((0, 2))
    if len(data.inputs) == 1:
        left, right, _, _ = data.extent((0,))
        x = np.linspace(2 * left - right, 2 * right - left, _CURVE_POINTS)[:, None]
        curve = np.column_stack([x, features(x) @ weights + mean])
    own = weights / standard.scale
    yield LeastSquares(data, own, mean - float(own @ np.asarray(standard.shift)), (train, test), curve)
