"""Finds what separates the cells of a text."""

import re

from nnviz.data.reader.numbers import any_quantity
from nnviz.data.reader.options import Mark

SPACES = " "  # stands for any run of spaces and tabs
_CANDIDATES = "\t;|,"
_QUOTED = re.compile(r'"[^"]*"')
_SAMPLE_CHARACTERS = 20_000


def find_delimiter(head: list[str], decimal: Mark | None) -> str:
    """Guesses the delimiter from the first lines of a text. "" means a single column."""
    text = _QUOTED.sub("Q", "".join(head)).replace(",\t", ", ").replace(";\t", "; ")
    lines = [line for line in text.splitlines() if line.strip()]
    lines = [line for line in lines if not line.startswith(("#", "```"))] or lines
    rows = [line for line in lines if _has_number(line)]
    if 2 * len(rows) < len(lines) and len(rows) < 3:  # a table of words, perhaps under a dated title
        rows = lines
    candidates = [mark for mark in _CANDIDATES if _in_most([mark in row for row in rows])]
    if "," in candidates and _commas_are_in_numbers(lines, rows, decimal):
        candidates.remove(",")
    if not candidates:
        if _in_most([len(row.split()) > 1 for row in rows]):
            return SPACES
        names = "".join(line for line in lines[:2] if not _has_number(line))  # most rows may be short
        return next((mark for mark in _CANDIDATES if mark in names), "")
    delimiter = candidates[0] if len(candidates) == 1 else _most_consistent(lines, candidates)
    return SPACES if delimiter == "\t" and _tabs_only_align(rows) else delimiter


def _in_most(findings: list[bool]) -> bool:
    return 2 * sum(findings) > len(findings)


def _has_number(line: str) -> bool:
    return any(map(any_quantity, re.split(r"[\s;|,]+", line, maxsplit=20)))


def _commas_are_in_numbers(lines: list[str], rows: list[str], decimal: Mark | None) -> bool:
    words = [re.split(r"[\s;|]+", row.strip(" "), maxsplit=20)[:20] for row in rows]
    with_commas = [[word for word in row if "," in word] for row in words]
    if not _in_most([bool(row) and all(map(any_quantity, row)) for row in with_commas]):
        return False
    first = next(line for line, row in zip(rows, with_commas, strict=True) if row and any_quantity(row[0]))
    above = lines[: lines.index(first)][-1:]
    if any("," in line and not re.search(r"[\t;|]", line) for line in above):
        return False  # the header is split by commas too
    return decimal == "," or _in_most([len(row) > 1 for row in words])


def _most_consistent(lines: list[str], candidates: list[str]) -> str:
    import clevercsv  # takes longer to import than most tables take to read

    sample = "\n".join(lines)[:_SAMPLE_CHARACTERS].replace("\0", "")  # clevercsv raises on a NUL
    dialect = clevercsv.Detector().detect(sample.rpartition("\n")[0] or sample, delimiters=candidates)
    return dialect.delimiter if dialect and dialect.delimiter in candidates else candidates[0]


def _tabs_only_align(rows: list[str]) -> bool:
    """Whether tabs are mixed with spaces, or doubled, to line columns up."""
    if _in_most([any(map(_is_several_numbers, row.split("\t")[:20])) for row in rows]):
        return True
    uneven = len({row.rstrip().count("\t") for row in rows}) > 1
    return uneven and len({len(row.split()) for row in rows}) == 1


def _is_several_numbers(cell: str) -> bool:
    words = cell.split()[:20]
    return len(words) > 1 and all(map(any_quantity, words)) and not any_quantity(cell)
