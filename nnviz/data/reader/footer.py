"""Finds where the data ends and totals or remarks begin."""

import math
import re

import numpy as np

from nnviz.data.reader.cells import is_filled, shown
from nnviz.data.reader.grid import MARGIN, Grid, Row
from nnviz.data.reader.numbers import any_quantity, spread
from nnviz.data.reader.shape import RowPattern, filled

_SUM = r"(grand |sub-?)?(totals?|totale|totaal|(zwischen)?summe|sum|suma|somme|gesamt|итого|合计|合計)"
TOTAL = re.compile(rf"{_SUM}[:.]?( .*)?|.* {_SUM}[:.]?", re.IGNORECASE)  # also "North Total"
_LETTER = re.compile(r"[^\W\deE]")  # any letter but the e of an exponent, to skip purely numeric columns
_SUMMARY = re.compile(
    rf"({_SUM}|mean|average|avg|median|mittelwert|moyenne|std|stdev|sd|min|max|count)( ?\(.*\))?[:.]?",
    re.IGNORECASE,
)


def find_end(grid: Grid, shape: RowPattern, start: int) -> int:
    """One past the last row of data."""
    end = len(grid.rows)
    lowest = max(start + 1, end - MARGIN)
    while end > lowest and _is_footer(grid, end - 1, shape):
        end -= 1
    return end - 1 if _ends_with_sums(grid.rows[start:end], shape) else end


def without_subtotals(grid: Grid, shape: RowPattern, kept: list[int]) -> list[int]:
    """Drops each row that is labelled as a total, and is the sum of its group or of all the rows above."""
    labelled: set[int] = set()
    for column in {0, *range(shape.extent)} - set(shape.value_columns[1:]):
        cells = [grid.rows[i][column] if column < len(grid.rows[i]) else "" for i in kept]
        if not _LETTER.search("\n".join(map(str, cells))):
            continue
        labels = {cell for cell in set(cells) if isinstance(cell, str) and TOTAL.fullmatch(cell.strip())}
        labelled.update(i for i, cell in zip(kept, cells, strict=True) if cell in labels)
    if not labelled:
        return kept
    columns = spread(shape.value_columns, 5)
    data, group, whole = [], np.zeros(len(columns)), np.zeros(len(columns))
    for i in kept:
        values = np.array([_value(grid.rows[i], column) for column in columns])
        if i not in labelled:
            group, whole = group + values, whole + values
            data.append(i)
            continue
        if not (np.isclose([group, whole], values, rtol=1e-6, atol=0) & (values != 0)).any():
            data.append(i)
        group = np.zeros(len(columns))
    return data


def _is_footer(grid: Grid, index: int, shape: RowPattern) -> bool:
    row = grid.rows[index]
    fit = shape.fit(row)
    texts = [shown(cell) for cell in row if is_filled(cell)]
    if fit.values and (label := next(filter(_SUMMARY.fullmatch, texts), None)):
        # "Average" can also be a category, in a row like any other.
        like_data = not fit.words and not grid.follows_gap(index) and filled(row) >= shape.extent
        is_total = label.casefold() not in ("average", "mean", "median", "min", "max", "sd", "std")
        return not like_data or (is_total and not shape.recurring(index))
    set_apart = grid.follows_gap(index) or len(row) != shape.length
    if fit.words:
        return set_apart or (not fit.values and not shape.recurring(index))
    is_remark = shape.is_sparse(row) and not shape.recurring(index)
    return is_remark and (not fit.values or set_apart or texts[0].endswith(":"))


def _ends_with_sums(rows: list[Row], shape: RowPattern) -> bool:
    """Whether the last row is an unlabelled total. Tiny tables are exempt, as 1 + 2 = 3 could be chance."""
    if len(rows) < 6:
        return False
    totals = {column: total for column in shape.value_columns if (total := _value(rows[-1], column))}
    if len(totals) < 2 and not (totals and shape.is_sparse(rows[-1])):
        return False
    stands_out = all(abs(_value(row, c)) < abs(total) for c, total in totals.items() for row in rows[-6:-1])
    return stands_out and all(
        math.isclose(sum(_value(row, column) for row in rows[:-1]), total, rel_tol=1e-6)
        for column, total in totals.items()
    )


def _value(row: Row, column: int) -> float:
    found = any_quantity(row[column]) if column < len(row) else None
    return found.value if found and math.isfinite(found.value) else 0.0
