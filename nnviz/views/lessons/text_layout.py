"""Breaks a slide's words, formulas and numbers into lines."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QFont, QFontMetricsF

from nnviz.spec.lesson_text import Paragraph, Span, check_formula
from nnviz.views.backprop.close_up.typeset import glyphs
from nnviz.views.theme import Theme

FORMULA_SIZE = 1.12  # its letters are smaller than Inter's, em for em
AXIS = 0.26  # ems above the baseline
_LEADING, _PARAGRAPH_GAP, _INDENT = 0.1, 0.38, 0.9


class Piece(NamedTuple):
    span: Span
    font: QFont
    width: float
    above: float  # the baseline
    below: float


class Placed(NamedTuple):
    piece: Piece
    left: float
    baseline: float


class TextLayout(NamedTuple):
    pieces: list[Placed]
    height: float
    is_too_wide: bool


def set_out(
    text: tuple[Paragraph, ...], theme: Theme, size: float, width: float, bold: bool, digits: Callable[[str], str]
) -> TextLayout:
    """`digits` gives the text that a live number needs room for."""
    em, placed, top, is_too_wide = theme.font(size).pixelSize(), [], 0.0, False
    space = _piece(Span("text", " "), theme, size).width
    for paragraph in text:
        indent = _INDENT * em * paragraph.is_item
        lines: list[list[tuple[Piece, float]]] = [
            ([(_piece(Span("text", "•"), theme, size), 0.0)] if paragraph.is_item else [])
        ]
        left = indent
        words = [
            [_measured(span._replace(bold=span.bold or bold), theme, size, digits) for span in word]
            for word in _words(paragraph)
        ]
        lengths = [sum(piece.width for piece in pieces) for pieces in words]
        is_too_wide |= indent + max(lengths, default=0) > width
        if len(words) > 3 and (ending := lengths[-2] + space + lengths[-1]) < width / 2:
            lengths[-2] = ending  # so that a short word is not left alone on the last line
        for pieces, length in zip(words, lengths, strict=True):
            if left + length > width and left > indent:
                lines.append([])
                left = indent
            for piece in pieces:
                lines[-1].append((piece, left))
                left += piece.width
            left += space
        for line in filter(None, lines):
            baseline = top + max(piece.above for piece, _ in line)
            placed += [Placed(piece, left, baseline) for piece, left in line]
            top = baseline + max(piece.below for piece, _ in line) + _LEADING * em
        top += _PARAGRAPH_GAP * em
    return TextLayout(placed, max(0.0, top - (_PARAGRAPH_GAP + _LEADING) * em), is_too_wide)


def _words(paragraph: Paragraph) -> list[list[Span]]:
    """What no line may break, such as a formula and the comma after it. An equals sign holds on to both sides."""
    words: list[list[Span]] = [[]]
    for span in paragraph.spans:
        for part in (
            re.split(r"([ \t]+)", span.text.replace(" = ", "\xa0=\xa0")) if span.kind == "text" else [span.text]
        ):
            if part.strip(" \t"):
                words[-1].append(span._replace(text=part))
            elif part:
                words.append([])
    return [word for word in words if word]


def _measured(span: Span, theme: Theme, size: float, digits: Callable[[str], str]) -> Piece:
    if span.kind == "number":
        return _piece(Span("text", digits(span.text), bold=True), theme, size)._replace(span=span)
    return _piece(span, theme, size)


@lru_cache(maxsize=4096)
def _piece(span: Span, theme: Theme, size: float) -> Piece:
    font = theme.font(size, span.bold)
    font.setItalic(span.italic)
    metrics, em = QFontMetricsF(font), round(font.pixelSize() * FORMULA_SIZE)
    above, below = metrics.ascent(), metrics.descent()
    if span.kind == "formula":
        try:
            check_formula(span.text)
            shape = glyphs(span.text)
        except Exception:  # the typesetter has no one error for bad TeX, which is then shown as it was typed
            span = span._replace(kind="text", text=f"${span.text}$")
        else:
            above, below = max(above, (shape.above + AXIS) * em), max(below, (shape.below - AXIS) * em)
            return Piece(span, font, shape.width * em, above, below)
    return Piece(span, font, metrics.horizontalAdvance(span.text), above, below)
