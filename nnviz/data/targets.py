"""Suggests which column to predict, or raises UnclearTarget so that the user is asked."""

import re

import numpy as np

from nnviz.data.inputs import FEW_ROWS, gives_away, predictability, why_no_input
from nnviz.data.labels import looks_like_labels
from nnviz.data.reader.ignoring import REMARKS
from nnviz.data.table import Column, Table
from nnviz.data.tabular import TARGET_NAMES, target_column
from nnviz.spec.names import MAX_CLASSES
from nnviz.spec.refusal import Refusal, quoted

# All but the last pattern must match the whole name: "passenger class" and "y position" are inputs.
_NAMES = "|".join(
    (*TARGET_NAMES, "response|result|diagnosis|survived|churn|quality|mpg", r"(.* )?(target|label|outcome)( .*)?")
)
# These words are just as common in input names, so they are not enough on their own.
_AMOUNT = r"(.* )?(price|value|cost|charges|salary|sales|revenue|profit|yield)"
_NEARLY_ALL = 0.9
_MOST_CANDIDATES = 4


class UnclearTarget(Refusal):
    def __init__(self, why: str, candidates: list[Column]) -> None:
        self.why = why
        self.candidates = tuple(dict.fromkeys(column.name for column in candidates))[:_MOST_CANDIDATES]
        super().__init__(
            f"it is not clear what to predict: {why}. Choose {' or '.join(map(quoted, self.candidates))}, or another "
            'column, with --target, or with target="…" in Python.'
        )


def suggested_target(table: Table) -> Column:
    """Raises UnclearTarget if anything in the table casts doubt on the choice."""
    varied = [column for column in table.usable if np.ptp(column.present) and not why_no_input(table, column)]
    usable = [column for column in varied if len(column.categories) <= MAX_CLASSES]
    if len(varied) < 2 or not usable:
        return usable[0] if usable and usable[0] is table.usable[-1] else target_column(table, None)
    labels = [c for c in usable if c.categories or (has_classes(c) and not _is_nearly_constant(c))]
    if named := [column for column in table.columns if _is_called(_NAMES, column)]:
        if any(column in usable for column in named):
            return _among_the_named([column for column in named if column in usable], usable)
        _check_has_few_classes(named[-1], usable)
    # Beside an x, a y is more likely a coordinate.
    outcome = _AMOUNT if any(_is_called("x", column) for column in table.columns) else f"{_AMOUNT}|y"
    last, amounts = usable[-1], [column for column in usable if _is_called(outcome, column) and not column.categories]
    for column in (*named, *(each for each in table.columns[-1:] if _is_called(f"{_AMOUNT}|y", each))):
        if 2 * len(column.present) < table.rows:
            empty = "mostly empty" if len(column.present) else "empty"
            why = f"{quoted(column.name)} is named like an outcome, but is {empty}"
            raise UnclearTarget(why, [column, last] if column.kind != "ignored" else [last])
    if (end := table.columns[-1]).is_hidden or (end.why_ignored == "it is empty" and not REMARKS.fullmatch(end.name)):
        why = f"the last column, {quoted(end.name)}, is {'hidden' if end.is_hidden else 'empty'}"
        raise UnclearTarget(why, [end, last] if end in table.usable else [last])
    # A name column is usually at the opposite end from the target, so if names come last, the target is first.
    ends_with_names = table.columns[-1].kind == "ignored" and "text" in table.columns[-1].why_ignored
    if ends_with_names and not table.header and last.kind == "number" and not has_classes(usable[0]):
        return usable[0]
    _check_has_few_classes(table.columns[-1], usable)
    if len(last.categories) > 2 and amounts and amounts[-1] in usable[-2:-1]:
        return amounts[-1]
    if last not in amounts and not _is_called("y", last):
        _check_the_last(table, usable, labels, amounts)
    return last


def has_classes(column: Column) -> bool:
    return bool(column.categories) or looks_like_labels(column.present)


def _among_the_named(named: list[Column], usable: list[Column]) -> Column:
    last = usable[-1]
    if len(named) > 1 and last not in named:
        raise UnclearTarget("several columns are named like a target", named)
    target = named[-1]
    # A leak usually gets only a note. Ask if the supposed target could just as well be a duplicated input.
    if len(named) > 1 or target not in (usable[0], last):
        for column in usable:
            if column is not target and gives_away(column, target, has_classes(target)):
                raise UnclearTarget(f"{quoted(column.name)} alone gives {quoted(target.name)} away", [*named, last])
    return target


def _check_has_few_classes(column: Column, usable: list[Column]) -> None:
    """Raises UnclearTarget if the column's text repeats often enough to be classes, but there are too many."""
    count = re.match(r"it has ([\d,]+) different texts", column.why_ignored)
    classes = int(count[1].replace(",", "")) if count else len(column.categories)
    if MAX_CLASSES < classes <= len(column.present) / 3:
        why = f"{quoted(column.name)} has {classes:,} classes, past the limit of {MAX_CLASSES}"
        raise UnclearTarget(why, [usable[-1], usable[0]])


def _check_the_last(table: Table, usable: list[Column], labels: list[Column], amounts: list[Column]) -> None:
    first, last = usable[0], usable[-1]
    if count := _one_hot_columns(usable):
        raise UnclearTarget(f"the last {count} columns together are one label", usable[-count:])
    if _is_nearly_constant(last):
        raise UnclearTarget(f"the last column, {quoted(last.name)}, is nearly constant", [*labels[:2], first, last])
    if last not in labels and (first in labels or len(labels) == 1):
        raise UnclearTarget(
            f"{quoted(labels[0].name)} looks like a label, but is not last", [labels[0], *amounts, last]
        )
    if amounts and (last not in labels or len(np.unique(last.present)) > 2 or first in amounts):
        raise UnclearTarget(f"{quoted(amounts[-1].name)} is named like an outcome, but is not last", [*amounts, last])
    if first is not last and first in labels and table.rows >= FEW_ROWS:
        # A target tends to have fewer distinct values than an input, and to be predictable from the other columns.
        lead = predictability(first, table) - predictability(last, table)
        if lead > (-0.1 if len(np.unique(first.present)) <= len(np.unique(last.present)) else 0.1):
            raise UnclearTarget("both the first and the last column look like labels", [first, last])


def _one_hot_columns(columns: list[Column]) -> int:
    """How many of the last columns form a one-hot encoding."""
    total = np.zeros(len(columns[0].values))
    for count, column in enumerate(reversed(columns[1:]), start=1):
        if not np.isin(column.values, (0, 1)).all():
            break
        if ((total := total + column.values) == 1).all():
            return count if count > 1 and len(total) >= FEW_ROWS else 0
    return 0


def _is_nearly_constant(column: Column) -> bool:
    return bool(np.unique(column.present, return_counts=True)[1].max() >= _NEARLY_ALL * len(column.present))


def _is_called(pattern: str, column: Column) -> bool:
    """Matches the pattern against the column's name as lower-case words, ignoring a unit in brackets."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|[(\[].*", " ", column.name))
    return bool(re.fullmatch(pattern, " ".join(words).casefold()))
