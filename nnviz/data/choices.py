"""Defaults chosen when a table is opened on its own: its target, task, inputs and codes for missing values.

The choices are written into the experiment. An experiment without them keeps the simple defaults in `tabular`, so these
rules can improve without changing what a saved file means.
"""

from collections.abc import Mapping
from typing import Any

from nnviz.data.inputs import code_for_missing, left_out
from nnviz.data.source import naming, table_of, with_table
from nnviz.data.table import Table
from nnviz.data.tabular import column_named, without_codes_for_missing
from nnviz.data.targets import has_classes, suggested_target
from nnviz.spec.data import DataSpec
from nnviz.spec.editing import with_target
from nnviz.spec.experiment import Experiment


def with_choices(data: DataSpec, table: Table) -> DataSpec:
    """Fills in the options that `data` leaves unset."""
    if data.missing is None:
        codes = {column.name: code for column in table.usable if (code := code_for_missing(column)) is not None}
        data = data.but(missing=codes or None)
    table = without_codes_for_missing(table, data.missing or {})
    target = suggested_target(table) if data.target is None else column_named(table, data.target, "data.target")
    data = data.but(target=target.name, task=data.task or ("classification" if has_classes(target) else "regression"))
    if data.features is None and (unused := {*left_out(table, target), target.name}) != {target.name}:
        data = data.but(features=[column.name for column in table.usable if column.name not in unused])
    # Standardised, a single row would be all zeros.
    return data.but(standardize=False) if data.standardize is None and table.rows == 1 else data


def with_options(experiment: Experiment, options: Mapping[str, Any], is_new: bool) -> Experiment:
    """Overrides keys of [data]. A table that `is_new` (not from a saved experiment) also gets `with_choices`."""
    data = experiment.data.but(**options)
    with naming(data):
        data = with_table(data)
        if is_new:
            data = with_choices(data, table_of(data))
        elif data.target and data.target != experiment.data.target:
            table = table_of(data)
            new = column_named(table, data.target, "data.target")
            old = next((column.name for column in table.usable if column.name == experiment.data.target), "")
            data = data.but(**with_target(new.name, old, data.features) | {"task": options.get("task")})
    return experiment.but(data=data)
