"""Embeds a table in a lesson or a saved run, with only the columns that are used."""

import csv
import io
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from nnviz.data.source import holding, naming, table_of
from nnviz.data.table import Column, Table
from nnviz.data.tabular import column_named, target_column
from nnviz.spec.data import MAX_PASTED, PASTED, READING, DataSpec
from nnviz.spec.experiment import Experiment
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Scene


class TooLarge(Refusal):
    def __init__(self) -> None:
        super().__init__(f"is too large to go inside another file, where the limit is {MAX_PASTED:,} characters.")


class UsedColumns:
    """For each of the user's tables, the columns that any of these experiments uses at any step."""

    def __init__(self, experiments: Iterable[Experiment]) -> None:
        self._whole: dict[object, Table] = {}
        self._tables: dict[object, Table] = {}
        names: dict[object, set[str]] = {}
        for experiment in experiments:
            if (data := experiment.data).is_own_table:
                with naming(data):
                    whole = self._whole[data.table_key] = self._whole.get(data.table_key) or table_of(data)
                    names.setdefault(data.table_key, set()).update(_used(experiment, whole))
        for key, whole in self._whole.items():
            columns = tuple(column for column in whole.columns if column.name in names[key])
            # Drop the notes: they quote whole lines of the file, including unused columns.
            self._tables[key] = replace(whole, columns=columns, notes=(), sheets=(whole.sheet,) if whole.sheet else ())

    def table(self, data: DataSpec) -> Table:
        return self._tables[data.table_key]

    def pruned(self, experiment: Experiment) -> Experiment:
        """The same experiment, with the unused columns removed entirely."""
        if not (data := experiment.data).is_own_table:
            return experiment
        table = self.table(data)
        if data.is_file:
            return _with_data(experiment, holding(_about(data, table), table))
        if data.loaded is None and len(table.columns) == len(self._whole[data.table_key].columns):
            return experiment
        with naming(data):
            return _with_data(experiment, _pasted(data, table))

    def embedded(self, experiment: Experiment) -> Experiment:
        """Pruned, and with a file's rows as pasted text."""
        if not (data := experiment.data).is_file:
            return self.pruned(experiment)
        with naming(data):
            return _with_data(experiment, _pasted(data, self.table(data)))

    def embedded_in(self, scene: Scene) -> Scene:
        comparisons = scene.comparisons
        for ghost in comparisons.ghosts:
            comparisons = comparisons.with_edited(ghost.number, experiment=self.embedded(ghost.experiment))
        return scene.having(experiment=self.embedded(scene.experiment), comparisons=comparisons)


def self_contained(scene: Scene) -> Scene:
    return UsedColumns(scene.experiments()).embedded_in(scene)


def _used(experiment: Experiment, table: Table) -> Iterator[str]:
    yield target_column(table, experiment.data.target).name
    changed = [change.data["features"] for change in experiment.changes if "features" in change.data]
    for features in (experiment.data.features, *changed):
        if features is None:
            yield from (column.name for column in table.usable)
        else:
            yield from (column_named(table, name, "data.features").name for name in features)


def _with_data(experiment: Experiment, data: DataSpec) -> Experiment:
    return experiment.model_copy(update={"data": data})


def _about(data: DataSpec, table: Table) -> DataSpec:
    """The spec without its references to columns that `table` lacks."""
    names = {column.name for column in table.columns}
    missing = {name: code for name, code in (data.missing or {}).items() if name in names}
    categories = tuple(name for name in data.categories or () if name in names)
    return data.but(missing=missing or None, categories=categories or None)


def _pasted(data: DataSpec, table: Table) -> DataSpec:
    """The table as pasted text in plain CSV, whatever its original format."""
    if 2 * table.rows * len(table.columns) > MAX_PASTED:
        raise TooLarge
    plain = _about(data, table).but(**dict.fromkeys(READING), source=PASTED, text="").but(decimal=".", header=True)
    # Categories that look like numbers or missing values survive a round trip only if they are declared.
    for declared in ((), tuple(column.name for column in table.columns if column.categories)):
        text = io.StringIO()
        columns = ([column.name, *_cells(column, "" if column.name in declared else "NA")] for column in table.columns)
        csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
        if len(text.getvalue()) > MAX_PASTED:
            raise TooLarge
        pasted = plain.but(text=text.getvalue(), categories=declared or None)
        if table_of(pasted).digest == table.digest:
            return pasted
    raise Refusal("would read differently from inside another file. Save it as a plain CSV file, and open that.")


def _cells(column: Column, gap: str) -> list[str]:
    def cell(value: float) -> str:
        return column.categories[int(value)] if column.categories else repr(value).removesuffix(".0")

    return [gap if math.isnan(value) else cell(value) for value in column.values.tolist()]
