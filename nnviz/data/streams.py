"""Each use of randomness has its own stream, so that changing one setting does not disturb the other draws."""

from enum import IntEnum

import numpy as np


class Stream(IntEnum):
    """The numbers are part of the file format: a saved seed must always give the same run."""

    POINTS = 1
    NOISE = 2
    CENTRES = 3
    SUBSET = 4
    SPLIT = 5
    WEIGHTS = 6
    BATCHES = 7
    EACH_STEP = 8  # dropout, or a sampler's noise
    SHOWN_ROWS = 9
    SPRAY = 10


def stream(seed: int, purpose: Stream, *place: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(purpose, *place)))
