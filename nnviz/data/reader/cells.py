"""Classifies the text of a cell: empty, missing or a date. Numbers are parsed elsewhere."""

import re
import unicodedata

Cell = str | float  # only a workbook stores floats

_MISSING = {"", "?", ".", "na", "n/a", "n.a.", "nan", "null", "<na>", "\\n"}
# These mean "missing" in a numeric column, but can be categories in a text column.
_NO_NUMBER = {"-", "--", "–", "—", "..", "...", "none", "nil", "missing", "unknown", "n.d.", "nd", "k.a."}
_SHEET_ERROR = re.compile(r"#(n/a|nv|div/0!|(value|ref|num|null|wert|zahl)!|name\?)")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m|z|utc|[+-]\d\d:?\d\d)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})|(19|20)\d\d-(0\d|1[0-2])"
    rf"|\d\d?[-. ]+{_MONTH}([-, ]+\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}(,? \d{{4}})?"
)
_DATE = re.compile(rf"({_DAY})([t, ]+{_TIME})?|{_TIME}", re.IGNORECASE)


def shown(cell: Cell) -> str:
    """The cell as a person sees it: on one line, with single plain spaces and composed accents."""
    if not isinstance(cell, str):
        return f"{cell:.15g}"
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def is_filled(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def is_missing(text: str) -> bool:
    folded = text.casefold()
    is_sodium = text == "Na"
    return (folded in _MISSING and not is_sodium) or bool(_SHEET_ERROR.fullmatch(folded))


def is_missing_number(text: str) -> bool:
    return is_missing(text.casefold()) or text.casefold() in _NO_NUMBER


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))
