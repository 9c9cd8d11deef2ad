"""Detects divergence, and works out when it began and why."""

from bisect import bisect_left
from collections.abc import Callable
from operator import itemgetter
from typing import Any

import numpy as np
import torch

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.frames import Divergence
from nnviz.spec.formula import VARIABLES
from nnviz.spec.refusal import quoted
from nnviz.spec.surfaces import SURFACES
from nnviz.training.problem import Problem
from nnviz.training.repeatable import repeatable
from nnviz.training.step_context import context_of_all_rows

# As multiples of the loss at the start, or just after a change.
_EXPLODED = 1e6
_RUN_OFF = 20
_GROWN = 3
_LARGE_INPUT = 50
HUGE_WEIGHT = 1e6

# Gives the problem, the parameters and the training loss at a past step.
Replay = Callable[[int], tuple[Problem, Floats, float]]


def has_run_away(problem: Problem, loss: float, usual: float) -> bool:
    """Only the loss is checked: weights that grow slowly while it falls are not divergence."""
    if abs(loss) > _EXPLODED * (usual + problem.loss_unit):
        return problem.description.has("data") or abs(loss) > _EXPLODED * _relief(problem)
    is_bottomless = problem.description.loss == "signed" and not problem.settings.objective.l2
    return is_bottomless and loss < -_RUN_OFF * (usual + problem.loss_unit)


@repeatable()
def diagnose(step: int, recorded: tuple[Array, Floats], replay: Replay) -> Divergence:
    steps, losses = recorded[0], recorded[1][:, 0]
    problem, _, loss = replay(step)
    # Find the last recorded step at which the loss was near its best, then bisect for the exact step.
    best = np.minimum.accumulate(np.abs(losses))
    limit = 2 * best + 0.01 * abs(losses[0])
    row = int(np.flatnonzero(np.abs(losses) <= limit)[-1])
    calm = _first(int(steps[row]), step, lambda at: abs(replay(at)[2]) > limit[row]) - 1
    calm = max(0, min(calm, step - 1))
    _, before, _ = replay(calm)

    def growth(at: int) -> dict[str, float]:
        then, parameters, _ = replay(at)
        return _growth(then, before, parameters) if parameters.shape == before.shape else {}

    grown = min(step, _first(calm, step, lambda at: max(growth(at).values(), default=0) > _GROWN))
    growths = growth(grown)
    fate = "the loss is falling without bound" if loss < -abs(losses[0]) else "the loss has diverged"
    if abs(loss) <= limit[row]:
        fate = "the next step would not be finite"
    elif growths and grown > calm:
        fate += f", and {max(growths, key=growths.__getitem__)} grew first, by step {grown:,}"
    return Divergence(step, fate, calm, *_cause(problem, before, loss))


def _first(after: int, last: int, holds: Callable[[int], bool]) -> int:
    """The first step in (after, last] at which `holds` is true, or `last + 1` if there is none."""
    return after + 1 + bisect_left(range(after + 1, last + 1), True, key=holds)


def _growth(problem: Problem, before: Floats, after: Floats) -> dict[str, float]:
    spans = _named_spans(problem)
    typical = float(np.abs(before).mean()) or 1.0
    return {
        name: float(np.abs(after[span]).max() / (np.abs(before[span]).max() + typical)) for name, span in spans.items()
    }


def _named_spans(problem: Problem) -> dict[str, slice]:
    table = problem.table
    if problem.description.has("surface"):
        return {name: slice(i, i + 1) for i, name in enumerate(VARIABLES[: table.size])}
    if problem.description.has("radial bases"):
        return {f"the {array.name}": array.span for array in table.arrays}
    if not problem.description.has("dense layers"):
        return {array.name: array.span for array in table.arrays}
    names = {name: name.lower() for name in table.layer_names} | {table.layer_names[-1]: "the output"}
    return {
        f"the {'weights' if array.role == 'weight' else 'biases'} of {names[array.layer]}": array.span
        for array in table.arrays
    }


@repeatable()
def _relief(problem: Problem) -> float:
    """The surface's largest absolute value at the corners of its plot."""
    left, right, bottom, top = SURFACES[problem.settings.model.surface].extent
    corners = torch.tensor(
        [[x, y][: problem.table.size] for x in (left, right) for y in (bottom, top)], dtype=torch.float64
    )
    return float(np.nanmax([0, *(abs(float(problem.value(corner, *problem.rows("train")))) for corner in corners)]))


def _cause(problem: Problem, calm: Floats, loss: float) -> tuple[str, str, dict[str, Any]]:
    """The likely cause, the remedy's label, and the settings that apply the remedy."""
    settings, training = problem.settings, problem.settings.training
    rate, l2, is_sgd = training.learning_rate, settings.objective.l2, training.method == "sgd"
    inputs = problem.description.data.inputs if problem.description.has("data") else ()
    reach, largest = max(
        ((max(-item.low, item.high), item.name) for item in inputs), key=itemgetter(0), default=(0, "")
    )
    lower = rate / 10
    is_raw = not settings.data.filled().standardize and settings.data.source != "mnist"
    cause = f"the learning rate of {rate:g} is too high, so each step overshoots by more than the last"

    if problem.description.has("surface"):
        context, point = context_of_all_rows(problem, calm)
        hessian = context.hessian(point, range(len(calm))).nan_to_num()
        curvature = float(torch.linalg.eigvalsh(hessian)[-1])
        if is_sgd and not training.momentum and rate * curvature > 2:
            cause = (
                f"the learning rate of {rate:g} is above 2 / curvature = {2 / curvature:.4g}, so each step overshoots"
            )
            lower = 1 / curvature
        elif loss < 0 or training.method != "sgd" or rate * curvature < 0.1:
            return "the surface has no minimum that way, or is not defined there", "", {}
    elif problem.description.loss == "signed":
        return "the signed loss has no minimum, as errors cancel", "Use the default loss", {"objective.loss": None}
    elif is_sgd and rate * l2 >= 2:
        cause = f"learning rate × L2 penalty is {rate * l2:g}, so the penalty overshoots 0 by more at every step"
        lower = min(lower, 0.1 / l2)
    elif (
        problem.description.has("dense layers")
        and (weight := np.abs(calm).max()) >= HUGE_WEIGHT
        and reach < HUGE_WEIGHT
    ):
        init = "xavier" if settings.model.init == "zeros" else settings.model.init
        return (
            f"a parameter of {weight:.3g} makes every step overshoot",
            "Reinitialise the weights",
            {"model.init": init},
        )
    elif reach > _LARGE_INPUT and is_raw:
        cause = f"the inputs are not standardised, and {quoted(largest)} reaches {_size(reach)}"
        return cause, "Standardise", {"data.standardize": True}
    elif (target := max(map(abs, problem.description.data.target_range))) > _LARGE_INPUT and is_raw:
        return f"the target is not standardised, and reaches {_size(target)}", "Standardise", {"data.standardize": True}
    elif is_sgd and settings.objective.reduction == "sum" and problem.batch_size > 1:
        cause = f"the learning rate of {rate:g} is too high for a loss summed over {problem.batch_size:,} samples"
    elif is_sgd and training.momentum >= 0.9:
        cause = f"the learning rate of {rate:g} is too high for a momentum of {training.momentum:g}"
    return cause, f"Use a learning rate of {lower:.2g}", {"training.learning_rate": float(f"{lower:.2g}")}


def _size(value: float) -> str:
    return f"{value:,.0f}" if value < 1e9 else f"{value:.3g}"
