"""Names the likely cause of a run that blew up."""

from nnviz.messages.frames import Divergence
from nnviz.spec.refusal import quoted
from nnviz.training.batches import batch_size
from nnviz.training.problem import Problem

_LARGE_INPUT = 50


def diagnose(problem: Problem, step: int, best_step: int) -> Divergence:
    settings, data = problem.settings, problem.description.data
    rate, l2 = settings.training.learning_rate, settings.objective.l2
    is_sgd = settings.training.method == "sgd"
    largest = max(data.inputs, key=lambda item: max(-item.low, item.high))
    reach = max(-largest.low, largest.high)
    lower = float(f"{rate / 10:.2g}")

    if problem.description.loss == "signed":
        cause = "the signed loss has no lowest value: errors cancel, and it falls without end"
        return Divergence(step, best_step, cause, "Use the usual loss", {"objective.loss": None})
    if is_sgd and rate * l2 >= 2:
        cause = f"learning rate × L2 penalty is {rate * l2:g}, so the penalty overshoots 0 by more at every step"
        lower = float(f"{min(lower, 0.1 / l2):.2g}")
    elif reach > _LARGE_INPUT and not settings.data.filled().standardize and settings.data.source != "mnist":
        cause = f"the inputs are not standardised, and {quoted(largest.name)} reaches {reach:,.0f}"
        return Divergence(step, best_step, cause, "Standardise", {"data.standardize": True})
    elif is_sgd and settings.objective.reduction == "sum" and batch_size(problem) > 1:
        cause = f"the learning rate of {rate:g} is too high for a loss summed over {batch_size(problem):,} samples"
    elif is_sgd and settings.training.momentum >= 0.9:
        cause = f"the learning rate of {rate:g} is too high for a momentum of {settings.training.momentum:g}"
    else:
        cause = f"the learning rate of {rate:g} is too high, so each step overshoots by more than the last"
    return Divergence(step, best_step, cause, f"Use a rate of {lower:g}", {"training.learning_rate": lower})
