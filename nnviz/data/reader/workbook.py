"""Reads one sheet of a workbook into a grid of cells."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from nnviz.data.reader.cells import Cell, is_filled
from nnviz.data.reader.grid import MARGIN, MAX_CELLS, Grid, gathered
from nnviz.data.reader.options import Report
from nnviz.data.reader.sheet_layout import hidden_columns, merged_cells_of_ods
from nnviz.spec.refusal import Refusal, quoted, suggest

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

MAX_UNPACKED_MB = 500
_Place = tuple[int, int]  # row and column
_TOO_WIDE = f"a sheet spans more than the limit of {MAX_CELLS:,} cells: delete any far from the table."
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_sheet(content: bytes, wanted: str | None, report: Report) -> tuple[Grid, str, tuple[str, ...]]:
    """The cells, the name of their sheet, and the names of all sheets."""
    import python_calamine as calamine

    report(0)
    try:
        is_ods = "content.xml" in _checked_members(content)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
        names = tuple(sheet.name for sheet in sheets)
        if wanted is not None and wanted not in names:
            raise Refusal(f"there is no sheet {quoted(wanted)}. {suggest(wanted, names)}")
        sheet = _first_table(book, names if wanted is None else (wanted,), is_ods)
        merged = merged_cells_of_ods(content, sheet.name) if is_ods else sheet.merged_cell_ranges or ()
        rows, lines = gathered(_numbered_rows(sheet, merged, report))
    except calamine.PasswordError:
        raise Refusal("is protected by a password: save a copy without one.") from None
    except (calamine.CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError, OSError) as error:
        if "limit exceeded" in str(error):
            raise Refusal(_TOO_WIDE) from None
        raise Refusal("is damaged, or is not an XLSX or ODS workbook.") from None
    note = f"Sheet {quoted(sheet.name)} is read, of {len(names)} sheets. To read another, set sheet."
    notes = (note,) if wanted is None and len(names) > 1 else ()
    left = sheet.start[1] if sheet.start else 0  # the rows begin at the first filled column
    hidden = frozenset(column - left for column in hidden_columns(content, sheet.name))
    return Grid(rows, lines, "row", notes=notes, hidden=hidden), sheet.name, names


def _checked_members(content: bytes) -> list[str]:
    if not content.startswith(_ZIP):
        return []
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
            raise Refusal(f"unpacks to more than the limit of {MAX_UNPACKED_MB} MB.")
        names = archive.namelist()
    if any(name.endswith("/data.pkl") for name in names):
        raise Refusal("is a PyTorch file. Save the tensors as .npz, or give them to nnviz.show.")
    if not any(name.lower().endswith(".xml") for name in names):
        raise Refusal("is a zip archive, not an XLSX or ODS workbook. Unpack it, and open the table inside.")
    return names


def _first_table(book: CalamineWorkbook, names: tuple[str, ...], is_ods: bool) -> CalamineSheet:
    """Skips empty sheets and cover sheets."""
    filled = []
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        if sheet.width * sheet.height > MAX_CELLS:
            raise Refusal(_TOO_WIDE)
        if sheet.width > 1 and sheet.height > 1:
            return sheet
        if sheet.height:
            filled.append(sheet)
    if not filled:
        raise Refusal(f"sheet {quoted(names[0])} is empty." if len(names) == 1 else "is empty.")
    return filled[0]


def _numbered_rows(
    sheet: CalamineSheet, merged: Iterable[tuple[_Place, _Place]], report: Report
) -> Iterator[tuple[int, list[Cell]]]:
    """A cell that is merged over several rows fills them all, unless it has no heading above it, like a side note."""
    top_row, left = sheet.start or (0, 0)
    merges: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in merged:
        merges.setdefault(top + 1, []).append((column - left, bottom + 1))
    filling: dict[int, tuple[Cell, int]] = {}
    headed: set[int] = set()
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number % 500 == 0:
            report(min(1, number / sheet.height))
        cells = [*map(_cell, row)]
        for column, (cell, last) in filling.items() if any(map(is_filled, cells)) else ():
            cells[column] = cell if number <= last else cells[column]
        filling |= {column: (cells[column], last) for column, last in merges.get(number, ()) if column in headed}
        if merges and number <= MARGIN:
            starting = {column for column, _ in merges.get(number, ()) if number > top_row + 1}
            headed |= {column for column, cell in enumerate(cells) if is_filled(cell)} - starting
        yield number, cells


def _cell(value: object) -> Cell:
    if isinstance(value, str | float):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    return float(value) if isinstance(value, int) else str(value)
