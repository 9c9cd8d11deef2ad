"""What the workbook library does not report of a sheet: its hidden columns, and the merged cells of ODS."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO
from xml.etree import ElementTree

_MOST_COLUMNS = 16_384
_UNREADABLE = zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError, ValueError


def hidden_columns(content: bytes, sheet: str) -> set[int]:
    """Counted from 0."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            spans = _of_ods(archive, sheet) if "content.xml" in archive.namelist() else _of_xlsx(archive, sheet)
            return {column for first, end in spans for column in range(max(0, first), min(end, _MOST_COLUMNS))}
    except _UNREADABLE:
        return set()  # the old binary formats are not inspected


def merged_cells_of_ods(content: bytes, sheet: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The (row, column) of the top and bottom cells of each vertical merge, counted from 0."""
    with suppress(*_UNREADABLE), zipfile.ZipFile(io.BytesIO(content)) as archive:
        xml = archive.read("content.xml")
        is_inside, row, next_row, column = False, 0, 0, 0
        for tag, attributes in _elements(io.BytesIO(xml)) if re.search(rb'rows-spanned="(?!1")', xml) else ():
            if tag == "table":
                is_inside = attributes.get("name") == sheet
            elif is_inside and tag == "table-row":
                row, next_row, column = next_row, next_row + int(attributes.get("number-rows-repeated", 1)), 0
            elif is_inside and tag in ("table-cell", "covered-table-cell"):
                if (rows := int(attributes.get("number-rows-spanned", 1))) > 1:
                    yield (row, column), (row + rows - 1, column)
                column += int(attributes.get("number-columns-repeated", 1))


def _of_xlsx(archive: zipfile.ZipFile, sheet: str) -> Iterator[tuple[int, int]]:
    ids = {a["name"]: a["id"] for tag, a in _elements(archive.open("xl/workbook.xml")) if tag == "sheet"}
    parts = {a["Id"]: a["Target"] for _, a in _elements(archive.open("xl/_rels/workbook.xml.rels")) if "Id" in a}
    part = parts[ids[sheet]]
    for tag, attributes in _elements(archive.open(part[1:] if part.startswith("/") else f"xl/{part}")):
        if tag == "sheetData":
            return
        if tag == "col" and attributes.get("hidden") in ("1", "true"):
            yield int(attributes["min"]) - 1, int(attributes["max"])


def _of_ods(archive: zipfile.ZipFile, sheet: str) -> Iterator[tuple[int, int]]:
    is_inside, column = False, 0
    for tag, attributes in _elements(archive.open("content.xml")):
        if tag == "table":
            is_inside = attributes.get("name") == sheet
        elif is_inside and tag == "table-row":
            return
        elif is_inside and tag == "table-column":
            first, column = column, column + int(attributes.get("number-columns-repeated", 1))
            if attributes.get("visibility") == "collapse":
                yield first, column


def _elements(file: IO[bytes]) -> Iterator[tuple[str, dict[str, str]]]:
    """Tags and attributes, without their namespaces."""
    with file:
        for event, element in ElementTree.iterparse(file, ("start", "end")):
            if event == "end":
                element.clear()
            else:
                yield element.tag.rpartition("}")[2], {k.rpartition("}")[2]: v for k, v in element.attrib.items()}
