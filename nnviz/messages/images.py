"""Digit images, and first-layer weights shown as images."""

from dataclasses import dataclass

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import DataSummary, Description
from nnviz.messages.requests import Request
from nnviz.spec.view_options import Handwriting, Part

DIGIT_SIDE = 28


def has_digits(data: DataSummary) -> bool:
    return len(data.inputs) == DIGIT_SIDE**2 and not data.offered


@dataclass(frozen=True, eq=False)
class Digit:
    """One image on its way through the network."""

    step: int
    description: Description
    pixels: Array  # [row, column] from 0 to 255, with row 0 at the top
    origin: tuple[Part, int] | None  # None for handwriting
    label: int | None
    activations: tuple[Floats, ...]  # of each layer, the outputs last
    weights: tuple[Floats, ...]  # [unit, input] of each layer after the first


@dataclass(frozen=True)
class DigitRequest(Request[Digit]):
    digit: tuple[Part, int]
    handwriting: Handwriting = ()


@dataclass(frozen=True, eq=False)
class WeightImages:
    step: int
    units: range  # of the first layer
    values: Floats  # [unit, row, column]


@dataclass(frozen=True)
class WeightImagesRequest(Request[WeightImages]):
    first: int
    most: int
    learned: bool
