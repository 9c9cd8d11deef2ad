"""Stable names for a network's parts. Layer 0 is the first layer of weights; the last is the output."""

from typing import Annotated, NamedTuple

from pydantic import Field

# Validated when read from a file, because a negative index would count from the end.
_Place = Annotated[int, Field(ge=0, lt=2**31)]


class Address(NamedTuple):
    """One parameter: a weight, or the unit's bias where `input` is None."""

    layer: _Place
    unit: _Place
    input: _Place | None = None


class Neuron(NamedTuple):
    """One unit. The input features are layer -1."""

    layer: Annotated[int, Field(ge=-1, lt=2**31)]
    unit: _Place
