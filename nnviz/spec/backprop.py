"""The part of a Scene for the views of backpropagation."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from nnviz.spec.address import Address
from nnviz.spec.fields import Flag, Index, Number, Spec, Whole

BackpropViewName = Literal["backprop", "close_up", "gradient_sizes", "activations"]
NotationName = Literal["indexed", "mazur"]
PageName = Literal["chain", "neuron", "batch", "operations"]
MOST_DECIMALS = 10


class DataPoint(NamedTuple):
    """One of the points that the data view draws, by its place among those of its part."""

    part: Literal["train", "test"]
    place: Index


class BackpropOptions(Spec):
    stage: Index = 0  # of the update that follows the present step; past the end is the last
    playing: Flag = False
    speed: Annotated[Number, Field(ge=0.01, le=100)] = 1.0
    sample: Index | DataPoint = 0  # a place in the next batch, or any point
    notation: NotationName = "indexed"
    decimals: Annotated[Whole, Field(ge=1, le=MOST_DECIMALS)] = 4
    page: PageName = "chain"
    revealed: tuple[Address, Index] | None = None  # how many numbers of that parameter's derivation show; None: all
    check: Flag = False
    operation: Index | None = None  # whose source is open, by its place in the chain
    log_steps: Flag = False
    smooth: Flag = True
