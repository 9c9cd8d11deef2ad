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
    if data.task == "regression":
        return _dataset(data, seed, Rows(x, y[:, None]), ())
    return _dataset(data, seed, Rows(x, y), tuple(map(str, range(data.classes or 2))))


def points(data: DataSpec, seed: int) -> Dataset:
    data = data.filled()
    y, classes = _targets(np.array(data.y), data)
    rows = Rows(np.array(data.x, float), y)
    return _dataset(data, seed, rows.at(splitting.subset(len(rows), data.samples, seed)), classes)


def _targets(y: Array, data: DataSpec) -> tuple[Array, tuple[str, ...]]:
    is_text = y.dtype.kind == "U"
    if is_text and data.task == "regression":
        raise Refusal("data.y: regression needs numbers, not labels.")
    if y.ndim == 2 and data.task == "classification":
        raise Refusal("data.y: classification needs one label for each point, not rows of numbers.")
    looks_like_labels = is_text or (y.ndim == 1 and counts_from(0, y))
    if data.task == "classification" or (data.task is None and looks_like_labels):
        return as_classes(y, "data.y")
    return y.reshape(len(y), -1), ()


def _dataset(data: DataSpec, seed: int, rows: Rows, classes: tuple[str, ...]) -> Dataset:
    inputs = [Feature(f"x{column + 1}", column) for column in range(rows.x.shape[1])]
    offered = {feature.name: feature for feature in (*inputs, *DERIVED) if feature.column < len(inputs)}
    chosen = data.features or tuple(feature.name for feature in inputs)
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
    test = splitting.test_rows(len(rows), rows.y if classes else None, data.test_fraction or 0, seed)
    features = [offered[name] for name in chosen]
    return Dataset(rows.at(~test), rows.at(test), names, features, None if data.standardize else Scaling())
