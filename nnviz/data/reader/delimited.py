"""Splits a text into a grid of cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile

from nnviz.data.reader.delimiter import SPACES, find_delimiter
from nnviz.data.reader.grid import MARGIN, Grid, check_size, gathered
from nnviz.data.reader.options import Mark, Report
from nnviz.data.reader.other_formats import refuse_by_first_lines
from nnviz.spec.names import MAX_ROWS
from nnviz.spec.refusal import Refusal, quoted

_PIECE = 2**20  # characters; also the longest line
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_EXCEL_HINT = re.compile(r'"?sep=([,;|\t:])"?[,;\t]*\s*', re.IGNORECASE)
_WRAPPED = re.compile(r'"((?:[^"]++|"")*+)"\s*')
_FILLED = re.compile(r'[\w"][^\n]*')
_WORD = re.compile(r'"([^"]*)"|(\S+)')

_Rows = Iterator[tuple[int, list[str]]]


def text_grid(text: str, decimal: Mark | None, report: Report) -> Grid:
    _refuse_other_formats(text[:4096].lstrip("\ufeff"))
    _refuse_too_many_lines(text)
    lines = _lines(text, report)
    head = list(islice(lines, 2 * MARGIN))
    refuse_by_first_lines(head)
    notes: tuple[str, ...] = ()
    if _is_wrapped(head):
        head, lines = [*map(_unwrapped, head)], map(_unwrapped, lines)
        notes = ("Every line is in quotes as a whole, so the cells are taken from inside them.",)
    if head and (hint := _EXCEL_HINT.fullmatch(head[0])):
        delimiter, head[0] = hint[1], "\n"
    else:
        delimiter = find_delimiter(head, decimal)
    lines = chain(head, lines)
    rows = _split_at_spaces(lines) if delimiter == SPACES else _split_at(delimiter, lines)
    return Grid(*gathered(rows), delimiter=delimiter, notes=notes)


def _is_wrapped(head: list[str]) -> bool:
    """Whether each line is quoted whole, as when a spreadsheet opens a CSV file as one column and saves it."""
    inner = [_unwrapped(line) for line in head if _WRAPPED.fullmatch(line)]
    filled = sum(bool(line.strip()) for line in head)
    return 2 * len(inner) > filled and any(all(mark in line for line in inner) for mark in ",;\t|")


def _unwrapped(line: str) -> str:
    wrapped = _WRAPPED.fullmatch(line)
    return wrapped[1].replace('""', '"') + "\n" if wrapped else line


def _refuse_other_formats(start: str) -> None:
    if len(_CONTROL.findall(start)) > len(start) / 20 or start.startswith("%PDF"):
        raise Refusal("is not a text file.")
    if re.match(r'\s*(\[\s*[{\[]|\{\s*"|<(\?xml|!doctype|html|table))', start, re.IGNORECASE):
        raise Refusal("is JSON, XML or HTML: save the table as CSV or XLSX.")


def _refuse_too_many_lines(text: str) -> None:
    """Fails early on a huge file by counting lines that must be rows, which is far quicker than splitting them."""
    if text.count("\n") > MAX_ROWS:
        lines = (found[0] for found in _FILLED.finditer(text))
        whole_rows = takewhile(lambda line: line.count('"') % 2 == 0, lines)
        check_size(sum(1 for _ in islice(whole_rows, MAX_ROWS + 3 * MARGIN)) - 2 * MARGIN, 1)


def _lines(text: str, report: Report) -> Iterator[str]:
    """Splits the text a piece at a time, so that other threads can take the GIL."""
    rest = ""
    for start in range(text.startswith("\ufeff"), len(text), _PIECE):
        report(start / len(text))
        *whole, rest = io.StringIO(rest + text[start : start + _PIECE], newline="")
        if len(rest) > _PIECE:
            raise Refusal(f"has a line longer than the limit of {_PIECE:,} characters.")
        yield from whole
    if rest := rest.rstrip("\x1a"):  # DOS end-of-file character
        yield rest


def _split_at_spaces(lines: Iterator[str]) -> _Rows:
    for number, line in enumerate(lines, 1):
        line = line.removeprefix("# ")  # as numpy.savetxt writes a header
        yield number, [a or b for a, b in _WORD.findall(line)] if '"' in line else line.split()


def _split_at(delimiter: str, lines: Iterator[str]) -> _Rows:
    record: list[str] = []  # the lines of one row: several, where a quoted cell has line breaks

    def recorded() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line

    def rows(source: Iterator[str], strict: bool) -> Iterator[list[str]]:
        return csv.reader(source, delimiter=delimiter or "\x1f", skipinitialspace=True, strict=strict)

    number = 1
    try:
        for row in rows(recorded(), strict=False):
            if len(record) > 1:  # a stray quote would swallow the rows after it
                next(rows(iter(record), strict=True))
            yield number, row
            number += len(record)
            record.clear()
    except csv.Error:
        fault = "a quote that is not closed" if '"' in record[0] else "a cell that is too long"
        raise Refusal(f"line {number} ({quoted(record[0].strip())}) has {fault}: correct it.") from None
