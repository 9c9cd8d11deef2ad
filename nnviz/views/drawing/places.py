"""From the pointer to places on the boundary's plane, in few enough digits to keep a file short."""

import math

import numpy as np
from PySide6.QtCore import QPointF

from nnviz.views.boundary.view import BoundaryView
from nnviz.views.plotting.plot import Mapping

_GRIP = 7
_CROWD = 12  # with more points than this under the pointer, none is meant, and a drag pans


def place_at(mapping: Mapping, pixel: QPointF) -> tuple[float, float]:
    """To better than a pixel."""
    return _rounded(mapping, *mapping.place(pixel), digits=3)


def point_near(view: BoundaryView, pixel: QPointF) -> tuple[float, float] | None:
    points, mapping = view.plot.points, view.plot.mapping()
    if points is None:
        return None
    x, y = points.train_x, points.train_y
    if view.scene.boundary.test_points:
        x, y = np.vstack([x, points.test_x]), np.concatenate([y, points.test_y])
    up = view.plot.heights(x, y)
    distances = np.hypot(mapping.across(x[:, 0]) - pixel.x(), mapping.down(up) - pixel.y())
    if not 0 < (distances <= view.theme.px(_GRIP)).sum() <= _CROWD:
        return None
    return _rounded(mapping, x[distances.argmin(), 0], up[distances.argmin()], digits=6)


def _rounded(mapping: Mapping, x: float, y: float, digits: int) -> tuple[float, float]:
    across, up = (digits - math.floor(math.log10(scale.high - scale.low)) for scale in (mapping.x, mapping.y))
    return round(float(x), across), round(float(y), up)
