"""Reads a table from a file."""

import csv
import gzip
from pathlib import Path

import numpy as np

from nnviz.data.table import Column, Table
from nnviz.spec.disk import as_text, read_bytes


def read_table(path: Path) -> Table:
    content = read_bytes(path, 200)
    header, *rows = csv.reader(
        as_text(gzip.decompress(content) if path.suffix == ".gz" else content).splitlines()
    )
    return Table(
        tuple(_column(name, cells) for name, cells in zip(header, zip(*rows, strict=True), strict=True))
    )


def _column(name: str, cells: tuple[str, ...]) -> Column:
    try:
        return Column(name, "number", np.array([np.nan if cell == "NA" else float(cell) for cell in cells]))
    except ValueError:
        categories = tuple(sorted(set(cells) - {"NA"}))
        codes = [np.nan if cell == "NA" else categories.index(cell) for cell in cells]
        return Column(name, "category", np.array(codes, float), categories)
