"""Extracts the table from a grid, as named columns of equal length."""

from collections.abc import Iterator

from nnviz.data.reader.cells import Cell, is_filled, shown
from nnviz.data.reader.delimiter import SPACES
from nnviz.data.reader.footer import find_end, without_subtotals
from nnviz.data.reader.grid import Grid, RawColumn, Row, check_size, extent
from nnviz.data.reader.header import find_header
from nnviz.data.reader.numbers import any_quantity
from nnviz.data.reader.shape import RowPattern
from nnviz.spec.refusal import Refusal

_CITED = 3
_CHUNK_CELLS = 20_000


def body_of(grid: Grid, wanted_header: bool | None) -> tuple[list[RawColumn], list[str]]:
    """The columns, and notes on what was left out. Empties the grid, so that cells are held only once."""
    notes: list[str] = []
    shape = RowPattern(grid.rows)
    header, start = find_header(grid, shape, wanted_header, notes)
    end = find_end(grid, shape, start)
    names = None if header is None else grid.rows[header]
    kept = [i for i in range(start, end) if not _interrupts(grid.rows[i], names, shape)]
    kept = without_subtotals(grid, shape, kept)
    if not kept:
        raise Refusal("has a header but no rows of data.")
    if skipped := sorted(set(range(len(grid.rows))) - {header, *kept}):
        notes.append(f"Skipped as not data: {_cited(grid, skipped)}.")
    if names is not None and len(names) == shape.extent - 1 and _has_row_names(grid, kept):
        names = ("", *names)
    width = shape.length if names is None else len(names)
    notes += _check_lengths(grid, kept, width if names is None else extent(names), width)
    width = min(width, max(extent(grid.rows[i]) for i in kept)) if names is None else width
    check_size(len(kept), width if names is None else extent(names))

    headings = [None] * width if names is None else [shown(name) for name in names]
    used = [
        (place, heading, cells)
        for place, (heading, cells) in enumerate(zip(headings, _transposed(grid.rows, kept, width), strict=True))
        if heading or any(map(is_filled, cells))
    ]
    lines = [grid.lines[i] for i in kept]
    return [
        RawColumn(name, heading, cells, lines, grid.line_word, place)
        for name, (place, heading, cells) in zip(distinct_names([heading for _, heading, _ in used]), used, strict=True)
    ], notes


def _interrupts(row: Row, names: Row | None, shape: RowPattern) -> bool:
    """Whether a row is a comment, or a repeated header where two files were joined."""
    if len(row) == shape.length:
        return row == names and shape.fit(row).words > 0
    return shown(row[0]).startswith("#") or (len(row) == 1 and not any_quantity(row[0]))


def _has_row_names(grid: Grid, kept: list[int]) -> bool:
    """R writes a name or a number before each row, and no heading above them."""
    firsts = [grid.rows[i][0] for i in kept[:100]]
    are_names = len(set(firsts)) == len(firsts) and not any(map(any_quantity, firsts))
    return are_names or firsts == [str(number + 1) for number in range(len(firsts))]


def _check_lengths(grid: Grid, kept: list[int], least: int, most: int) -> list[str]:
    """Refuses rows whose values would fall under the wrong names: too long, or too short if space-separated."""
    short = []
    for i in kept:
        row = grid.rows[i]
        if (len(row) > most and extent(row) > most) or (len(row) < least and grid.delimiter == SPACES):
            raise Refusal(
                f"{grid.cite(i)} has {extent(row)} cells, not {most}: "
                "give each column one value, and quote a value that contains the delimiter."
            )
        if len(row) < least:
            short.append(i)
    return [f"Too short, so the last cells count as missing: {_cited(grid, short)}."] if short else []


def _transposed(rows: list[Row], kept: list[int], width: int) -> list[list[Cell]]:
    columns: list[list[Cell]] = [[] for _ in range(width)]
    step = _CHUNK_CELLS // width + 1
    for start in range(0, len(kept), step):
        chunk = []
        for i in kept[start : start + step]:
            chunk.append(rows[i][:width] + ("",) * (width - len(rows[i])))
            rows[i] = ()
        for column, cells in zip(columns, zip(*chunk, strict=True), strict=True):
            column += cells
    return columns


def distinct_names(headings: list[str | None]) -> Iterator[str]:
    written, taken = set(headings), set()
    for position, heading in enumerate(headings, 1):
        name = stem = heading or f"column {position}"
        copy = 1
        while name in taken or (name != heading and name in written):
            copy += 1
            name = f"{stem} ({copy})"
        taken.add(name)
        yield name


def _cited(grid: Grid, rows: list[int]) -> str:
    more = f" and {len(rows) - _CITED:,} more" if len(rows) > _CITED else ""
    return ", ".join(grid.cite(row) for row in rows[:_CITED]) + more
