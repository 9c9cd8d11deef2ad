"""Every colour, font, pen width and spacing. Each colour has one meaning, in every view."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Self

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPen

from nnviz.assets import asset

FONT = "Inter"
_TEXT_PX = 13
# After the sign pair come Okabe and Ito's colours, then Paul Tol's. Marker shapes tell the rest apart.
_MORE_CLASSES = (
    "#009e73", "#d6456b", "#c9b400", "#56c4e9", "#8c613c", "#7f8896", "#99b433", "#e9a0c0", "#b8420a",
    "#4b4fc4", "#44aa99", "#aa4499", "#ddb877", "#77aadd", "#2f7d32", "#ee8866", "#9b8fd6", "#a83246",
)  # fmt: skip


@dataclass(frozen=True)
class Theme:
    name: str
    window: str
    surface: str
    well: str  # the inside of a control
    border: str
    grid: str
    ink: str
    muted: str
    faint: str
    negative: str  # also class 0, whose logit is negative
    positive: str  # also class 1
    forward: str  # values on their way to the output
    gradient: str
    test: str  # training curves are in ink
    penalty: str
    warning: str
    layers: tuple[str, ...]  # a ramp, from the first layer to the last
    runs: tuple[str, ...]  # rivals from the front, ghosts from the back; the current run is in ink
    terrain: tuple[str, ...]  # a ramp, from low loss to high
    scale: float = 1.0
    is_figure: bool = False  # views then keep their strokes, which an SVG or a PDF needs, and not only their pixels

    def scaled(self, scale: float) -> Self:
        return replace(self, scale=scale)

    def for_figure(self) -> Self:
        return replace(self, is_figure=True)

    @property
    def classes(self) -> tuple[str, ...]:
        return (self.negative, self.positive, *_MORE_CLASSES)

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def font(self, size: float = 1.0, bold: bool = False) -> QFont:
        font = QFont(_family())
        font.setPixelSize(self.px(_TEXT_PX * size))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        font.setFeature(QFont.Tag("tnum"), 1)  # digits of one width, so that changing numbers stand still
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)  # fringes show on a projector
        return font

    def pen(self, colour: QColor | str, width: float = 1.0) -> QPen:
        """Square caps close the gaps between a curve's segments; round ones cost twenty times as much."""
        return QPen(QColor(colour), width * self.scale, Qt.PenStyle.SolidLine, Qt.PenCapStyle.SquareCap)

    def icon(self, name: str, colour: str | None = None) -> QIcon:
        icon: QIcon = qtawesome.icon(f"mdi6.{name}", color=colour or self.ink, color_disabled=self.faint)
        return icon

    def tint(self, colour: QColor | str, strength: float) -> QColor:
        """The colour as it would look through the surface, but opaque, which paints faster."""
        return mix(self.surface, colour, strength)

    def layer_colour(self, layer: int, layers: int) -> QColor:
        return self.ramp(self.layers, layer / max(1, layers - 1))

    @staticmethod
    def ramp(colours: tuple[str, ...], share: float) -> QColor:
        place = share * (len(colours) - 1)
        below = min(int(place), len(colours) - 2)
        return mix(colours[below], colours[below + 1], place - below)


def mix(start: QColor | str, end: QColor | str, share: float) -> QColor:
    a, b = (_channels(colour if isinstance(colour, str) else colour.rgb()) for colour in (start, end))
    return QColor(*[round(low + (high - low) * share) for low, high in zip(a, b, strict=True)])


@lru_cache(maxsize=256)
def _channels(colour: str | int) -> tuple[int, int, int]:
    found = QColor(colour)
    return found.red(), found.green(), found.blue()


@cache
def _family() -> str:
    for file in asset("fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))
    return FONT


LIGHT = Theme(
    name="light", window="#eef1f5", surface="#ffffff", well="#e6eaf0", border="#d5dbe4", grid="#ebeef3",
    ink="#1b2433", muted="#566175", faint="#a9b2c1", negative="#ee7f1b", positive="#1673c9",
    forward="#0b9488", gradient="#a620d6",
    test="#e0457b", penalty="#8f8418", warning="#c4372b", layers=("#33457e", "#1f8f95", "#55b45f", "#c2b219"),
    runs=("#1a9850", "#e3651d", "#0f9bd1", "#c79a00", "#5b4fdc"), terrain=("#fffdf3", "#dcecdf", "#b3d0da", "#93a8cd"),
)  # fmt: skip
DARK = Theme(
    name="dark", window="#0d1118", surface="#171c26", well="#262e3c", border="#303949", grid="#232a37",
    ink="#e9edf4", muted="#a0abbd", faint="#566173", negative="#f79a3e", positive="#45a4f5",
    forward="#3dd9c4", gradient="#e07bff",
    test="#ff6f9c", penalty="#cdbf4e", warning="#ff7b6e", layers=("#8393e8", "#35c0c4", "#74d37c", "#e8dc55"),
    runs=("#4fd487", "#ff8f4d", "#45c6f5", "#f0c83c", "#9a92ff"), terrain=("#11151f", "#1b3242", "#27525e", "#477571"),
)  # fmt: skip
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}
