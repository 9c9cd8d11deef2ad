"""From a table to a data set: which column is the target, which are inputs, and which rows can be used."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from nnviz.data import splitting
from nnviz.data.dataset import Dataset, Names, Rows
from nnviz.data.encoding import Feature, Scaling, indicators
from nnviz.data.inputs import gives_away, left_out
from nnviz.data.labels import as_classes, counts_from
from nnviz.data.table import Column, Table
from nnviz.messages.arrays import Array
from nnviz.spec.data import DataSpec
from nnviz.spec.names import MAX_CLASSES, Task
from nnviz.spec.refusal import Refusal, quoted, suggest

TARGET_NAMES = ("target", "label", "class", "species", "outcome")


def target_column(table: Table, name: str | None) -> Column:
    if name is not None:
        return column_named(table, name, "data.target")
    usable = table.usable
    if len(usable) < 2:
        raise Refusal("the table needs two columns of numbers or categories: an input and a target.")
    return next((column for column in usable if column.name.casefold() in TARGET_NAMES), usable[-1])


def likely_task(target: Column) -> Task:
    """Numbers are class labels if a few values repeat, and either count up from 0 or 1 or are only two."""
    if target.kind == "category":
        return "classification"
    values = target.values[~np.isnan(target.values)]
    distinct = len(np.unique(values))
    like_codes = distinct == 2 or counts_from(0, values) or counts_from(1, values)
    return "classification" if like_codes and 2 <= distinct <= min(MAX_CLASSES, len(values) / 2) else "regression"


def tabular(
    table: Table, title: str, data: DataSpec, seed: int, standard_test: Array | None = None, sides: Array | None = None
) -> Dataset:
    """`sides` is the split of a saved run."""
    table = without_codes_for_missing(table, data.missing or {})
    target = target_column(table, data.target)
    offered = [column for column in table.usable if column is not target]
    inputs = [column_named(table, name, "data.features") for name in data.features] if data.features else offered
    if target in inputs:
        raise Refusal(f"data.features: {quoted(target.name)} is the target, so it cannot be an input too.")
    if len(set(inputs)) < len(inputs):
        raise Refusal("data.features: names an input twice.")
    if not inputs:
        raise Refusal("the table has no column of numbers or categories besides the target.")

    labelled = np.flatnonzero(~np.isnan(target.values))
    y, classes = _targets(target, labelled, data.task or likely_task(target))
    rows = Rows(np.column_stack([column.values[labelled] for column in inputs]), y)
    complete = ~np.isnan(rows.x).any(axis=1)
    # Split before dropping incomplete rows, so that choosing other inputs moves no row between the two sides.
    if sides is None:
        sides = splitting.sides(len(y), y if classes else None, data.samples, data.filled().test_fraction or 0, seed)
        if standard_test is not None and data.test_fraction is None:
            used = sides != splitting.UNUSED
            sides[used] = np.where(standard_test[labelled][used], splitting.TEST, splitting.TRAIN)
    train, test = complete & (sides == splitting.TRAIN), complete & (sides == splitting.TEST)
    if not train.any():
        raise Refusal(f"no training row has a value in every column used: {_gaps([*inputs, target])}.")

    leak = _leak(inputs, target, bool(classes))
    notes = [leak] if leak else []
    notes += [f"In {quoted(name)}, {code:g} counts as missing." for name, code in (data.missing or {}).items()]
    notes += [_gap_word_note(column) for column in (*inputs, target) if _may_be_a_category(column)]
    notes += table.notes
    if dropped := table.rows - int(complete.sum()):
        notes.append(f"{dropped:,} of {table.rows:,} rows are left out: {_gaps([*inputs, target])}.")
    notes += [f"{quoted(c.name)} is left out: {c.why_ignored}." for c in table.columns if c.kind == "ignored"]
    if len(inputs) < len(offered):
        unused = left_out(table, target).items()
        notes += [f"{quoted(name)} is left out: {why}." for name, why in unused if all(c.name != name for c in inputs)]
    if classes and (absent := sorted(set(range(len(classes))) - set(y[train].tolist()))):
        notes.append(f"No training row is of class {', '.join(quoted(classes[k]) for k in absent)}.")
    if constant := [c.name for c, x in zip(inputs, rows.x[train].T, strict=True) if x.min() == x.max()]:
        listed = ", ".join(map(quoted, constant[:3])) + (", …" if len(constant) > 3 else "")
        notes.append(f"The same in every training row, so of no use: {listed}.")
    names = Names(
        source=title,
        inputs=tuple((column.name, column.categories) for column in inputs),
        chosen=tuple(column.name for column in inputs),
        offered=tuple(column.name for column in offered),
        targets=(target.name,),
        classes=classes,
        offered_targets=tuple(column.name for column in table.usable),
        notes=tuple(notes),
        leak=leak,
    )
    scaling = None if data.filled().standardize else Scaling()
    return Dataset(rows.at(train), rows.at(test), names, _features(inputs), scaling, sides)


def without_codes_for_missing(table: Table, codes: Mapping[str, float]) -> Table:
    cleaned = {}
    for name, code in codes.items():
        if (column := column_named(table, name, "data.missing")).categories:
            raise Refusal(f"data.missing: {quoted(name)} holds categories, not numbers.")
        cleaned[column] = replace(column, values=np.where(column.values == code, np.nan, column.values))
    return replace(table, columns=tuple(cleaned.get(column, column) for column in table.columns)) if cleaned else table


def column_named(table: Table, name: str, key: str) -> Column:
    column = next((column for column in table.columns if column.name == name.strip()), None)
    alike = [column for column in table.columns if column.name.casefold() == name.strip().casefold()]
    if (column := column or (alike[0] if len(alike) == 1 else None)) is None:
        raise Refusal(f"{key}: there is no column {quoted(name)}. {suggest(name, (c.name for c in table.columns))}")
    if column.kind == "ignored":
        raise Refusal(f"{key}: {quoted(name)} cannot be used: {column.why_ignored}.")
    return column


def _leak(inputs: list[Column], target: Column, has_classes: bool) -> str:
    """A note on any input that leaks the target. A sole input is exempt: it is meant to determine the target."""
    leaks = [quoted(column.name) for column in inputs if len(inputs) > 1 and gives_away(column, target, has_classes)]
    if not leaks:
        return ""
    others = f" So {'does' if len(leaks) == 2 else 'do'} {', '.join(leaks[1:4])}." if leaks[1:] else ""
    return f"{leaks[0]} alone gives the target {quoted(target.name)} away, so a good score may mean little.{others}"


def _may_be_a_category(column: Column) -> bool:
    """Whether the word read as missing looks like the categories, as NA does among EU and AS."""
    word = column.gap_word
    return word.isupper() and all(len(name) == len(word) and name.isupper() for name in column.categories)


def _gap_word_note(column: Column) -> str:
    word = quoted(column.gap_word)
    return f"In {quoted(column.name)}, {word} counts as missing. If it is a category, list the column in categories."


def _targets(target: Column, rows: Array, task: Task) -> tuple[Array, tuple[str, ...]]:
    values, what = target.values[rows], f"the target {quoted(target.name)}"
    if task == "classification":
        return as_classes(np.array(target.categories)[values.astype(int)] if target.categories else values, what)
    if target.categories:
        raise Refusal(f"data.task: regression needs numbers, but {what} holds text.")
    return values[:, None], ()


def _features(inputs: list[Column]) -> list[Feature]:
    features: list[Feature] = []
    for position, column in enumerate(inputs):
        is_number = column.kind == "number"
        features += (
            [Feature(column.name, position)] if is_number else indicators(column.name, position, column.categories)
        )
    return features


def _gaps(columns: list[Column]) -> str:
    counts = sorted(((int(np.isnan(c.values).sum()), c.name) for c in columns), key=lambda gap: -gap[0])
    gaps = [f"{count:,} in {quoted(name)}" for count, name in counts if count]
    return f"values are missing ({', '.join(gaps[:3])}{', …' if len(gaps) > 3 else ''})"
