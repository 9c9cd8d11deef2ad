"""Describes how a table was read, for the preview and for `nnviz data`."""

from typing import NamedTuple

import numpy as np

from nnviz.data.table import Column, Table
from nnviz.messages.description import DataSummary, Description

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces", "|": "bars", ":": "colons"}


class ColumnStatistics(NamedTuple):
    """Over all rows. None where a figure does not apply."""

    missing: int
    mean: float | None = None
    deviation: float | None = None
    low: float | None = None
    high: float | None = None


def figures(column: Column) -> ColumnStatistics:
    present = column.values[~np.isnan(column.values)]
    missing = len(column.values) - len(present)
    if column.kind != "number" or not len(present):
        return ColumnStatistics(missing)
    return ColumnStatistics(missing, *(float(figure(present)) for figure in (np.mean, np.std, np.min, np.max)))


def form(table: Table) -> str:
    parts = [f"{table.rows:,} rows, {len(table.columns):,} columns"]
    if table.format:
        return f"{parts[0]} · {table.format}"
    if table.sheet:
        parts.append(f"sheet “{' '.join(table.sheet.split())[:60]}”")
    if table.delimiter:
        parts.append(f"split at {_DELIMITERS[table.delimiter]}")
    if table.decimal == ",":
        parts.append("decimal commas")
    if table.encoding not in ("", "ascii"):
        parts.append(table.encoding)
    return " · ".join([*parts, "with a header" if table.header else "no header"])


def contents(column: Column) -> str:
    if column.kind == "ignored":
        return column.why_ignored
    if column.kind == "category":
        listed = ", ".join(name[:23] + "…" if len(name) > 23 else name for name in column.categories[:4])
        if len(column.categories) > 4:
            listed += ", …"
        return f"{len(column.categories)}: {listed}"
    found = figures(column)
    return "" if found.mean is None else f"{found.low:.6g} to {found.high:.6g}, mean {found.mean:.6g}"


def use(data: DataSummary) -> str:
    return f"{_prediction(data)} {split_in_words(data)}"


def prediction_task(data: DataSummary) -> str:
    return f"{data.task.capitalize()}. {_prediction(data)}"


def _prediction(data: DataSummary) -> str:
    what = f"one of {len(data.classes)} classes" if data.classes else "numbers" if data.targets[1:] else "a number"
    inputs = f"{len(data.inputs):,} input{'s' if len(data.inputs) > 1 else ''}"
    targets = ", ".join(f"“{name}”" for name in data.targets[:3]) + (", …" if data.targets[3:] else "")
    return f"Predicts {targets}, {what}, from {inputs}."


def task_fields(description: Description) -> dict[str, str | None]:
    data = description.data_or_none
    return {"target": ", ".join(data.targets) if data else None, "task": data.task if data else None}


def split_in_words(data: DataSummary) -> str:
    return f"{data.train_rows:,} row{'s' if data.train_rows > 1 else ''} to train on, {data.test_rows:,} to test."
