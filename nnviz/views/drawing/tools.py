"""The buttons that choose what the pointer does on the plane, and what it draws."""

import numpy as np
from PySide6.QtCore import QPointF, QSize, QSizeF
from PySide6.QtGui import QIcon

from nnviz.messages.description import DataSummary
from nnviz.spec.names import MAX_CLASSES
from nnviz.views.boundary.picture import shades
from nnviz.views.notation import brief
from nnviz.views.plotting.markers import Marker, class_markers, draw_marker, value_marker
from nnviz.views.plotting.strokes import blank, smooth_painter
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import Choice, Segments

_LEVELS = 5
_TOOLS = {
    "move": ("cursor-move", "Move: drag a point, or drag the plane"),
    "add": ("plus", "Add: click to add a point"),
    "spray": ("spray", "Spray: drag to add many points"),
    "erase": ("eraser", "Erase: drag over points"),
}


class Tools(Segments):
    def __init__(self, theme: Theme) -> None:
        super().__init__((tool, "", tip) for tool, (_, tip) in _TOOLS.items())
        self._theme, self._tool = theme, ""
        self.setStyleSheet(f"QPushButton {{ padding: {theme.px(2)}px {theme.px(3)}px; }}")

    def show_value(self, value: str) -> None:
        super().show_value(value)
        if value != self._tool:
            self._tool, theme = value, self._theme
            for tool, button in self.buttons.items():
                button.setIcon(theme.icon(_TOOLS[tool][0], theme.surface if tool == value else theme.ink))
                button.setIconSize(QSize(theme.px(16), theme.px(16)))


class Brush(Choice):
    """A class, which may be a new one; or, on a surface, a value of the target."""

    def __init__(self, theme: Theme) -> None:
        super().__init__("Brush", "The class, or the value, of new points", characters=4)
        self._theme = theme
        self.values: list[float] = []
        self._offered: object = None

    def show_brushes(self, data: DataSummary, brush: int) -> None:
        theme = self._theme
        if data.classes:
            names = [*data.classes, "New"][:MAX_CLASSES]
            self.values, markers = list(range(len(names))), class_markers(theme, theme.classes)
        else:
            self.values = [float(f"{value:.3g}") for value in np.linspace(*data.target_range, _LEVELS)]
            names, markers = [*map(brief, self.values)], [value_marker(theme, c) for c in shades(theme, 1, _LEVELS)]
        self.show_choices(dict(enumerate(names)), min(brush, len(names) - 1))
        if names != self._offered:
            self._offered = names
            for place in range(len(names)):
                self.setItemIcon(place, self._icon(markers[place]))

    @property
    def value(self) -> float:
        return self.values[self.currentIndex()]

    def _icon(self, marker: Marker) -> QIcon:
        side = self._theme.px(16)
        pixmap = blank(self._theme, QSizeF(side, side), self.devicePixelRatioF())
        with smooth_painter(pixmap) as painter:
            draw_marker(painter, QPointF(side / 2, side / 2), 0.75 * side, marker)
        return QIcon(pixmap)
