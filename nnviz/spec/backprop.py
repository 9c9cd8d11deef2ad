"""The part of a Scene for the views of backpropagation."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from nnviz.spec.address import Address
from nnviz.spec.fields import Flag, Index, Number, Spec, Whole

BackpropViewName = Literal["backprop", "close_up", "gradient_sizes", "activations"]
NotationName = Literal["indexed", "mazur"]
PageName = Literal["stage", "chain", "neuron", "batch", "operations"]
MOST_DECIMALS = 10


class DataPoint(NamedTuple):
    """A point drawn in the data view, by its index among the training or test points shown."""

    part: Literal["train", "test"]
    place: Index


class BackpropOptions(Spec):
    stage: Index = 0  # the stage of the next update; too large a value means the last
    playing: Flag = False
    speed: Annotated[Number, Field(ge=0.01, le=100)] = 1.0
    sample: Index | DataPoint = 0  # an index into the next batch, or any point
    notation: NotationName = "indexed"
    decimals: Annotated[Whole, Field(ge=1, le=MOST_DECIMALS)] = 4
    page: PageName = "stage"
    # A parameter, and how many terms of its derivation are shown; None: all.
    revealed: tuple[Address, Index] | None = None
    check: Flag = False
    operation: Index | None = None  # the index in the chain of the operation whose source code is shown
    log_steps: Flag = False
    smooth: Flag = True


# What a lesson, or a saved run of format 1, means if it names no page.
OF_FORMAT_1 = BackpropOptions(page="chain")
