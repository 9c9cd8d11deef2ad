"""A file's raw cells, and the limits on their number."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from nnviz.data.reader.cells import Cell, is_filled, shown
from nnviz.spec.names import MAX_FEATURES, MAX_ROWS
from nnviz.spec.refusal import Refusal, quoted

MAX_CELLS = 20_000_000
MARGIN = 100  # the most rows that a title, or a footer, may have

Row = tuple[Cell, ...]


@dataclass(frozen=True)
class Grid:
    rows: list[Row]  # without the empty ones
    lines: list[int]  # where each row is in the file, from 1
    line_word: str = "line"  # "row" in a workbook
    delimiter: str = ""
    notes: tuple[str, ...] = ()
    hidden: frozenset[int] = frozenset()  # the indices of a workbook's hidden columns

    def place(self, row: int) -> str:
        return f"{self.line_word} {self.lines[row]}"

    def cite(self, row: int) -> str:
        text = f"{self.delimiter.strip()} ".join(shown(cell) for cell in self.rows[row] if is_filled(cell))
        return f"{self.place(row)} ({quoted(text)})"

    def follows_gap(self, row: int) -> bool:
        usual = min((below - above for above, below in pairwise(self.lines[:MARGIN])), default=1)
        return row > 0 and self.lines[row] - self.lines[row - 1] > usual


class RawColumn(NamedTuple):
    name: str
    heading: str | None  # as the header has it; None without a header
    cells: list[Cell]
    lines: list[int]
    line_word: str
    place: int = 0  # the column's index in the grid

    def cite(self, row: int) -> str:
        return f"{quoted(shown(self.cells[row]))} on {self.line_word} {self.lines[row]}"


def gathered(numbered_rows: Iterable[tuple[int, Sequence[Cell]]]) -> tuple[list[Row], list[int]]:
    """The non-empty rows and their line numbers. Raises Refusal as soon as a size limit is certainly exceeded."""
    rows, lines, widest = [], [], 0
    for line, row in numbered_rows:
        if any(map(is_filled, row)):
            if len(row) > widest:
                widest = max(widest, extent(row))
            # The garbage collector untracks tuples of strings, but would scan lists on every collection.
            rows.append(tuple(row[:MAX_FEATURES]))
            lines.append(line)
            check_size(len(rows) - 2 * MARGIN, widest)
    if not rows:
        raise Refusal("is empty.")
    return rows, lines


def extent(row: Sequence[Cell]) -> int:
    """The length without the empty cells at the end."""
    return next((length for length in range(len(row), 0, -1) if is_filled(row[length - 1])), 0)


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(f"has more than the limit of {MAX_ROWS:,} rows.")
    if columns > MAX_FEATURES:
        raise Refusal(f"has more than the limit of {MAX_FEATURES:,} columns.")
    if rows * columns > MAX_CELLS:
        raise Refusal(f"has more than the limit of {MAX_CELLS:,} cells.")
