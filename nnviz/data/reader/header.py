"""Finds the header, if there is one, and the row where the data starts."""

import re
from itertools import pairwise

from nnviz.data.reader.cells import is_filled, shown
from nnviz.data.reader.grid import MARGIN, Grid, Row, extent
from nnviz.data.reader.numbers import any_quantity
from nnviz.data.reader.options import Ambiguity
from nnviz.data.reader.shape import RowPattern, filled
from nnviz.spec.refusal import Refusal

_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµ]?[gmlLsVAWN]|[-%€$£]|°[CF]?|\w+/\w+|years?|days?|min|units?")


def find_header(grid: Grid, shape: RowPattern, wanted: bool | None, notes: list[str]) -> tuple[int | None, int]:
    """The header's row, and the first row of data."""
    rows = grid.rows
    top = _below_preamble(grid, shape)
    surely_data = next((i for i in range(top, min(len(rows), top + MARGIN)) if _is_data(rows[i], shape)), top + 1)
    above = [i for i in range(top, surely_data) if _could_name(rows[i], shape)]
    if not shape.value_columns:
        above = [i for i in range(min(len(rows), MARGIN)) if not shape.is_sparse(rows[i])][:1]
        surely_data = above[0] + 1 if above else 0
    header = max(above, key=lambda i: (not shape.recurring(i), _rank(rows[i], shape), i), default=None)
    if header is None:
        start = min(surely_data, len(rows) - 1)
        while start > top and _is_gappy_data(rows[start - 1], shape):
            start -= 1
        if wanted is None and _may_split_decimals(grid, start, shape):
            raise Refusal(
                f"{grid.cite(start)} has more cells than {grid.cite(start - 1)} has names: save decimal "
                "commas with semicolons between the cells, or set header = false if that is a title."
            )
        if wanted is None and _counts_columns(rows[start:][:20], shape):
            notes.append(f"The names are taken from {grid.cite(start)}. If it is data, set header = false.")
            wanted = True
        return (start, start + 1) if wanted else (None, start)
    if not (_has_names(grid, header, shape) if wanted is None else wanted):
        return None, header
    start = header + 1
    while start < surely_data and _is_subheading(rows[start], shape) and not shape.recurring(start):
        start += 1
    return header, start


def _below_preamble(grid: Grid, shape: RowPattern) -> int:
    """The first row after any metadata. "Samples, 150" looks like data, but a blank line and a header follow it."""
    for i, row in enumerate(grid.rows[: min(MARGIN, len(grid.rows) // 2 + 1)]):
        is_header = _could_name(row, shape) and shape.fit(row).words == len(shape.value_columns) > 0
        heads_data = is_header and any(_is_data(below, shape) for below in grid.rows[i + 1 : i + 3])
        if heads_data and grid.follows_gap(i) and not shape.recurring(i):
            return i
    return 0


def _is_data(row: Row, shape: RowPattern) -> bool:
    fit = shape.fit(row)
    return fit.values > 0 and not fit.words and not shape.is_sparse(row)


def _is_gappy_data(row: Row, shape: RowPattern) -> bool:
    fit = shape.fit(row)
    return len(row) == shape.length and not fit.words and (fit.values > 0 or not shape.is_sparse(row))


def _is_subheading(row: Row, shape: RowPattern) -> bool:
    fit = shape.fit(row)
    return not fit.values and (fit.words > 0 or _are_units(row))


def _are_units(row: Row) -> bool:
    return all(_UNIT.fullmatch(shown(cell)) for cell in row if is_filled(cell))


def _could_name(row: Row, shape: RowPattern) -> bool:
    is_title = filled(row) == 1 and extent(row) < shape.extent
    return not is_title and (not shape.is_sparse(row) or extent(row) == shape.extent)


def _rank(row: Row, shape: RowPattern) -> tuple[bool, bool, bool, int]:
    """Ranks a header candidate: column names beat a title, a row of units, or group names spanning columns."""
    fit = shape.fit(row)
    fits = extent(row) <= shape.length and len(row) >= shape.extent - 1
    return fit.words > fit.values, fits, not _are_units(row), len(set(filter(is_filled, row)))


def _has_names(grid: Grid, index: int, shape: RowPattern) -> bool:
    row = grid.rows[index]
    fit = shape.fit(row)
    numbers = [found.value for cell in shape.value_cells(row) if (found := any_quantity(cell))]
    are_years = len(numbers) == fit.values and all(map(_is_year, numbers))
    if fit.words > fit.values or (fit.words and are_years and _heads_other_numbers(grid, index, shape)):
        return True
    if not fit.words:
        repeats = shape.recurring(index)
        if not repeats or 2 * repeats >= filled(row) - len(shape.value_columns):
            return not (repeats or fit.values)
    raise Ambiguity("header", f"{grid.cite(index)} may be names or data: set header = true or header = false.")


def _heads_other_numbers(grid: Grid, index: int, shape: RowPattern) -> bool:
    """Whether the years in this row have hardly any years below them."""
    row = grid.rows[index]
    columns = [column for column in shape.value_columns if column < len(row) and any_quantity(row[column])]
    cells = (other[column] for other in grid.rows[index + 1 :][:20] for column in columns if column < len(other))
    below = [found.value for cell in cells if (found := any_quantity(cell))]
    return 2 * sum(map(_is_year, below)) < len(below)


def _may_split_decimals(grid: Grid, start: int, shape: RowPattern) -> bool:
    """Whether the row above would name every column, if 1,5 were one number."""
    if grid.delimiter != "," or not start or grid.follows_gap(start):
        return False
    return 0 < 2 * (shape.extent - len(grid.rows[start - 1])) <= len(shape.value_columns)


def _counts_columns(rows: list[Row], shape: RowPattern) -> bool:
    """Whether the first row is 0, 1, 2, ... or a run of years, above numbers of another kind."""
    first, *rest = ([found.value for cell in shape.value_cells(row) if (found := any_quantity(cell))] for row in rows)
    below = [value for row in rest for value in row]
    if len(first) >= 3 and first == list(range(len(first))):
        return any(not value.is_integer() for value in below)
    steps = {later - earlier for earlier, later in pairwise(first)}
    are_years = steps in ({1}, {5}, {10}) and all(map(_is_year, first))
    return are_years and 2 * sum(map(_is_year, below)) < len(below)


def _is_year(value: float) -> bool:
    return value.is_integer() and 1800 <= value <= 2100
