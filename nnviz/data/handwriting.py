"""Turns mouse strokes into an MNIST-style image: scaled to 20 pixels, and centred by mass in 28 × 28."""

from functools import lru_cache

import numpy as np

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.images import DIGIT_SIDE
from nnviz.spec.view_options import Handwriting

_BOX = 20
_PEN = 2.5  # pen width in pixels, for a digit of any size: about as thick as MNIST's strokes
_CENTRE = 14  # where MNIST has its centres of mass, counting pixels from 0
_MOST_SEGMENTS = 150


@lru_cache(maxsize=4)
def digit_image(handwriting: Handwriting) -> Array:
    """[row, column] from 0 to 255, with row 0 at the top."""
    lines = [np.array(line).clip(-1e6, 1e6) for line in handwriting if line]
    if not lines:
        return np.zeros((DIGIT_SIDE, DIGIT_SIDE), np.uint8)
    stride = sum(map(len, lines)) // _MOST_SEGMENTS + 1
    paths = [np.vstack([line[::stride], line[-1:]]) for line in lines]
    segments = np.concatenate([np.stack([path[:-1], path[1:]], axis=1) for path in paths])
    low, high = segments.min(axis=(0, 1)), segments.max(axis=(0, 1))
    segments = (segments - (low + high) / 2) * (_BOX - _PEN) / max((high - low).max(), 1e-9) + _CENTRE
    ink = _ink(segments)
    mass = np.array([ink.sum(axis=0), ink.sum(axis=1)]) @ np.arange(DIGIT_SIDE) / ink.sum()
    return np.asarray(np.rint(255 * _ink(segments + _CENTRE - mass)), np.uint8)


def _ink(segments: Floats) -> Floats:
    """How much of each pixel the pen covers, from its distance to the nearest segment."""
    starts, ends = (segments[:, end] @ np.array([1, 1j]) for end in (0, 1))
    pixels = np.arange(DIGIT_SIDE) + 1j * np.arange(DIGIT_SIDE)[:, None]
    runs, offsets = ends - starts, pixels[..., None] - starts
    along = ((offsets * runs.conj()).real / np.maximum(np.abs(runs) ** 2, 1e-12)).clip(0, 1)
    distance = np.abs(offsets - along * runs).min(axis=-1)
    return np.asarray((_PEN / 2 + 0.5 - distance).clip(0, 1))
