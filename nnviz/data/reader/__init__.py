"""Reads tables as people save them: bytes to a grid of cells, then a header and rows, then typed columns."""

import gzip
import io
import zlib
from dataclasses import replace
from pathlib import Path

from nnviz.data.reader.arff_file import arff_table, is_arff
from nnviz.data.reader.arrays import is_numpy, numpy_table
from nnviz.data.reader.columns import read_column
from nnviz.data.reader.decimal_mark import decimal_marks
from nnviz.data.reader.delimited import text_grid
from nnviz.data.reader.grid import Grid
from nnviz.data.reader.layout import body_of
from nnviz.data.reader.options import Ambiguity, ReadOptions, Report
from nnviz.data.reader.other_formats import refuse_by_signature
from nnviz.data.reader.workbook import is_workbook, read_sheet
from nnviz.data.table import Column, Table
from nnviz.spec.disk import as_text, likely_encoding, read_bytes
from nnviz.spec.refusal import Refusal, quoted

__all__ = ["MAX_MB", "Ambiguity", "ReadOptions", "Report", "read_table", "table_from_text", "unheard"]

MAX_MB = 200
_GUESS = ReadOptions()
_SPLITTING = 0.45  # the fraction of the time spent splitting into cells; the rest goes on the columns


def ignore_progress(share: float) -> None:
    pass


def read_table(path: Path, options: ReadOptions = _GUESS, report: Report = ignore_progress) -> Table:
    """Detects the format from the content, because a file's extension is often wrong."""
    content = _unpacked(read_bytes(path, MAX_MB))
    refuse_by_signature(content)
    if is_numpy(content):
        return numpy_table(content, options, report)
    if is_workbook(content):
        grid, sheet, sheets = read_sheet(content, options.sheet, lambda share: report(share * _SPLITTING))
        return replace(_table(grid, options, report), sheet=sheet, sheets=sheets)
    encoding = options.encoding or likely_encoding(content)
    text = _decoded(content, encoding) if options.encoding else as_text(content, encoding)
    is_plain = text.isascii() and len(text) == len(content)
    return replace(table_from_text(text, options, report), encoding="ascii" if is_plain else encoding.lower())


def table_from_text(text: str, options: ReadOptions = _GUESS, report: Report = ignore_progress) -> Table:
    if is_arff(text):
        return arff_table(text, options, report)
    return _table(text_grid(text, options.decimal, lambda share: report(share * _SPLITTING)), options, report)


def _table(grid: Grid, options: ReadOptions, report: Report) -> Table:
    body, notes = body_of(grid, options.header)
    marks, usual_mark = decimal_marks(body, grid.delimiter, options.decimal, notes)
    columns: list[Column] = []
    while body:  # frees the cells a column at a time: all at once would stall other threads
        report(1 - (1 - _SPLITTING) * len(body) / (len(body) + len(columns)))
        raw = body.pop(0)
        column = read_column(raw, marks.pop(0), notes, is_categories=raw.name in (options.categories or ()))
        columns.append(replace(column, is_hidden=True) if raw.place in grid.hidden else column)
    return Table(tuple(columns), (*grid.notes, *notes), grid.delimiter, usual_mark, raw.heading is not None)


def _unpacked(content: bytes) -> bytes:
    if not content.startswith(b"\x1f\x8b"):
        return content
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(content)) as file:
            while piece := file.read(2**20):
                unpacked.write(piece)
                if unpacked.tell() > MAX_MB * 2**20:
                    raise Refusal(f"unpacks to more than the limit of {MAX_MB} MB.")
    except OSError, EOFError, zlib.error:
        raise Refusal("is a damaged gzip file.") from None
    return unpacked.getvalue()


def _decoded(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeError:
        raise Refusal(f"is not {quoted(encoding)} text: set another encoding, or none.") from None
    except LookupError, ValueError:
        raise Refusal(f'there is no encoding {quoted(encoding)}: try encoding = "utf-8".') from None
