"""A table as nnviz understands it, whatever file it came from."""

from dataclasses import dataclass
from typing import Literal

from nnviz.messages.arrays import Floats


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Literal["number", "category", "ignored"]
    values: Floats  # a category is its position in `categories`; NaN is missing
    categories: tuple[str, ...] = ()  # sorted
    why_ignored: str = ""  # completes "'name' is left out: ..."


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()  # lines of the file that were skipped, and the like
    delimiter: str = ""  # " " is any run of spaces and tabs; "" for a workbook or a single column
    decimal: str = "."
    header: bool = True  # whether the file names its columns
    sheet: str = ""
    sheets: tuple[str, ...] = ()  # all that the workbook offers
    encoding: str = ""  # of a text file

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)
