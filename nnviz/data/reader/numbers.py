"""Numbers as people write them: with either decimal mark, grouped digits, signs and units."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np

from nnviz.data.reader.cells import Cell, is_missing_number, shown
from nnviz.data.reader.options import Mark
from nnviz.messages.arrays import Floats

_BLOCK = 500  # cells per block: they are scattered in memory, and this many stay cached between two passes
_SWAP_MARKS = str.maketrans(".,", ",.")
_PLAIN_SIGNS = str.maketrans("−–\u2010’", "---'")
_CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF"
_GROUPED = r"[1-9]\d{0,2}(?P<group>[, '])(?:\d\d,)*\d{3}(?:(?P=group)\d{3})*"  # also India's 12,34,567
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<currency>{_CURRENCY})? ?(?P<inner_sign>[-+]?)"
    rf"(?P<digits>(?:(?:{_GROUPED}|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)(?P<late_sign>-?)"
    r" ?(?P<unit>(?:[%‰°$€£¥₹₩₽₺₪]|[^\W\d_])(?:[^\W\d_]|[/.]){0,9}(?:(?<=[ms])[23])?)?"
)


class Quantity(NamedTuple):
    value: float
    unit: str = ""


def quantity(cell: Cell, mark: Mark) -> Quantity | None:
    if not isinstance(cell, str):
        return Quantity(cell)
    text = unicodedata.normalize("NFKC", shown(cell)).translate(_PLAIN_SIGNS)
    if text.startswith("'"):
        text = text.strip("'")
    if text.startswith("(") and text.endswith(")"):  # accounting notation for a negative number
        text = f"-{text[1:-1]}"
    match = _NUMBER.fullmatch(text.translate(_SWAP_MARKS) if mark == "," else text)
    if match is None or len(sign := match["sign"] + match["inner_sign"] + match["late_sign"]) > 1:
        return None
    digits = match["digits"].replace(",", "").replace(" ", "").replace("'", "")
    return Quantity(float(sign + digits), (match["currency"] or "") + (match["unit"] or ""))


def any_quantity(cell: Cell) -> Quantity | None:
    """For use before the decimal mark is known."""
    return quantity(cell, ".") or quantity(cell, ",")


def spread[Item](items: Sequence[Item], count: int) -> Sequence[Item]:
    """At most `count` of the items, evenly spaced."""
    return items[:: len(items) // count + 1]


def shared_unit(cells: Sequence[Cell], mark: Mark) -> str:
    """The column's unit, if any. Letters count only if most cells have them; on a few cells they are typos."""
    present = [cell for cell in spread(cells, 50) if not is_missing_number(shown(cell))]
    found = [each for cell in present if (each := quantity(cell, mark)) and each.unit]
    for unit, count in Counter(each.unit for each in found).most_common(1):
        # A word that always follows the same number is a label, not a unit, as in "1. Male".
        is_a_code = unit.isalpha() and count > 1 and len({each for each in found if each.unit == unit}) == 1
        if (count >= 0.8 * len(present) and not is_a_code) or re.fullmatch(_CURRENCY, unit):
            return unit
    return ""


def numbers(cells: Sequence[Cell], mark: Mark, unit: str) -> Floats:
    """NaN where a cell is not a number in that unit."""
    blocks = (cells[start : start + _BLOCK] for start in range(0, len(cells), _BLOCK))
    return np.concatenate([_block(block, mark, unit) for block in blocks])


def _block(cells: Sequence[Cell], mark: Mark, unit: str) -> Floats:
    """Tries plain float() on the whole block first, and parses cell by cell only if that fails."""
    with suppress(TypeError, ValueError):
        if mark == "." and "_" not in "".join(cells):  # type: ignore[arg-type]
            return np.fromiter(map(float, cells), float, len(cells))
    return np.array(_dressed(cells, mark, unit))


def _dressed(cells: Sequence[Cell], mark: Mark, unit: str) -> list[float]:
    @cache
    def closely(cell: Cell) -> float:
        found = quantity(cell, mark)
        return found.value if found and found.unit in ("", unit) else math.nan

    # float() is many times faster than quantity(), so the commonest forms are rewritten for it.
    group = "," if mark == "." else "."
    is_grouped = re.compile(rf"-?[1-9]\d?\d?(?:[{group}]\d{{3}})+(?:[{mark}]\d*)?").fullmatch
    values = []
    for cell in cells:
        plain = cell
        if isinstance(cell, str):
            if group in cell or "_" in cell:
                plain = cell.replace(group, "").replace(",", ".") if is_grouped(cell) else ""
            elif mark == ",":
                plain = cell.replace(",", ".")
        try:
            values.append(float(plain))
        except ValueError:
            values.append(closely(cell))
    return values
