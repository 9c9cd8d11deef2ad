"""Data sets whose inputs are called x1, x2, ...: generated ones, and points typed into the file."""

import numpy as np

from nnviz.data import splitting
from nnviz.data.dataset import Dataset, Names, Rows
from nnviz.data.encoding import DERIVED, Feature, Scaling
from nnviz.data.generators import generate
from nnviz.data.labels import as_classes, counts_from
from nnviz.messages.arrays import Array
from nnviz.spec.data import DataSpec
from nnviz.spec.names import label
from nnviz.spec.refusal import Refusal, quoted, suggest


def generated(data: DataSpec, seed: int) -> Dataset:
    x, y = generate(data, seed)
    data = data.filled()
    classes = tuple(map(str, range(data.classes or 2))) if data.task == "classification" else ()
    sides = splitting.sides(len(x), y if classes else None, None, data.test_fraction or 0, seed)
    dataset = _dataset(data, Rows(x, y if classes else y[:, None]), classes, sides)
    dataset.sides = None  # the rows are random too, so a saved run stores them whole
    return dataset


def points(data: DataSpec, seed: int, sides: Array | None = None) -> Dataset:
    data = data.filled()
    y, classes = _targets(np.array(data.y), data)
    if sides is None:
        sides = splitting.sides(len(y), y if classes else None, data.samples, data.test_fraction or 0, seed)
    return _dataset(data, Rows(np.array(data.x, float), y), classes, sides)


def _targets(y: Array, data: DataSpec) -> tuple[Array, tuple[str, ...]]:
    is_text = y.dtype.kind == "U"
    if is_text and data.task == "regression":
        raise Refusal("data.y: regression needs numbers, not labels.")
    if y.ndim == 2 and data.task == "classification":
        raise Refusal("data.y: classification needs one label for each point, not rows of numbers.")
    if data.classes and data.task != "regression":
        if is_text or y.ndim == 2 or not np.isin(y, range(data.classes)).all():
            raise Refusal(
                f"data.y: with classes = {data.classes}, each label is a number from 0 to {data.classes - 1}."
            )
        return y.astype(int), tuple(map(str, range(data.classes)))
    looks_like_labels = is_text or (y.ndim == 1 and counts_from(0, y))
    if data.task == "classification" or (data.task is None and looks_like_labels):
        return as_classes(y, "data.y")
    return y.reshape(len(y), -1), ()


def _dataset(data: DataSpec, rows: Rows, classes: tuple[str, ...], sides: Array) -> Dataset:
    numbered = [f"x{column + 1}" for column in range(rows.x.shape[1])]
    inputs = [Feature(name, column) for column, name in enumerate(data.columns or numbered)]
    offered = {feature.name: feature for feature in inputs}
    offered |= {each.name: each for each in DERIVED if each.column < len(inputs) and each.name not in offered}
    # An input with a name can still be referred to as x1, x2, ...
    named = {number: feature.name for number, feature in zip(numbered, inputs, strict=True) if number not in offered}
    chosen = tuple(dict.fromkeys(named.get(name, name) for name in data.features or data.columns or numbered))
    for name in chosen:
        if name not in offered:
            raise Refusal(f"data.features: {quoted(name)} is not known. {suggest(name, offered)}")
    outputs = 1 if classes else rows.y.shape[1]
    names = Names(
        source=label(data.source),
        inputs=tuple((feature.name, ()) for feature in inputs),
        chosen=chosen,
        offered=tuple(offered),
        targets=("y",) if outputs == 1 else tuple(f"y{i + 1}" for i in range(outputs)),
        classes=classes,
        shared_unit=True,
    )
    train, test = rows.at(sides == splitting.TRAIN), rows.at(sides == splitting.TEST)
    features = [offered[name] for name in chosen]
    return Dataset(train, test, names, features, None if data.standardize else Scaling(), sides)
