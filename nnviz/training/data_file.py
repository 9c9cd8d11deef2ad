"""A run's tables and data sets as plain values and arrays, and back again."""

from collections.abc import Iterator
from copy import copy
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from nnviz.data.dataset import Rows
from nnviz.data.reader.columns import LARGEST
from nnviz.data.source import SavedRows, Source, rows_key
from nnviz.data.table import Column, Table
from nnviz.spec.changes import after
from nnviz.spec.experiment import Experiment
from nnviz.spec.settings import Settings
from nnviz.training.history_file import ArrayStore, require
from nnviz.training.run import Run


def pack_table(table: Table, store: ArrayStore) -> dict[str, Any]:
    columns = [vars(column) | {"values": store.put(column.values)} for column in table.columns]
    return asdict(replace(table, columns=())) | {"columns": columns}


def unpack_table(packed: dict[str, Any], store: ArrayStore) -> Table:
    def plain(values: dict[str, Any], /, **given: Any) -> dict[str, Any]:
        return {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()} | given

    columns = [Column(**plain(column, values=store.take(column["values"], 1))) for column in packed["columns"]]
    table = Table(**plain(packed, columns=tuple(columns)))
    for column in columns:
        _check_column(column, table.rows)
    require(len({column.name for column in columns}) == len(columns))
    _check_words(table.delimiter, table.decimal, table.sheet, table.encoding, table.format, *table.sheets, *table.notes)
    return table


def pack_datasets(run: Run, budget: int, store: ArrayStore, only_the_ends: bool) -> list[dict[str, Any]]:
    """Packs generated rows and random splits: always the first and current data sets, others if within budget."""
    if run.problem.description.has("surface"):
        return []
    source, stages = copy(run.source), dict(_stages(run.experiment))  # the model thread still uses the original
    present = max(made for made in stages if not made or run.experiment.changes[made - 1].step <= run.step)
    packed, keys = [], []
    for made in dict.fromkeys((0, present) if only_the_ends else (0, present, *stages)):
        settings = stages[made]
        if (key := rows_key(settings.data, settings.data_seed)) in keys:
            continue
        if budget < 0 and made not in (0, present):
            break
        keys.append(key)
        dataset = source.dataset(settings.data, settings.seed)
        if dataset.sides is None:
            arrays = {"train_x": dataset.train.x, "train_y": dataset.train.y}
            arrays |= {"test_x": dataset.test.x, "test_y": dataset.test.y}
        else:
            arrays = {"sides": dataset.sides}
        budget -= sum(array.nbytes for array in arrays.values())
        packed.append({"changes": made, **{name: store.put(array) for name, array in arrays.items()}})
    return packed


def unpack_datasets(experiment: Experiment, packed: list[dict[str, Any]], store: ArrayStore) -> Source:
    source, stages = Source(experiment.data), dict(_stages(experiment))
    for each in packed:
        saved: SavedRows
        if "sides" in each:
            saved = store.arrays[each["sides"]]
            require(saved.ndim == 1 and saved.dtype == np.uint8)
        else:
            train, test = (Rows(store.take(each[f"{p}_x"], 2), store.arrays[each[f"{p}_y"]]) for p in ("train", "test"))
            saved = train, test
        settings = stages[each["changes"]]
        source.saved.append((rows_key(settings.data, settings.data_seed), saved))
    return source


def _stages(experiment: Experiment) -> Iterator[tuple[int, Settings]]:
    """The settings at the start and after each change of the data, with the number of changes made by then."""
    settings, done = experiment.start, 0
    yield 0, settings
    for made, change in enumerate(experiment.changes, start=1):
        if change.data:
            settings, done = after(settings, experiment.changes[done:made]), made
            yield made, settings


def _check_column(column: Column, rows: int) -> None:
    """Checks that the column is one that the table reader could have produced."""
    _check_words(column.name, column.why_ignored, column.gap_word, *column.categories)
    require(column.kind in ("number", "category", "ignored") and bool(column.categories) == (column.kind == "category"))
    require(column.values.dtype == np.float64 and len(column.values) == rows > 0)
    present = column.values[~np.isnan(column.values)]
    require((np.isin(present, range(len(column.categories))) if column.categories else abs(present) <= LARGEST).all())


def _check_words(*words: str) -> None:
    """Raises TypeError or UnicodeError for anything that is not valid text."""
    "".join(words).encode()
