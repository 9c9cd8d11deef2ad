"""What `nnviz data` prints."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from nnviz.cli.output import print_json, print_rows
from nnviz.data import table_summary as account
from nnviz.data.choices import with_choices, with_options
from nnviz.data.dataset import Dataset
from nnviz.data.source import Source, naming, table_of, title, with_table
from nnviz.data.table import Column, Table
from nnviz.data.tabular import without_codes_for_missing
from nnviz.data.targets import UnclearTarget
from nnviz.spec.data import DataSpec
from nnviz.spec.files import EXPERIMENT_SUFFIX, open_experiment
from nnviz.spec.refusal import Refusal, quoted


def read_and_report(path: Path, options: dict[str, object], as_json: bool) -> None:
    experiment = open_experiment(path)
    if not experiment.data.is_table:
        raise Refusal(f"{path.name}: source = {quoted(experiment.data.source)} is not a table.")
    data = _read(experiment.data.but(**options))
    with naming(data):
        table, is_told = table_of(data), bool(data.target or data.task or data.features)
    candidates: tuple[str, ...] = ()
    try:
        if path.suffix.lower() != EXPERIMENT_SUFFIX:
            with naming(data):
                data = with_choices(data, table)
        elif options:
            data = with_options(experiment, options, is_new=False).data
        dataset = Source(data, table).dataset(data, experiment.seed)
        table, notes = without_codes_for_missing(table, data.missing or {}), dataset.names.notes
    except Refusal as refusal:
        if is_told:
            raise
        # The table was read; only guessing the target and the task failed.
        dataset, notes = None, (*table.notes, f"Cannot be trained on as it is. {refusal}")
        candidates = refusal.__context__.candidates if isinstance(refusal.__context__, UnclearTarget) else ()
    if as_json:
        print_json(_for_programs(table, dataset, notes) | {"candidates": list(candidates) or None})
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a column may be named in any script
        print_rows(_for_people(data, table, dataset, notes))


def _read(data: DataSpec) -> DataSpec:
    with naming(data), Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Reading", total=1)
        return with_table(data, lambda share: bar.update(task, completed=share))


def _role(column: Column, dataset: Dataset | None) -> str:
    if dataset and column.name in dataset.names.targets:
        return "target"
    return "input" if dataset and column.name in dataset.names.chosen else "unused"


def _for_programs(table: Table, dataset: Dataset | None, notes: tuple[str, ...]) -> dict[str, Any]:
    columns = [
        {
            "name": column.name,
            "kind": column.kind,
            "role": _role(column, dataset),
            **account.figures(column)._asdict(),
            "categories": list(column.categories) or None,
            "why_ignored": column.why_ignored or None,
        }
        for column in table.columns
    ]
    return {
        "rows": table.rows,
        "columns": columns,
        "target": dataset and dataset.names.targets[0],
        "task": dataset and dataset.summary.task,
        "classes": (dataset and list(dataset.names.classes)) or None,
        "train_rows": dataset and len(dataset.train),
        "test_rows": dataset and len(dataset.test),
        "header": table.header,
        **{key: getattr(table, key) or None for key in ("delimiter", "decimal", "encoding", "sheet")},
        "sheets": list(table.sheets) or None,
        "notes": list(notes),
    }


def _for_people(
    data: DataSpec, table: Table, dataset: Dataset | None, notes: tuple[str, ...]
) -> Iterator[tuple[str, str]]:
    yield "Table", f"{title(data)}: {account.form(table)}"
    if dataset:
        yield "Task", account.use(dataset.summary)
    yield from (("Note", note) for note in notes)
    yield "", ""
    yield "Column", f"{'Kind':<10}{'Role':<8}Missing  Values"
    for column in table.columns:
        missing = account.figures(column).missing
        yield column.name[:40], f"{column.kind:<10}{_role(column, dataset):<8}{missing:>7,}  {account.contents(column)}"
