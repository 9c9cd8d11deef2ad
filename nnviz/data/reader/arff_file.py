"""Reads Weka's ARFF files, whose header declares each column."""

import io
import re

import arff

from nnviz.data.reader.cells import Cell, shown
from nnviz.data.reader.columns import read_column
from nnviz.data.reader.grid import RawColumn, check_size
from nnviz.data.reader.layout import distinct_names
from nnviz.data.reader.options import ReadOptions, Report
from nnviz.data.table import Table
from nnviz.spec.refusal import Refusal

_RELATION = re.compile(r"(?:\A|[\r\n\ufeff])[ \t]*@relation\s", re.IGNORECASE)
_LONGEST_PREAMBLE = 200_000
_ATTRIBUTE = re.compile(r"""\s*@attribute\s+("[^"]*"|'[^']*'|[^\s{]+)\s*(\{.*\}|\w+)""", re.IGNORECASE)
_TYPES = {"date": "string", "integer": "numeric"}  # the library has no date type, and would truncate integers' decimals
_WEIGHT = re.compile(r",\s*\{[\d.]+\}\s*$")


def is_arff(text: str) -> bool:
    return bool(_RELATION.search(text, 0, _LONGEST_PREAMBLE))


def arff_table(text: str, options: ReadOptions, report: Report) -> Table:
    lines = map(_plain, io.StringIO(text.lstrip("\ufeff"), None))
    try:
        content = arff.load(lines, return_type=arff.DENSE_GEN)
        attributes, rows = content["attributes"], []
        for row in content["data"]:
            rows.append(row)
            check_size(len(rows), len(attributes))
    except (arff.ArffException, ValueError, IndexError, OverflowError) as error:
        if isinstance(error, Refusal):
            raise
        raise Refusal(f"is a damaged ARFF file: {_reason(error)}") from None
    if not rows:
        raise Refusal("has a header but no rows of data.")
    headings = [shown(name) for name, _ in attributes]
    columns, notes, numbers = [], list[str](), list(range(1, len(rows) + 1))
    for place, name in enumerate(distinct_names([*headings])):
        report(place / len(headings))
        cells: list[Cell] = ["" if (cell := row[place]) is None else _cell(cell) for row in rows]
        is_declared = isinstance(attributes[place][1], list) or name in (options.categories or ())
        columns.append(read_column(RawColumn(name, headings[place], cells, numbers, "row"), ".", notes, is_declared))
    return Table(tuple(columns), tuple(notes), format="ARFF")


def _plain(line: str) -> str:
    """Normalises a line, because the library accepts fewer spellings than Weka does."""
    if attribute := _ATTRIBUTE.match(line):
        return f"@attribute {attribute[1]} {_TYPES.get(attribute[2].lower(), attribute[2])}"
    if line.lstrip().lower().startswith("@relation"):
        return "@relation table"
    if _WEIGHT.search(line):
        raise Refusal("gives its rows weights, such as {2}, which nnviz would not use. Remove them.")
    is_tabbed = "," not in line and not line.lstrip().startswith(("%", "@"))
    return re.sub("\t+", ",", line.strip()) if is_tabbed else line


def _cell(value: str | float) -> Cell:
    return value if isinstance(value, str) else float(value)


def _reason(error: Exception) -> str:
    """The library %-formats the user's text into its messages, which may fail. It may also give the line as -1."""
    try:
        return re.sub(r",? (at|in) line -1", "", " ".join(str(error).split()))[:200].rstrip(".") + "."
    except TypeError, ValueError:
        return "a row does not fit the attributes."
