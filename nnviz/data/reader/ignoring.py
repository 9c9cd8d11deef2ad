"""Recognises columns that are useless for learning: ids, dates and free text."""

import re

import numpy as np

from nnviz.data.reader.cells import is_date
from nnviz.data.reader.numbers import spread
from nnviz.messages.arrays import Floats

MAX_CATEGORIES = 100

_ID = re.compile(r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*)|.*[a-z](Id|ID)")
_ROW_NUMBER = re.compile(
    r"|#|№|unnamed: 0|index|idx|rownames|row|obs|(?-i:[Nn]o)|no\.|nr\.?"
    r"|(row|sample|serial|case|record|s|sl|sr|lfd)[\W_]*(number|num|no|nr)\.?",
    re.IGNORECASE,
)
_DATE = re.compile(r"(.*[\W_])?(date|datum|datetime|timestamp)", re.IGNORECASE)
_DATE_OF = re.compile(r"(date|datum)[\W_]", re.IGNORECASE)
_NAME = re.compile(r"((first|last|full)[\W_]?)?name", re.IGNORECASE)
REMARKS = re.compile(r"comments?|notes|remarks?", re.IGNORECASE)


def why_numbers_are_ignored(heading: str | None, present: Floats) -> str:
    """The heading must also suggest an id or a date, because values such as 1, 2, 3 may be real data."""
    if heading is None:
        return ""
    if _DATE.fullmatch(heading) and present.min() > 20_000:  # day counts, 20240131 or Unix time
        return "it holds dates or times"
    if _DATE_OF.match(heading) and 20_000 < present.min() <= present.max() < 60_000:  # a spreadsheet's day counts
        return "it holds dates or times"
    is_id, is_row_number = _ID.fullmatch(heading), _ROW_NUMBER.fullmatch(heading)
    if not (is_id or is_row_number) or len(present) < 2 or (present != present.round()).any():
        return ""
    steps = np.diff(present)
    if (steps == 1).mean() >= 0.8 or (is_row_number and (steps > 0).all()):
        return "it numbers the rows"
    all_but_distinct = len(np.unique(present)) >= 0.9 * len(present)
    is_shuffled_index = heading.casefold() in ("", "unnamed: 0") and len(present) >= 10
    return "it is an id" if all_but_distinct and (is_id or is_shuffled_index) else ""


def why_words_are_ignored(heading: str | None, categories: list[str], codes: Floats) -> str:
    distinct, present = len(categories), int((~np.isnan(codes)).sum())
    if not present:
        return "it is empty"
    sample = spread(categories, 100)
    if 2 * sum(map(is_date, sample)) > len(sample):
        return "it holds dates or times"
    are_sentences = sum(text.count(" ") for text in sample) >= 3 * len(sample)
    if REMARKS.fullmatch(heading or "") or (are_sentences and (2 * present < len(codes) or distinct == present)):
        return "it is free text"
    is_label = heading is not None and any(rule.fullmatch(heading) for rule in (_ID, _ROW_NUMBER, _NAME))
    if distinct == present and (is_label or present >= 10):
        return "every row has its own text, as with ids and names"
    if distinct > MAX_CATEGORIES or distinct > max(20, present / 2):
        return f"it has {distinct:,} different texts, too many for categories"
    return ""
