"""The chain of operations, over one flat vector of parameters and one of gradients."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor

from nnviz.messages.description import Shape
from nnviz.model.activations import ACTIVATIONS
from nnviz.model.losses import Loss
from nnviz.model.many_rows import forward_many
from nnviz.model.operations import BiasAdd, Dropout, Operation, WeightMultiply


class Layer(NamedTuple):
    multiply: WeightMultiply
    add: BiasAdd
    activation: Operation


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


@lru_cache(maxsize=16)
def _as_tensor(number: float, dtype: torch.dtype) -> Tensor:
    """Cached, because torch takes longer to convert a Python number than to multiply by it."""
    with torch.inference_mode(False):
        return torch.tensor(number, dtype=dtype, device="cpu")


class Network:
    def __init__(self, shape: Shape, activations: Sequence[str], parameters: Tensor) -> None:
        """`activations` has one name for each layer, the output's last."""
        self.shape, self.parameters = shape, parameters
        self.gradient = torch.zeros_like(parameters)
        self.layers = [self._layer(layer, name) for layer, name in enumerate(activations)]
        self._chain: list[Operation] = [operation for layer in self.layers for operation in layer]

    def forward(self, x: Tensor, dropout: Sequence[Tensor] = ()) -> Trace:
        """`dropout` has a mask for each hidden layer, or none."""
        chain = self._with_dropout(dropout) if dropout else self._chain
        values = [x]
        for operation in chain:
            x = operation.forward(x)
            values.append(x)
        return Trace(chain, values)

    def forward_batched(self, x: Tensor) -> Trace:
        """A faster `forward` for many rows, for evaluation only. It does not support autograd."""
        values = [x]
        for operation in self._chain:
            values.append(forward_many(operation, values[-1]))
        return Trace(self._chain, values)

    def backward(self, trace: Trace, loss: Loss, target: Tensor, share: float) -> None:
        """Fills `gradient`. Each sample's loss is weighted by `share`: 1 for a sum, 1 / n for a mean."""
        upstream = self._to_the_first(trace, loss, target, share)
        # The inputs need no gradient, so the first layer computes only that of its weights.
        self.layers[0].multiply.store_gradient(trace.values[0], upstream)

    def _to_the_first(self, trace: Trace, loss: Loss, target: Tensor, share: float) -> Tensor:
        """Backpropagates through the chain, and returns the gradient that reaches its first operation."""
        chain, values = trace
        upstream = loss.backward(values[-1], target) * _as_tensor(share, target.dtype)
        for i in range(len(chain) - 1 - loss.fused_with_output, 0, -1):
            upstream = chain[i].backward(values[i], values[i + 1], upstream)
        return upstream

    def _layer(self, layer: int, activation: str) -> Layer:
        weights, biases = self.shape.weight_span(layer), self.shape.bias_span(layer)
        units = self.shape.widths[layer + 1]
        return Layer(
            WeightMultiply(self.parameters[weights].view(units, -1), self.gradient[weights].view(units, -1)),
            BiasAdd(self.parameters[biases], self.gradient[biases]),
            ACTIVATIONS[activation],
        )

    def _with_dropout(self, masks: Sequence[Tensor]) -> list[Operation]:
        chain: list[Operation] = []
        for layer, mask in zip(self.layers[:-1], masks, strict=True):
            chain += (*layer, Dropout(mask))
        return [*chain, *self.layers[-1]]
