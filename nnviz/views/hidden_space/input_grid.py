"""The grid that the hidden space bends, on the boundary's plane."""

import numpy as np
from PySide6.QtGui import QColor, QPainter

from nnviz.messages.arrays import Floats
from nnviz.messages.hidden_space import input_grid
from nnviz.spec.scene import Scene
from nnviz.views.boundary.overlay import BoundaryOverlay
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.plotting.plot import Mapping
from nnviz.views.plotting.strokes import draw_segments
from nnviz.views.theme import Theme


def grid_colour(theme: Theme) -> QColor:
    return theme.tint(theme.muted, 0.75)


def draw_grid(painter: QPainter, theme: Theme, mapping: Mapping, grid: Floats) -> None:
    """`grid` is [line, point, (x, y)]. A pen of one pixel takes a fifth of the time of any wider one."""
    pixels = mapping.pixels(grid)
    segments = np.concatenate([pixels[:, :-1], pixels[:, 1:]], axis=-1).reshape(-1, 4)
    draw_segments(painter, theme.pen(grid_colour(theme), (2 if len(grid) == 1 else 1) / theme.scale), segments)


class InputGrid(BoundaryOverlay):
    """The grid that the hidden space bends, as it starts out."""

    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        self._is_shown = False

    def show_scene(self, scene: Scene) -> None:
        if (is_shown := scene.real_data.grid and self.is_beside("hidden")) != self._is_shown:
            self._is_shown = is_shown
            self.redraw()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        if self._is_shown and (points := self.plot.points) and len(points.axes) == 2:
            draw_grid(painter, self.theme, mapping, input_grid(points.data.extent(points.axes), 2)[:, [0, -1]])
