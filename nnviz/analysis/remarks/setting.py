"""Remarks that follow from the data and the settings, whatever the weights are."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from nnviz.data.dataset import Dataset, shown_rows
from nnviz.messages.remarks import Remark
from nnviz.spec.data import PASTED
from nnviz.spec.names import POINTS
from nnviz.spec.refusal import quoted
from nnviz.spec.training import TrainingSpec
from nnviz.training.problem import Problem

_HUGE = 1e4
_FAR_OUT = 1e5  # a multiple of the column's interquartile range
_ENOUGH_TO_TEST = 25
_USUAL_BATCH = 64  # a batch up to this size gets no remark on a few typed rows
_MOST_VALUES = 20_000
_of_datasets: WeakKeyDictionary[Dataset, tuple[Remark, ...]] = WeakKeyDictionary()


def of_the_data(problem: Problem) -> Iterator[Remark]:
    settings = problem.settings
    # Drawn data starts with one point and one class, and a banner would shift the plot under the brush.
    if problem.description.has("surface") or settings.data.drawn or settings.data.drawing:
        return
    dataset = problem.dataset
    if len(dataset.train) == 1 and settings.model.weights is None:  # with given weights, it is a worked example
        text = "There is only one training sample. The model can fit it exactly, and learns nothing of any other."
        more = {"data.samples": None} if settings.data.samples else {}
        yield Remark("one sample", text, "Use the default number of samples" if more else "", more, restarts=True)
    if settings.data.source == "mnist":
        return
    if dataset.names.leak:
        yield Remark("leak", dataset.names.leak)
    if len(dataset.train) > 1:
        if dataset not in _of_datasets:
            _of_datasets[dataset] = (*_sameness(dataset), *_outliers(dataset))
        yield from _of_datasets[dataset]
    if not settings.data.filled().standardize:
        yield from _scale(problem)


def of_the_method(problem: Problem) -> Iterator[Remark]:
    settings, rows = problem.settings, problem.row_count("train")
    if settings.has_control("training.learning_rate") and not settings.training.learning_rate:
        rate = TrainingSpec().learning_rate
        text = "The learning rate is 0, so no step changes anything."
        yield Remark("no rate", text, f"Use a learning rate of {rate:g}", {"training.learning_rate": rate})
    if problem.description.has("surface"):
        return
    if problem.description.activations:
        yield from _dropout(settings.model.dropout, settings.model.hidden)
    size, is_typed = settings.training.batch_size, settings.data.source in (POINTS, PASTED)
    is_drawn = settings.data.drawn or settings.data.drawing
    if isinstance(size, int) and size > rows > 1 and not (is_drawn or (is_typed and size <= _USUAL_BATCH)):
        text = (
            f"A batch size of {size:,} is more than the {rows:,} training rows, so every batch is full: "
            "each step is one epoch, with no noise from sampling."
        )
        yield Remark("batch", text, "Use the full batch", {"training.batch_size": "all"})
    is_checked_by_theory = settings.data.source in ("dirichlet", "gaussian_mixture")
    if rows >= _ENOUGH_TO_TEST and not (len(problem.dataset.test) or is_typed or is_checked_by_theory):
        text = "No rows are kept for testing, so there is no test loss, and overfitting would not show."
        yield Remark("no test", text, "Hold out 20% for testing", {"data.test_fraction": 0.2}, restarts=True)


def _sameness(dataset: Dataset) -> Iterator[Remark]:
    x, y, classes = dataset.train.x, dataset.train.y, dataset.names.classes
    if (y == y[0]).all():
        same = f"is of class {quoted(classes[y[0]])}" if classes else "has the same target"
        yield Remark("one target", f"Every training row {same}, so the model learns to give that answer to any input.")
    elif (x[:100] == x[0]).all() and (x == x[0]).all():
        text = "Every training row has the same inputs, so nothing tells them apart: only their average can be learnt."
        yield Remark("one input", text)
    elif not dataset.names.offered_targets:  # a table has its own note
        for item in [item for item in dataset.summary.inputs if item.low == item.high][:1]:
            yield Remark("one input", f"{quoted(item.name)} is {item.low:g} in every row, so it is of no use.")


def _outliers(dataset: Dataset) -> Iterator[Remark]:
    data = dataset.summary
    rows = dataset.train.at(shown_rows(len(dataset.train), max(20, _MOST_VALUES // len(data.inputs))))
    values, spans = rows.x, [(item.name, item.low, item.high) for item in data.inputs]
    if len(data.targets) == 1 and not data.classes:
        values, spans = np.hstack([values, rows.y]), [*spans, (data.targets[0], *data.target_range)]
    lows, highs = np.quantile(values, (0.25, 0.75), axis=0, method="nearest")
    for (name, least, most), low, high in zip(spans, lows, highs, strict=True):
        if max(most - high, low - least) > _FAR_OUT * (high - low) > 0:
            text = (
                f"{quoted(name)} reaches {max(least, most, key=abs):.3g}, while half of its values lie from {low:.3g} "
                f"to {high:.3g}. Beside that one, the rest all look alike. If it is an error, correct it in the data."
            )
            yield Remark("outlier", text)
            return


def _scale(problem: Problem) -> Iterator[Remark]:
    data = problem.description.data
    reaches = {f"The input {quoted(item.name)}": max(-item.low, item.high) for item in data.inputs}
    if not data.classes and problem.description.output == "linear":
        reaches["The target"] = max(map(abs, data.target_range))
    if reaches[name := max(reaches, key=reaches.__getitem__)] >= _HUGE:
        text = (
            f"{name} reaches {reaches[name]:.3g} and is not standardised. The initial weights and the learning rate "
            "suit values near 1: with these, units saturate or steps overshoot."
        )
        yield Remark("scale", text, "Standardise and restart", {"data.standardize": True}, restarts=True)


def _dropout(rate: float, hidden: tuple[int, ...]) -> Iterator[Remark]:
    if (silent := rate ** min(hidden)) > 0.5 or rate >= 0.95:
        often = "nearly all" if silent > 0.99 else f"{silent:.0%} of"
        whole = f", and all of layer {hidden.index(min(hidden)) + 1} for {often} samples" if silent > 0.5 else ""
        text = f"A dropout of {rate:.10g} silences most hidden units{whole}, so little gets through to learn from."
        yield Remark("dropout", text, "Use a dropout of 0.1", {"model.dropout": 0.1})
