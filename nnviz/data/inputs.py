"""Assesses a table's columns as inputs: which to leave out, and which leak the target."""

import re

import numpy as np

from nnviz.data.dataset import shown_rows
from nnviz.data.table import Column, Table
from nnviz.messages.arrays import Array, Floats

FEW_ROWS = 20  # with fewer, any pattern may be chance
_SIDE_OF_A_SPLIT = re.compile("train(ing)?|test(ing)?|val(id(ation)?)?|dev", re.IGNORECASE)
_SAMPLED_ROWS = 1_000
_CODES_FOR_MISSING = (-99, -999, -9_999, -99_999, -999.9, -9_999.9, 999, 9_999, 99_999, 999.9, 9_999.9)


def why_no_input(table: Table, column: Column) -> str:
    """The reason that completes "'name' is left out: ...", or "" if the column looks fine on its own."""
    if column.is_hidden:
        return "it is hidden in the workbook"
    values = column.values
    if 2 * len(column.present) < len(values):
        return "it is mostly empty"
    if len(column.categories) > 1 and all(_SIDE_OF_A_SPLIT.fullmatch(name) for name in column.categories):
        return "it marks a split into training and test rows"
    # In a table with only one other input, a column of 1, 2, 3 may be a real input.
    is_at_an_end = column in (table.columns[0], table.columns[-1]) and len(table.usable) > 3
    if not is_at_an_end or len(values) < FEW_ROWS or column.categories or (values != values.round()).any():
        return ""
    if values[0] in (0, 1) and (np.diff(values) == 1).all():
        return "it numbers the rows"
    are_odd = (values % 10 == 0).mean() < 0.5 and len(set(values)) >= 0.9 * len(values)
    # With a header, large numbers may be amounts, so an id must also have about the same length in every row.
    are_long = values.min() >= max(1e6, float(values.max()) / 10) if table.header else np.median(values) >= 1e5
    return "it looks like an id" if column is table.columns[0] and are_odd and are_long else ""


def left_out(table: Table, target: Column) -> dict[str, str]:
    """The columns to leave out, each with its reason. Keeps at least half of the rows and at least one input."""
    others = [column for column in table.usable if column is not target]
    reasons = {column.name: why for column in others if (why := why_no_input(table, column))}
    labelled = ~np.isnan(target.values)
    gaps = {c.name: gap for c in others if c.name not in reasons and (gap := np.isnan(c.values[labelled])).any()}
    counts = sum(gaps.values(), np.zeros(labelled.sum(), int))
    for name in sorted(gaps, key=lambda name: -gaps[name].sum()):
        if 2 * (counts == 0).sum() >= len(counts):
            break
        counts -= gaps[name]
        reasons[name] = "with its gaps, most rows would be lost"
    return reasons if len(reasons) < len(others) else {}


def code_for_missing(column: Column) -> float | None:
    """A number such as -999 that lies far from all the other values, and so probably means "missing"."""
    values = column.present
    for code in () if column.kind != "number" else {float(values.min()), float(values.max())} & {*_CODES_FOR_MISSING}:
        rest = values[values != code]
        if len(np.unique(rest)) > 2 and np.abs(rest - code).min() > 2 * np.ptp(rest):
            return float(code)
    return None


def gives_away(column: Column, target: Column, has_classes: bool) -> bool:
    """Whether the target can be read off this column alone."""
    x, y = _pairs(column, target, _SAMPLED_ROWS)
    if len(x) < FEW_ROWS or len(np.unique(y)) < 2:
        return False
    if has_classes and np.sort(np.unique(y, return_counts=True)[1])[-2] < 5:
        return False
    order = np.lexsort((y, x))
    is_new_x, is_new_y = np.diff(x[order]) != 0, np.diff(y[order]) != 0
    if not (is_new_y & ~is_new_x).any():
        has_few_values = is_new_x.sum() < len(x) / 4
        if has_few_values or (has_classes and not column.categories and is_new_y.sum() < len(np.unique(y))):
            return True
    return bool(
        not (has_classes or column.categories)
        and is_new_x.any()
        and abs(np.corrcoef(_ranks(x), _ranks(y))[0, 1]) > 0.999
    )


def predictability(target: Column, table: Table) -> float:
    """The fraction of a majority-class guess's errors that the best single column avoids."""
    best = 0.0
    for column in [column for column in table.usable if column is not target][:200]:
        x, y = _pairs(column, target, _SAMPLED_ROWS)
        if len(x) >= FEW_ROWS:
            groups = x if column.categories else np.searchsorted(np.quantile(x, (0.2, 0.4, 0.6, 0.8)), x)
            counts = np.zeros((int(groups.max()) + 1, len(np.unique(y))))
            np.add.at(counts, (groups.astype(int), np.unique(y, return_inverse=True)[1]), 1)
            blind = len(y) - counts.sum(axis=0).max()
            best = max(best, 1 - (len(y) - counts.max(axis=1).sum()) / blind if blind else 0)
    return best


def _pairs(column: Column, target: Column, most: int) -> tuple[Floats, Floats]:
    rows = shown_rows(len(target.values), most)
    x, y = column.values[rows], target.values[rows]
    both = ~np.isnan(x + y)
    return x[both], y[both]


def _ranks(values: Floats) -> Array:
    ordered = np.sort(values)
    return ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")
