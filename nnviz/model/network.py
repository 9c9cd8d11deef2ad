"""A network of dense layers."""

from collections.abc import Sequence

from torch import Tensor

from nnviz.messages.description import Shape
from nnviz.model.activations import ACTIVATIONS
from nnviz.model.chain import OperationChain
from nnviz.model.interface import Model
from nnviz.model.losses import Loss
from nnviz.model.operations import BiasAdd, Dropout, Layer, Operation, WeightMultiply
from nnviz.model.tape import Trace


class Network(OperationChain):
    def __init__(self, shape: Shape, activations: Sequence[str], parameters: Tensor, loss: Loss) -> None:
        """`activations` has one name for each layer, the output's last."""
        super().__init__(parameters, loss)
        self.shape = shape
        self.layers = [self._layer(layer, name) for layer, name in enumerate(activations)]
        self.operations = [operation for layer in self.layers for operation in layer]

    def _store_first_gradient(self, trace: Trace, upstream: Tensor) -> None:
        self.layers[0].multiply.store_gradient(trace.values[0], upstream)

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


def as_network(model: Model) -> Network:
    """For code that is reached only when the model has dense layers."""
    assert isinstance(model, Network)
    return model
