"""The values that pass through a chain of operations, forwards and backwards."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from nnviz.model.operations import Layer, Operation


class Trace(NamedTuple):
    """One forward pass: operation i took values[i] and gave values[i + 1]."""

    chain: Sequence[Operation]
    values: list[Tensor]

    @property
    def sums(self) -> Tensor:
        """The output layer's weighted sums, before its activation."""
        return self.values[-2]

    @property
    def prediction(self) -> Tensor:
        return self.values[-1]

    def of_layer(self, layer: Layer) -> tuple[Tensor, Tensor, Tensor]:
        """A layer's inputs, sums and activations."""
        position = self.chain.index(layer.multiply)
        return self.values[position], self.values[position + 2], self.values[position + 3]

    def backward(self, gradient: Tensor, is_at_the_sums: bool, down_to: int = 0) -> list[Tensor]:
        """Backpropagation. Gives the gradient that it was given, which is that at the prediction or at the sums, and
        then the gradient at each earlier value, as far as values[down_to].
        """
        chain, values = self
        gradients = [gradient]
        for i in range(len(chain) - 1 - is_at_the_sums, down_to - 1, -1):
            gradient = chain[i].backward(values[i], values[i + 1], gradient)
            gradients.append(gradient)
        return gradients
