"""Decides whether a column holds numbers or categories, or should be ignored."""

import unicodedata
from collections import Counter
from functools import cache

import numpy as np

from nnviz.data.reader.cells import Cell, is_filled, is_missing, is_missing_number, shown
from nnviz.data.reader.footer import TOTAL
from nnviz.data.reader.grid import RawColumn
from nnviz.data.reader.ignoring import MAX_CATEGORIES, why_numbers_are_ignored, why_words_are_ignored
from nnviz.data.reader.numbers import numbers, shared_unit
from nnviz.data.reader.options import Mark
from nnviz.data.table import Column
from nnviz.messages.arrays import Floats
from nnviz.spec.names import MAX_CLASSES
from nnviz.spec.refusal import quoted

LARGEST = 1e15


def read_column(raw: RawColumn, mark: Mark, notes: list[str], is_categories: bool = False) -> Column:
    """With `is_categories`, every non-empty cell is read as a category."""
    if is_categories:
        return _word_column(raw, is_declared=True)
    if raw.heading == "" and 2 * sum(map(is_filled, raw.cells)) < len(raw.cells):
        return _ignored(raw, "it has no name and is mostly empty")
    unit = shared_unit(raw.cells, mark)
    values = numbers(raw.cells, mark, unit)
    is_gap = cache(lambda cell: is_missing_number(shown(cell)))
    words = [row for row in np.flatnonzero(np.isnan(values)).tolist() if not is_gap(raw.cells[row])]
    count = int((~np.isnan(values)).sum())
    if count >= max(1, len(words)) and not _is_graded(raw, values, words):
        if len(words) > max(1, count / 4):
            return _ignored(raw, f"it mixes numbers with text, such as {raw.cite(words[0])}")
        return number_column(raw, values, words, unit, notes)
    column = _word_column(raw)
    if count and words and column.kind == "category":
        notes.append(f"{quoted(raw.name)} is read as categories: besides numbers it has {raw.cite(words[0])}.")
    if total := next(filter(TOTAL.fullmatch, column.categories), None):
        notes.append(f"In {quoted(raw.name)}, {quoted(total)} is read as a category. Remove any rows that are totals.")
    return column


def _is_graded(raw: RawColumn, values: Floats, words: list[int]) -> bool:
    """Whether the column is like 1, 2, "3+": few distinct values, with text too frequent to be typos."""
    spellings = len({raw.cells[row] for row in words})
    if len(words) < max(2 * spellings, len(values) / 20):
        return False
    grades = np.unique(values[~np.isnan(values)])
    return len(grades) + spellings <= min(MAX_CLASSES, len(values) / 2)


def number_column(raw: RawColumn, values: Floats, words: list[int], unit: str, notes: list[str]) -> Column:
    huge = np.flatnonzero(np.abs(values) > LARGEST).tolist()
    values[huge] = np.nan
    present = values[~np.isnan(values)]
    if len(huge) > len(present):
        return _ignored(raw, f"its numbers are past {LARGEST:g}, such as {raw.cite(huge[0])}")
    if why := why_numbers_are_ignored(raw.heading, present):
        return _ignored(raw, why)
    if unit:
        notes.append(f"{quoted(raw.name)} is read as numbers in {quoted(unit)}.")
    for rows, fault in ((words, "is not a number"), (huge, f"is past {LARGEST:g}")):
        if rows:
            more = f", as do {len(rows) - 1:,} more" if len(rows) > 1 else ""
            notes.append(f"In {quoted(raw.name)}, {raw.cite(rows[0])} {fault} and counts as missing{more}.")
    return Column(raw.name, "number", values)


def _word_column(raw: RawColumn, is_declared: bool = False) -> Column:
    keys: dict[Cell, str] = {}
    names: dict[str, str] = {}
    gap_word = ""
    for cell, _ in Counter(raw.cells).most_common():  # the commonest spelling names its category
        if (text := shown(cell)) and (is_declared or not is_missing(text)):
            keys[cell] = key = text if is_declared else unicodedata.normalize("NFKC", text).casefold().removesuffix(".")
            names.setdefault(key, text)
        elif text.isalpha():
            gap_word = gap_word or text
    categories = sorted(names.values())
    codes = {name: float(position) for position, name in enumerate(categories)}
    values = np.array([codes[names[keys[cell]]] if cell in keys else np.nan for cell in raw.cells])
    is_wanted = is_declared and 0 < len(categories) <= MAX_CATEGORIES
    if not is_wanted and (why := why_words_are_ignored(raw.heading, categories, values)):
        return _ignored(raw, why)
    return Column(raw.name, "category", values, tuple(categories), gap_word=gap_word)


def _ignored(raw: RawColumn, why: str) -> Column:
    """Keeps only which cells are missing."""
    is_gap = cache(lambda cell: is_missing(shown(cell)))
    return Column(raw.name, "ignored", np.array([np.nan if is_gap(c) else 0.0 for c in raw.cells]), (), why)
