"""Toy data. These lie within about ±5, where sin(x) has room for a full wave."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from nnviz.data.mixtures import density_of
from nnviz.data.streams import Stream, stream
from nnviz.messages.arrays import Array, Floats
from nnviz.spec.data import DataSpec
from nnviz.spec.names import GENERATORS

REACH = 5.0


@dataclass(frozen=True)
class Draw:
    """The random numbers and labels that a generator turns into points."""

    u: Floats  # two uniform numbers in [0, 1) for each sample
    v: Floats
    labels: Array  # cycling through the classes, so that they are balanced
    classes: int


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _square(draw: Draw) -> Floats:
    return np.column_stack([(2 * draw.u - 1) * REACH, (2 * draw.v - 1) * REACH])


def circles(draw: Draw) -> tuple[Floats, Array]:
    band = REACH / (draw.classes - 0.4)
    radius = band * (draw.labels + 0.6 * np.where(draw.labels == 0, np.sqrt(draw.u), 0.3 + 0.7 * draw.u))
    return _polar(radius, 2 * np.pi * draw.v), draw.labels


def xor(draw: Draw) -> tuple[Floats, Array]:
    x = _square(draw)
    return 0.94 * x + 0.3 * np.sign(x), (x[:, 0] * x[:, 1] < 0).astype(int)


def spiral(draw: Draw) -> tuple[Floats, Array]:
    along = draw.u**0.7
    turns = 3.0 / draw.classes  # keeps the gap between arms the same for any number of them
    angle = 2 * np.pi * (turns * along + draw.labels / draw.classes)
    return _polar(REACH * (0.06 + 0.94 * along), angle), draw.labels


def moons(draw: Draw) -> tuple[Floats, Array]:
    side = 1 - 2 * draw.labels[:, None]
    return side * (_polar(3.0, np.pi * draw.u) - [1.5, 0.75]), draw.labels


def checkerboard(draw: Draw) -> tuple[Floats, Array]:
    squares = max(4, int(np.ceil(np.sqrt(draw.classes))))
    column, row = (draw.u * squares).astype(int), (draw.v * squares).astype(int)
    shift = 1 if draw.classes < 2 * squares else squares  # with many classes, each square gets its own
    return _square(draw), (column + shift * row) % draw.classes


def plane(draw: Draw) -> tuple[Floats, Array]:
    x = _square(draw)
    return x, x @ [0.12, 0.08]


def bumps(draw: Draw) -> tuple[Floats, Array]:
    x = _square(draw)
    peaks = [((-2.5, 2.5), 1.0), ((2.5, 2.2), -1.0), ((-2.2, -2.5), -0.8), ((2.4, -2.4), 0.9)]
    return x, np.sum([height * np.exp(-((x - at) ** 2).sum(axis=1) / 4) for at, height in peaks], axis=0)


def _curve(function: Callable[[Floats], Floats]) -> Callable[[Draw], tuple[Floats, Array]]:
    def generator(draw: Draw) -> tuple[Floats, Array]:
        x = _square(draw)[:, :1]
        return x, function(x[:, 0])

    return generator


SHAPES: dict[str, Callable[[Draw], tuple[Floats, Array]]] = {
    "circles": circles,
    "xor": xor,
    "spiral": spiral,
    "moons": moons,
    "checkerboard": checkerboard,
    "plane": plane,
    "bumps": bumps,
    "wave": _curve(np.sin),
    "cubic": _curve(lambda x: x * (x * x - 16) / 35),
    "steps": _curve(lambda x: np.floor(x / 2.5) * 0.6 + 0.3),
}


def generate(data: DataSpec, seed: int) -> tuple[Floats, Array]:
    """Inputs and targets. Noise scatters a class's points, or a regression's targets."""
    filled = data.filled()
    samples, classes = cast(int, filled.samples), cast(int, filled.classes)
    if density := density_of(data.but(drawn=None, drawing=None), seed):
        return density.draw(samples, seed)
    # Drawn a row at a time, so that more samples add points and leave the old ones where they were.
    u, v = stream(seed, Stream.POINTS).random((samples, 2)).T
    noise = cast(float, filled.noise) * stream(seed, Stream.NOISE).standard_normal((samples, 2))
    labels = np.arange(samples) % classes
    x, y = SHAPES[data.source](Draw(u, v, labels, classes))
    return (x + noise, y) if GENERATORS[data.source].task == "classification" else (x, y + noise[:, 0])
