"""Turns a column of targets into classes."""

import numpy as np

from nnviz.messages.arrays import Array
from nnviz.spec.names import MAX_CLASSES
from nnviz.spec.refusal import Refusal


def counts_from(first: int, values: Array) -> bool:
    """Whether the values are exactly the integers first, first + 1, ..., in any order."""
    distinct = np.unique(values)
    return np.array_equal(distinct, first + np.arange(len(distinct)))


def looks_like_labels(values: Array) -> bool:
    """Whether a few numbers repeat like labels: any two values, or integers from -1, 0 or 1 with few gaps."""
    distinct = np.unique(values)
    if not 2 <= len(distinct) <= min(MAX_CLASSES, len(values) / 2):
        return False
    are_codes = distinct[0] in (-1, 0, 1) and (distinct == distinct.round()).all() and distinct[-1] < 2 * len(distinct)
    return len(distinct) == 2 or bool(are_codes)


def as_classes(labels: Array, what: str) -> tuple[Array, tuple[str, ...]]:
    """Each row's class number, and the classes' names in sorted order."""
    is_text = labels.dtype.kind == "U"
    if not is_text and np.isin(labels, (0, 1)).all():
        return labels.astype(int), ("0", "1")
    distinct, codes = np.unique(labels, return_inverse=True)
    if len(distinct) < 2:
        raise Refusal(f"{what} has only one class, so there is nothing to tell apart.")
    if len(distinct) > MAX_CLASSES:
        advice = "" if is_text else ' To predict it as a number, set task = "regression".'
        raise Refusal(f"{what} has {len(distinct):,} classes, past the limit of {MAX_CLASSES}.{advice}")
    return codes, tuple(str(name) if is_text else f"{name:.15g}" for name in distinct)
