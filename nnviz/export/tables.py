"""A run's numbers as CSV."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy as np

from nnviz.data.reader import ReadOptions, read_table
from nnviz.data.source import title
from nnviz.messages.arrays import Array
from nnviz.messages.results import Scores
from nnviz.spec.refusal import Refusal
from nnviz.training.full_scores import full_scores, full_steps
from nnviz.training.problem import Problem
from nnviz.training.run import Run
from nnviz.training.scoring import at_once, predict, score

_SCORES = [field.name for field in fields(Scores)][1:6]
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")  # noqa: RUF001


def final_scores(run: Run) -> Scores:
    """On all rows, where the recorded ones are on a sample of a large set."""
    return at_once(score(run.problem, run.trainer.objective, run.step))


def history_of(run: Run) -> dict[str, Array]:
    steps, values = run.history.scores.before(run.step)
    if run.history.is_sampled:
        steps, values = at_once(full_scores(run, full_steps(run, run.step)))
    table = np.vstack([values, final_scores(run).values])
    return {"step": np.append(steps, run.step), **dict(zip(_SCORES, table.T, strict=True))}


def history(run: Run) -> bytes:
    columns = history_of(run)
    return _csv(list(columns), zip(*(column.tolist() for column in columns.values()), strict=True))


def samples(run: Run) -> bytes:
    training, (steps, states) = run.problem.settings.training, run.kept_samples()
    if not training.is_sampler:
        raise Refusal(f"samples: {training.method} keeps none; langevin and hmc do. For the data's rows, export data.")
    if not len(steps):
        first = run.trainer.chain + training.burn_in + training.thin
        raise Refusal(f"samples: none is kept before step {first:,}. Train longer, or lower burn_in and thin.")
    table, names = run.problem.table, []
    for address in map(table.address, range(table.size)):
        is_bias = table[address.name].role in ("bias", "radius")
        index = address.index if is_bias else (0, *address.index)[-2:]
        names.append("_".join(map(str, ("b" if is_bias else "w", table.layer_of(address), *index))))
    return _csv(["step", *names], ([step, *state] for step, state in zip(steps.tolist(), states.tolist(), strict=True)))


def data(run: Run) -> bytes:
    problem = run.problem
    if problem.description.has("surface"):
        raise Refusal("data: a surface has none.")
    names, outputs = problem.dataset.names, problem.description.outputs
    predicted = [f"P({name})" for name in names.classes[-outputs:]] or [f"predicted {name}" for name in names.targets]
    header = ["part", *(name for name, _ in names.inputs), *names.targets, *predicted]
    return _csv(header, (row for part in ("train", "test") for row in _rows(run, problem, part)))


def check_is_not_the_table(path: Path, run: Run) -> None:
    """A saved run may have moved away from its table, so the table is also known by its name or by its columns."""
    data = run.experiment.data
    is_the_table = data.is_file and Path(data.source).resolve() == path.resolve()
    if not is_the_table and data.is_own_table and path.is_file() and run.problem.description.has("data"):
        names = run.problem.dataset.names
        columns: list[str] = []
        if path.suffix.lower() == ".csv":
            with suppress(Refusal):
                options = ReadOptions(decimal=data.decimal, header=data.header)
                columns = [column.name for column in read_table(path, options).columns]
        is_an_export = columns[:2] == ["step", _SCORES[0]] or (
            columns[:1] == ["part"] and columns[-1].startswith(("P(", "predicted "))
        )
        has_its_columns = {*names.chosen, *names.targets} <= set(columns)
        is_the_table = not is_an_export and (has_its_columns or path.name.casefold() == title(data).casefold())
    if is_the_table:
        raise Refusal(f"{path.name} is the table that is being trained on. Choose another name.")


def as_text(name: str) -> str:
    """A spreadsheet takes a cell that starts like a formula for one, unless an apostrophe comes first."""
    return f"'{name}" if name.lstrip().startswith(_FORMULA_STARTS) or name.startswith(("\t", "\r")) else name


def _rows(run: Run, problem: Problem, part: str) -> Iterable[list[object]]:
    rows, names = getattr(problem.dataset, part), problem.dataset.names
    for start in range(0, len(rows), 1024):
        some = rows.at(slice(start, start + 1024))
        predictions = predict(problem, run.trainer.model, some.x)
        for x, y, outputs in zip(some.x.tolist(), some.y.tolist(), predictions.tolist(), strict=True):
            cells = [kinds[round(value)] if kinds else value for value, (_, kinds) in zip(x, names.inputs, strict=True)]
            yield [part, *cells, *([names.classes[y]] if names.classes else y), *outputs]


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    def cell(value: object) -> object:
        return (
            as_text(value)
            if isinstance(value, str)
            else ""
            if isinstance(value, float) and math.isnan(value)
            else value
        )

    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_MINIMAL)
    writer.writerow(map(cell, header))
    writer.writerows(map(cell, row) for row in rows)
    content = text.getvalue()
    # Excel reads UTF-8 only after a byte-order mark, which other programs trip over.
    return content.encode("ascii" if content.isascii() else "utf-8-sig", "replace")
