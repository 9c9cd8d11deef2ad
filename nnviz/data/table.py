"""A table as nnviz understands it, whatever file it came from."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from nnviz.messages.arrays import Floats


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Literal["number", "category", "ignored"]
    values: Floats  # a category is its position in `categories`; NaN is missing
    categories: tuple[str, ...] = ()  # sorted
    why_ignored: str = ""  # completes "'name' is left out: ..."
    is_hidden: bool = False  # in its workbook
    gap_word: str = ""  # such as "NA", if it counts as missing but could be a category

    @property
    def present(self) -> Floats:
        return self.values[~np.isnan(self.values)]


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
    format: str = ""  # "ARFF" or "numpy", whose layout needs no guessing

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @property
    def usable(self) -> list[Column]:
        return [column for column in self.columns if column.kind != "ignored"]

    @cached_property
    def digest(self) -> bytes:
        """A hash of the columns' names, kinds and values."""
        digest = hashlib.sha256()
        for column in self.columns:
            digest.update(repr((column.name, column.kind, column.categories, len(column.values))).encode())
            digest.update(np.nan_to_num(column.values, nan=np.inf).tobytes())  # NaNs differ in their bits
        return digest.digest()
