"""TeX into pictures. Typesetting is slow, so it is done one symbol between two events, and kept."""

import warnings
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QByteArray, QObject, QRectF, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.strokes import blank, smooth_painter
from nnviz.views.theme import Theme

if TYPE_CHECKING:
    from ziamath.zmath import Latex

_EM = 100
_AXIS = 0.26  # how far above the baseline a fraction's bar and a plus sign are, in ems
_MOST_KEPT = 2000


class Glyphs(NamedTuple):
    """Lengths are in ems."""

    svg: bytes
    width: float
    above: float  # the axis
    below: float


_typeset: dict[str, Glyphs] = {}


@cache
def _latex() -> type[Latex]:
    """Loaded only once a formula is wanted: ziamath reads its font as it loads, by a deprecated call."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        from ziamath.config import config
        from ziamath.zmath import Latex

    config.svg2 = False  # Qt 6.12 cannot draw SVG 2's symbols
    return Latex


def glyphs(tex: str) -> Glyphs:
    if tex not in _typeset:
        drawing = _latex()(tex, size=_EM)
        _, top, width, height = (float(part) / _EM for part in drawing.svgxml().attrib["viewBox"].split())
        if len(_typeset) >= _MOST_KEPT:
            del _typeset[next(iter(_typeset))]
        _typeset[tex] = Glyphs(drawing.svg().encode(), width, -top - _AXIS, top + height + _AXIS)
    return _typeset[tex]


def draw_symbol(painter: QPainter, theme: Theme, tex: str, middle: float, axis: float, em: int, colour: QColor) -> None:
    shape = glyphs(tex)
    picture = _picture(theme, tex, em, colour.name(), painter.device().devicePixelRatioF())
    draw_layer(painter, picture, round(middle - shape.width * em / 2), round(axis - shape.above * em))


@lru_cache(maxsize=512)
def _picture(theme: Theme, tex: str, em: int, colour: str, ratio: float) -> QPixmap:
    shape = glyphs(tex)
    box = QRectF(0, 0, shape.width * em, (shape.above + shape.below) * em)
    picture = blank(theme, box.adjusted(0, 0, 1, 1).size(), ratio)
    with smooth_painter(picture) as painter:
        QSvgRenderer(QByteArray(shape.svg.replace(b'"black"', f'"{colour}"'.encode()))).render(painter, box)
    return picture


class Typesetter(QObject):
    finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: list[str] = []
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._set_one)

    def has(self, symbols: list[str]) -> bool:
        """If not, it sets to work on them."""
        self._waiting = [tex for tex in dict.fromkeys(symbols) if tex not in _typeset]
        (self._timer.start if self._waiting else self._timer.stop)()
        return not self._waiting

    def _set_one(self) -> None:
        glyphs(self._waiting.pop(0))
        if self._waiting:
            self._timer.start()
        else:
            self.finished.emit()
