"""The optimiser lab's surfaces. Each is defined by a formula, so they all share one code path."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

SurfaceName = Literal["parabola", "hills", "bowl", "tilted_bowl", "saddle", "rosenbrock", "formula"]


class Surface(NamedTuple):
    formula: Callable[[float, float, float], str]  # from the two curvatures and the tilt
    start: tuple[float, float] = (-4.0, 2.5)
    extent: tuple[float, float, float, float] = (-5.0, 5.0, -4.0, 4.0)


def _tilted_bowl(along: float, across: float, tilt: float) -> str:
    cos, sin = math.cos(math.radians(tilt)), math.sin(math.radians(tilt))
    xx, yy = along * cos**2 + across * sin**2, along * sin**2 + across * cos**2
    return f"({xx!r} x^2 + {2 * (along - across) * cos * sin!r} xy + {yy!r} y^2) / 2".replace("+ -", "- ")


SURFACES: dict[str, Surface] = {
    "parabola": Surface(lambda a, b, tilt: f"{a!r} x^2 / 2"),
    "hills": Surface(lambda a, b, tilt: "0.12 (x + 1)^2 - cos(1.6 (x + 1)) + 1", start=(4.6, 0.0)),
    "bowl": Surface(lambda a, b, tilt: f"({a!r} x^2 + {b!r} y^2) / 2"),
    "tilted_bowl": Surface(_tilted_bowl, start=(-4.0, 0.5)),
    "saddle": Surface(lambda a, b, tilt: f"({a!r} x^2 - {b!r} y^2) / 2", start=(-4.0, 1e-6)),
    "rosenbrock": Surface(lambda a, b, tilt: "(1 - x)^2 + 100 (y - x^2)^2", (-1.2, 1.0), (-2.0, 2.0, -1.0, 3.0)),
    "formula": Surface(lambda a, b, tilt: ""),
}
