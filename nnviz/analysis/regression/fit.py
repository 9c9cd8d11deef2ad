"""A regression's predictions beside the truth."""

import math

import numpy as np

from nnviz.analysis.decision import MOST_POINTS
from nnviz.analysis.passes import over_rows, targets_of
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages.arrays import Floats
from nnviz.messages.regression import Errors, Fit, FitRequest
from nnviz.spec.view_options import Part
from nnviz.training.scoring import Slow


def errors(actual: Floats, predicted: Floats) -> Errors:
    if not len(actual):
        return Errors(math.nan, math.nan, math.nan)
    residuals = predicted - actual
    mse = float(np.square(residuals).mean())
    return Errors(mse, float(np.abs(residuals).mean()), 1 - mse / float(actual.var()) if np.ptp(actual) else math.nan)


def fit(request: FitRequest, snapshot: RunSnapshot) -> Answers[Fit]:
    problem, data = snapshot.problem, snapshot.description.data
    if data.classes:
        return
    target = min(request.target, len(data.targets) - 1)

    def pairs(part: Part, most: int | None) -> Slow[Floats]:
        rows = problem.rows(part, most)
        predicted = yield from over_rows(snapshot, rows.x, lambda trace: trace.prediction)
        return np.array([targets_of(problem, rows.target), problem.target_scaling.undo(predicted)])[:, :, target]

    train, test = (yield from pairs("train", MOST_POINTS)), (yield from pairs("test", MOST_POINTS))
    actual, predicted = np.hstack([train, test])
    count, is_sampled = train.shape[1], len(actual) < data.train_rows + data.test_rows
    yield Fit(snapshot.step, data, actual, predicted, count, (errors(*train), errors(*test)), is_sampled)
    if is_sampled and snapshot.is_resting:
        train, test = (yield from pairs("train", None)), (yield from pairs("test", None))
        yield Fit(snapshot.step, data, actual, predicted, count, (errors(*train), errors(*test)), False)
