"""The record of one forward and backward pass, in the same form for every model."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from torch import Tensor


class Node(NamedTuple):
    """One operation that gave one tensor."""

    layer: str  # the part of the model that it ran in
    operation: str
    inputs: tuple[int, ...]  # positions in the tape's values
    parameters: tuple[str, ...]  # names in the model's ParameterTable
    constants: int = 0  # how many other tensors it took, such as buffers
    # Its other arguments, by name or by position.
    options: Mapping[str | int, Any] = {}


class Tape(NamedTuple):
    """values[0] is the input, and nodes[i] gave values[i + 1]."""

    nodes: list[Node]
    values: list[Tensor]
    # The summed loss's gradient at each value. It is None where the loss does not depend on the value, or skips it.
    gradients: list[Tensor | None]
