"""Scores a model: losses in the target's original units, and accuracies."""

import math
from collections.abc import Generator

import numpy as np
import torch
from torch import Tensor

from nnviz.messages.arrays import Floats
from nnviz.messages.results import Scores
from nnviz.model.interface import Model, Outputs, Predictor, as_predictor
from nnviz.model.objective import Objective
from nnviz.training.problem import PASS_BUDGET, Batch, Problem
from nnviz.training.repeatable import repeatable
from nnviz.training.trainer import CEILING

_UNIT_COST = 150  # an activation takes as long as this many multiplications
# A computation that yields every few milliseconds, so that the engine can do other work.
type Slow[T] = Generator[None, None, T]


@repeatable()
def at_once[T](work: Slow[T]) -> T:
    try:
        while True:
            next(work)
    except StopIteration as done:
        result: T = done.value
        return result


def quick_rows(problem: Problem) -> int:
    """How many training rows, and how many test rows, can be scored between two frames."""
    return min(2_000, max(250, problem.rows_per_pass // 2))


def is_expensive_to_score(problem: Problem) -> bool:
    """Whether scoring even a sample of the rows takes a large part of a frame."""
    rows = min(problem.row_count("train"), quick_rows(problem)) + min(problem.row_count("test"), quick_rows(problem))
    return rows * (problem.multiplications_per_row + _UNIT_COST * problem.values_per_row) > PASS_BUDGET // 4


def score(problem: Problem, objective: Objective, step: int, most_rows: int | None = None) -> Slow[Scores]:
    """Scores all rows, or a fixed sample of at most `most_rows` each from the training and test sets."""
    if not isinstance(objective.model, Predictor):
        return Scores(step, float(objective.value(*problem.rows("train"))), math.nan, 0, math.nan, math.nan)
    train = yield from _part(problem, objective, problem.rows("train", most_rows), problem.row_count("train"))
    test = yield from _part(problem, objective, problem.rows("test", most_rows), problem.row_count("test"))
    sampled = sampled_rows(problem, most_rows)
    unit = problem.loss_unit
    return Scores(step, train[0] * unit, test[0] * unit, objective.penalty() * unit, train[1], test[1], sampled)


def sampled_rows(problem: Problem, most: int | None) -> int | None:
    return most if most and most < max(problem.row_count("train"), problem.row_count("test")) else None


def is_finite(problem: Problem, scores: Scores) -> bool:
    losses = [scores.train_loss, scores.penalty, scores.test_loss if problem.row_count("test") else 0]
    return all(abs(loss) < CEILING for loss in losses)


def class_margins(problem: Problem, outputs: Outputs) -> Tensor:
    """A score for each output; the largest gives the class. With one output, a score above 0 means class 1."""
    return outputs.sums - 0.5 if problem.description.output == "linear" else outputs.sums


@repeatable()
def predict(problem: Problem, model: Model, raw: Floats) -> Floats:
    """Probabilities, or values in the target's original units."""
    x = torch.tensor(problem.dataset.encode(raw), dtype=model.parameters.dtype)
    return problem.in_own_units(as_predictor(model).forward(x).prediction)


def _part(problem: Problem, objective: Objective, rows: Batch, whole: int) -> Slow[tuple[float, float]]:
    count, loss, right = len(rows.x), 0.0, 0
    model, has_classes = as_predictor(objective.model), bool(problem.dataset.names.classes)
    for start in range(0, count, problem.rows_per_pass):
        if start:
            yield
        x, target = (tensor[start : start + problem.rows_per_pass] for tensor in rows)
        outputs = model.forward_batched(x)
        loss += float(model.losses_of(outputs, target).sum(dtype=torch.float64))
        if has_classes:
            margins, truth = class_margins(problem, outputs).numpy(), target.numpy()
            is_right = (margins > 0) == (truth > 0.5) if truth.shape[1] == 1 else margins.argmax(1) == truth.argmax(1)
            right += int(is_right.sum())
    if not count:
        return math.nan, math.nan
    return loss / count if objective.is_mean else loss * (whole / count), right / count if has_classes else math.nan


def averaged(problem: Problem, states: Floats, x: Tensor, weights: Floats | None = None) -> Slow[tuple[Tensor, Tensor]]:
    """The mean and standard deviation of the prediction at `x`, over many parameter vectors."""
    shares = torch.tensor(np.full(len(states), 1 / len(states)) if weights is None else weights)
    at_once = max(1, min(problem.rows_per_pass, 400_000 // (x.shape[1] + problem.values_per_row)) // len(x))
    each = problem.for_each(lambda w: as_predictor(problem.model_on(w)).forward(x).prediction)
    mean = square = torch.zeros((), dtype=torch.float64)
    for start in range(0, len(states), at_once):
        if start:
            yield
        predictions = each(torch.tensor(states[start : start + at_once], dtype=x.dtype)).double()
        weighted = shares[start : start + at_once, None, None].double() * predictions
        mean, square = mean + weighted.sum(0), square + (weighted * predictions).sum(0)
    return mean, (square - mean * mean).clamp_min(0).sqrt()
