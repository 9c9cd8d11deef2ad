"""What a table's data rows look like, so that other rows stand out."""

from collections import Counter
from enum import Enum, auto
from statistics import median_high
from typing import NamedTuple

from nnviz.data.reader.cells import Cell, is_date, is_filled, is_missing_number, shown
from nnviz.data.reader.grid import Row, extent
from nnviz.data.reader.numbers import any_quantity, spread


class _Content(Enum):
    GAP = auto()
    VALUE = auto()  # a number or a date
    WORD = auto()


class RowContents(NamedTuple):
    """What a row has in the columns that usually hold numbers or dates."""

    values: int
    words: int


class RowPattern:
    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        sample = spread(rows[len(rows) // 3 or 1 :] or rows, 30)  # the top may be a title and a header
        self.length = Counter(map(len, sample)).most_common(1)[0][0]
        self.extent = max(extent(row) for row in sample if len(row) == self.length)
        self._filled = median_high(map(filled, sample))
        self.value_columns = []
        for column in range(self.extent):
            found = Counter(_content(row[column]) for row in sample if column < len(row))
            if found[_Content.VALUE] >= max(1, found[_Content.WORD]):
                self.value_columns.append(column)

    def value_cells(self, row: Row) -> list[Cell]:
        return [row[column] for column in self.value_columns if column < len(row)]

    def fit(self, row: Row) -> RowContents:
        found = Counter(map(_content, self.value_cells(row)))
        return RowContents(found[_Content.VALUE], found[_Content.WORD])

    def is_sparse(self, row: Row) -> bool:
        return 2 * filled(row) <= self._filled

    def recurring(self, index: int) -> int:
        """How many of a row's words recur in the same column of nearby rows, as categories do."""
        row = self._rows[index]
        nearby = [other for other in self._rows[max(0, index - 200) : index + 200] if other is not row]
        return sum(
            any(other[column : column + 1] == (cell,) for other in nearby)
            for column, cell in enumerate(row)
            if _content(cell) is _Content.WORD
        )


def filled(row: Row) -> int:
    return sum(map(is_filled, row))


def _content(cell: Cell) -> _Content:
    text = shown(cell)
    if is_missing_number(text) and text != "Na":
        return _Content.GAP
    is_value = any_quantity(cell) or is_date(text) or text.casefold().lstrip("+-") in ("inf", "infinity")
    return _Content.VALUE if is_value else _Content.WORD
