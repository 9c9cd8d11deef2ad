"""Sets equations out like words on a page, in the largest type that fits."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QFont, QFontMetricsF

from nnviz.views.backprop.close_up.typeset import glyphs
from nnviz.views.theme import Theme

_SIZES = (3.4, 3.0, 2.6, 2.3, 2.0, 1.8, 1.6, 1.45, 1.3, 1.2, 1.1, 1.0, 0.92, 0.85, 0.77, 0.7, 0.6)
_LEGIBLE, _LARGE, _LARGEST_BROKEN = 1.1, 1.45, 1.8
_MARGIN = 3.0


class Word(NamedTuple):
    sign: str
    tex: str
    length: int  # of its number
    closing: str = ""  # what follows it, at the end of its equation


Wording = list[tuple[str, list[Word]]]  # each equation's title and terms


class Slot(NamedTuple):
    equation: int
    term: int
    sign: QRectF  # both boxes cover the symbols and the numbers
    box: QRectF
    axis: float


class EquationLayout(NamedTuple):
    size: float
    titles: list[QRectF]
    slots: list[Slot]
    height: float


class _Placed(NamedTuple):
    equation: int
    term: int
    left: float
    sign_width: float
    width: float
    tex: str
    has_title: bool
    right: float  # of all that belongs to it


def symbol_size(theme: Theme, size: float) -> int:
    """The mathematical font looks smaller than that of the numbers."""
    return round(theme.font(size).pixelSize() * 1.14)


def title_font(theme: Theme, size: float) -> QFont:
    return theme.font(max(min(size, 0.88), 0.7 * size))


def sign_width(advance: Callable[[str], float], sign: str) -> float:
    """A bracket keeps close to its term."""
    return (
        advance(sign) + advance("0") * (0.6 if sign.endswith(("(", "|")) or sign.startswith((")", "|")) else 1.2)
        if sign
        else 0
    )


def set_out(theme: Theme, wording: Wording, room: QSize) -> EquationLayout:
    """An equation is broken over lines only where the type would otherwise be small."""
    broken = None
    for size in _SIZES:
        if broken and size < _LARGE:
            return broken
        rows = _rows(theme, wording, size, room.width())
        setting = _stacked(theme, rows, size, room)
        if setting.height <= room.height():
            if all(row[0].term == 0 for row in rows):
                break
            broken = broken or (setting if size <= _LARGEST_BROKEN else None)
    return setting


def pages(theme: Theme, wording: Wording, room: QSize, is_revealing: bool = False) -> list[slice]:
    """Splits the equations into as few pages as keep them legible, or large if the pages turn by themselves."""
    starts, size = [0], _LARGEST_BROKEN if is_revealing else _LEGIBLE
    for end in range(2, len(wording) + 1):
        rows = _rows(theme, wording[starts[-1] : end], size, room.width())
        if _stacked(theme, rows, size, room).height > room.height():
            starts.append(end - 1)
    return [slice(*span) for span in pairwise([*starts, len(wording)])]


def _rows(theme: Theme, wording: Wording, size: float, room: float) -> list[list[_Placed]]:
    advance, em = QFontMetricsF(theme.font(size)).horizontalAdvance, symbol_size(theme, size)
    digit, end = advance("0"), room - _MARGIN
    rows: list[list[_Placed]] = []
    left = end
    for equation, (title, words) in enumerate(wording):
        signs = [sign_width(advance, word.sign) for word in words]
        widths = [max(glyphs(word.tex).width * em, (word.length + 0.5) * digit) for word in words]
        title_width = QFontMetricsF(title_font(theme, size)).horizontalAdvance(title)
        closing = sign_width(advance, words[-1].closing)
        if left + max(sum(signs) + sum(widths) + closing, title_width) > end:
            rows.append([])
            left = _MARGIN
        title_end = left + title_width
        for term, (word, sign, width) in enumerate(zip(words, signs, widths, strict=True)):
            # A line breaks between two products, unless one is too long for it.
            stop = next((i for i in range(term + 1, len(words)) if words[i].sign != "×"), len(words))
            ahead = sum(signs[term:stop]) + sum(widths[term:stop]) if word.sign in ("+", "−") else sign + width
            if term and left + ahead + (closing if stop == len(words) else 0) > end:
                rows.append([])
                left, title_end = 3 * digit, 0
            rows[-1].append(
                _Placed(
                    equation,
                    term,
                    left,
                    sign,
                    width,
                    word.tex,
                    bool(title) and not term,
                    max(title_end, left + sign + width + closing),
                )
            )
            left += sign + width
        left = max(left + closing, title_end) + 3.5 * digit if rows[-1][0].term == 0 else end
    return rows


def _stacked(theme: Theme, rows: list[list[_Placed]], size: float, room: QSize) -> EquationLayout:
    em, numbers = symbol_size(theme, size), QFontMetricsF(theme.font(size)).height() + theme.px(2 + 1.5 * size)
    heights = [
        (
            (QFontMetricsF(title_font(theme, size)).height() + theme.px(2)) * any(item.has_title for item in row),
            em * max(0.55, *(glyphs(item.tex).above for item in row)),
            em * max(0.55, *(glyphs(item.tex).below for item in row)) + numbers,
        )
        for row in rows
    ]
    height = sum(sum(parts) + theme.px(5) for parts in heights)
    spare = max(0, room.height() - height) / (len(rows) + 1)
    titles, slots, top = [], [], spare
    indent = max(0, room.width() - max((row[-1].right for row in rows), default=0)) / 2
    for row, (title, above, below) in zip(rows, heights, strict=True):
        for equation, term, start, before, width, *_ in row:
            left = start + indent
            if term == 0:
                titles.append(QRectF(left, top, room.width() - left, title))
            sign = QRectF(left, top + title, before, above + below)
            box = QRectF(sign.right(), sign.top(), width, sign.height())
            slots.append(Slot(equation, term, sign, box, top + title + above + 1))
        top += title + above + below + theme.px(5) + spare
    return EquationLayout(size, titles, slots, height)
