"""Chooses the rows that are used, and those that are kept for testing."""

import numpy as np

from nnviz.data.streams import Stream, stream
from nnviz.messages.arrays import Array
from nnviz.spec.refusal import Refusal

UNUSED, TRAIN, TEST = range(3)


def _share(keys: Array, labels: Array | None, count: int) -> Array:
    """A mask of the `count` rows with the lowest keys, stratified by class. A class's last row is picked last."""
    if not 0 < count < len(keys):
        return np.full(len(keys), count > 0)
    if labels is not None:
        ranks = np.empty(len(keys))
        for label in np.unique(labels):
            rows = np.flatnonzero(labels == label)
            ranks[rows[np.argsort(keys[rows])]] = (np.arange(len(rows)) + 1) / len(rows)
        keys = ranks + keys * 1e-9
    marked = np.zeros(len(keys), bool)
    marked[np.argsort(keys)[:count]] = True
    return marked


def subset(rows: int, samples: int | None, seed: int) -> Array:
    """A mask of `samples` rows. They are random, because a table's first rows are often all of one class."""
    if samples is not None and samples > rows:
        raise Refusal(f"data.samples: {samples:,} is more than the {rows:,} rows that there are.")
    return _share(stream(seed, Stream.SUBSET).random(rows), None, samples or rows)


def test_rows(rows: int, labels: Array | None, fraction: float, seed: int) -> Array:
    """A mask of the test rows. At least one row is left to train on."""
    return _share(stream(seed, Stream.SPLIT).random(rows), labels, min(round(rows * fraction), rows - 1))


def sides(rows: int, labels: Array | None, samples: int | None, fraction: float, seed: int) -> Array:
    """UNUSED, TRAIN or TEST for each row."""
    used, chosen = subset(rows, samples, seed), np.full(rows, UNUSED, np.uint8)
    is_test = test_rows(int(used.sum()), None if labels is None else labels[used], fraction, seed)
    chosen[used] = np.where(is_test, TEST, TRAIN)
    return chosen
