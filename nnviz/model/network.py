"""A network of dense layers."""

from collections.abc import Sequence

from torch import Tensor

from nnviz.messages.parameters import DenseShape
from nnviz.model.activations import ACTIVATIONS
from nnviz.model.chain import OperationChain
from nnviz.model.interface import Model, Noise
from nnviz.model.losses import Loss
from nnviz.model.operations import BiasAdd, Dropout, Layer, Operation, WeightMultiply
from nnviz.model.trace import Trace


class Network(OperationChain):
    def __init__(self, shape: DenseShape, activations: Sequence[str], parameters: Tensor, loss: Loss) -> None:
        """`activations` has one name for each layer, the output's last."""
        super().__init__(parameters, loss)
        self.layers, self.arrays = [], {}
        for layer, activation in enumerate(activations):
            weights, biases = shape.of_layer(layer)
            multiply = WeightMultiply(weights.view(parameters), weights.view(self.gradient))
            add = BiasAdd(parameters[biases.span], self.gradient[biases.span])
            self.layers.append(Layer(multiply, add, ACTIVATIONS[activation]))
            self.arrays |= {multiply: (weights,), add: (biases,)}
        self.operations = [operation for layer in self.layers for operation in layer]

    def chain(self, masks: Noise) -> list[Operation]:
        if not masks:
            return self.operations
        chain: list[Operation] = []
        for layer, mask in zip(self.layers[:-1], masks, strict=True):
            chain += (*layer, Dropout(mask))
        return [*chain, *self.layers[-1]]

    def _store_first_gradient(self, trace: Trace, upstream: Tensor) -> None:
        self.layers[0].multiply.store_gradient(trace.values[0], upstream)


def as_network(model: Model) -> Network:
    """For code that is reached only when the model has dense layers."""
    assert isinstance(model, Network)
    return model
