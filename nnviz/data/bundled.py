"""The real data sets that ship with nnviz. resources/data/README.md credits them."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from nnviz.assets import asset
from nnviz.data import splitting
from nnviz.data.dataset import Dataset, Names, Rows
from nnviz.data.encoding import Feature, Scaling
from nnviz.data.reader import ReadOptions, read_table
from nnviz.data.table import Table
from nnviz.data.tabular import tabular
from nnviz.messages.arrays import Array
from nnviz.messages.images import DIGIT_SIDE
from nnviz.spec.data import DataSpec
from nnviz.spec.names import label
from nnviz.spec.refusal import Refusal

_FILES = {"iris": "iris.csv", "penguins": "penguins.csv", "california": "california_housing.csv.gz"}


@cache
def bundled_table(name: str) -> Table:
    return read_table(asset("data", _FILES[name]), ReadOptions(encoding="utf-8"))


def read_ahead_of_need(names: Iterable[str]) -> None:
    """Fills the caches, so that a later slide does not wait for its data."""
    for name in set(names) & {*_FILES, "mnist"}:
        if name == "mnist":
            _digits()
        else:
            bundled_table(name)


def bundled(data: DataSpec, seed: int, sides: Array | None = None) -> Dataset:
    if data.source == "mnist":
        return _mnist(data, seed, sides)
    table, standard_test = bundled_table(data.source), None
    if data.source == "california":
        # scikit-learn's train_test_split(random_state=42), for which the published baselines hold.
        standard_test = np.zeros(table.rows, bool)
        standard_test[np.random.RandomState(42).permutation(table.rows)[:4128]] = True
    return tabular(table, label(data.source), data, seed, standard_test, sides)


@cache
def _digits() -> tuple[Rows, Rows]:
    with np.load(asset("data", "mnist.npz")) as file:
        train, test = (
            Rows(file[f"{part}_images"].reshape(-1, DIGIT_SIDE**2), file[f"{part}_labels"].astype(int))
            for part in ("train", "test")
        )
    return train, test


def _mnist(data: DataSpec, seed: int, sides: Array | None) -> Dataset:
    if data.features or data.standardize or data.task == "regression":
        raise Refusal("data: mnist classifies whole images scaled to 0..1: drop features, standardize and task.")
    train, test = _digits()
    if (data.samples or 0) > len(train):
        raise Refusal(f"data.samples: mnist has {len(train):,} training images, not {data.samples:,}.")
    train = train.at(slice(data.samples))
    if data.test_fraction is None:
        sides = np.empty(0, np.uint8)  # the standard split is not random
    else:
        sides = splitting.sides(len(train), train.y, None, data.test_fraction, seed) if sides is None else sides
        train, test = train.at(sides == splitting.TRAIN), train.at(sides == splitting.TEST)
    pixels = [Feature(f"pixel {i // DIGIT_SIDE + 1},{i % DIGIT_SIDE + 1}", i) for i in range(DIGIT_SIDE**2)]
    names = Names(
        source=label("mnist"),
        inputs=tuple((pixel.name, ()) for pixel in pixels),
        chosen=(),
        offered=(),
        targets=("digit",),
        classes=tuple("0123456789"),
        shared_unit=True,
    )
    return Dataset(train, test, names, pixels, Scaling(0.0, 255.0), sides)
