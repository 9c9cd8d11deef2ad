"""Stable names for a network's parts. Layer 0 is the first layer of weights; the last is the output."""

from typing import NamedTuple


class Address(NamedTuple):
    """One parameter: a weight, or the unit's bias where `input` is None."""

    layer: int
    unit: int
    input: int | None = None


class Neuron(NamedTuple):
    """One unit. The input features are layer -1."""

    layer: int
    unit: int
