"""A network is a chain of operations.

`forward` turns the operation's input x into its output y. `backward` turns `upstream`, which is dL/dy,
into dL/dx: one link of the chain rule. Each row of x is one sample. An operation remembers nothing
between the two: the network hands x and y back to it.
"""

from typing import NamedTuple, Protocol

import torch
from torch import Tensor


class Operation(Protocol):
    def forward(self, x: Tensor) -> Tensor: ...

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor: ...


class WeightMultiply:
    """y = x W.T, where W has a row for each unit."""

    def __init__(self, weights: Tensor, gradient: Tensor) -> None:
        self.weights, self.transposed, self.gradient = weights, weights.t(), gradient

    def forward(self, x: Tensor) -> Tensor:
        return x.mm(self.transposed)

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        self.store_gradient(x, upstream)
        return upstream.mm(self.weights)

    def store_gradient(self, x: Tensor, upstream: Tensor) -> None:
        """dL/dW: what came in, times what came back, summed over the samples."""
        torch.mm(upstream.t(), x, out=self.gradient)


class BiasAdd:
    """y = x + b."""

    def __init__(self, biases: Tensor, gradient: Tensor) -> None:
        self.biases, self.gradient = biases, gradient

    def forward(self, x: Tensor) -> Tensor:
        return x + self.biases

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        torch.sum(upstream, 0, out=self.gradient)
        return upstream


class Dropout:
    """y = x × mask. The mask is 0 for a silenced unit, and 1 / (1 − rate) for the rest."""

    def __init__(self, mask: Tensor) -> None:
        self.mask = mask

    def forward(self, x: Tensor) -> Tensor:
        return x * self.mask

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        return upstream * self.mask


class Layer(NamedTuple):
    multiply: WeightMultiply
    add: BiasAdd
    activation: Operation
