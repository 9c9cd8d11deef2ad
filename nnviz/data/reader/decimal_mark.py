"""Detects the decimal mark: whether 1,234 is about one or about a thousand."""

from collections import Counter
from itertools import chain, islice
from typing import NamedTuple

from nnviz.data.reader.grid import RawColumn
from nnviz.data.reader.numbers import quantity, spread
from nnviz.data.reader.options import Ambiguity, Mark

_ENOUGH_VOTES = 15
_MOST_TRIED = 500


class _Evidence(NamedTuple):
    mark: Mark | None  # the mark under which more of the column's cells are numbers
    doubtful: str  # a cell that is a different number under each mark


def decimal_marks(
    columns: list[RawColumn], delimiter: str, chosen: Mark | None, notes: list[str]
) -> tuple[list[Mark], Mark]:
    """The decimal mark of each column, and of the table. An ambiguous column follows the others, if they agree."""
    if chosen:
        return [chosen] * len(columns), chosen
    evidence = [_evidence(column) for column in columns]
    proven = Counter(found.mark for found in evidence if found.mark)
    usual: Mark = "," if proven[","] > proven["."] else "."
    if len(proven) != 1:
        for column, found in zip(columns, evidence, strict=True):
            if found.doubtful and not found.mark:
                notes += _assume_point(column, found.doubtful, delimiter, conflict=bool(proven))
    return [found.mark or usual for found in evidence], usual


def _evidence(column: RawColumn) -> _Evidence:
    votes: Counter[Mark] = Counter()
    doubtful = ""
    cells = chain(spread(column.cells, _MOST_TRIED // 2), column.cells)  # the top alone may be untypical
    marked = (cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell))
    for cell in islice(marked, _MOST_TRIED):
        with_point, with_comma = quantity(cell, "."), quantity(cell, ",")
        if with_point and with_comma:
            if with_point.value != with_comma.value:
                doubtful = doubtful or cell
        elif with_point or with_comma:
            votes["." if with_point else ","] += 1
            if votes.total() == _ENOUGH_VOTES:
                break
    return _Evidence(("," if votes[","] > votes["."] else ".") if votes else None, doubtful)


def _assume_point(column: RawColumn, cell: str, delimiter: str, conflict: bool) -> list[str]:
    """Falls back on the delimiter: comma-separated files use decimal points, but semicolons go with either mark."""
    cited = column.cite(column.cells.index(cell))
    if conflict or delimiter == ";" or ("," in cell and delimiter != ","):
        raise Ambiguity("decimal", f'{cited} may have decimals or thousands: set decimal = "," or decimal = ".".')
    if "." in cell and delimiter in (",", " "):
        return []
    meaning = "decimals" if "." in cell else "thousands"
    return [f'{cited} and its like are read as having {meaning}. If that is wrong, set decimal = ",".']
