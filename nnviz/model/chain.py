"""A model that is a chain of operations, each with a hand-written backward rule."""

from functools import lru_cache

import torch
from torch import Tensor

from nnviz.messages.parameters import Parameter
from nnviz.model.interface import Model, Noise, Predictor
from nnviz.model.many_rows import forward_many
from nnviz.model.operations import Operation
from nnviz.model.tape import Node, Tape
from nnviz.model.trace import Trace


@lru_cache(maxsize=16)
def _as_tensor(number: float, dtype: torch.dtype) -> Tensor:
    """Cached, because torch takes longer to convert a Python number than to multiply by it."""
    with torch.inference_mode(False):
        return torch.tensor(number, dtype=dtype, device="cpu")


class OperationChain(Predictor):
    """Its `losses` also work under autograd and vmap."""

    operations: list[Operation]  # their parameters and gradients are views of the flat vectors
    arrays: dict[Operation, tuple[Parameter, ...]]  # those that each operation uses

    def chain(self, masks: Noise) -> list[Operation]:
        """The operations of a training step."""
        return self.operations

    def forward(self, x: Tensor, noise: Noise = ()) -> Trace:
        chain = self.chain(noise) if noise else self.operations
        values = [x]
        for operation in chain:
            x = operation.forward(x)
            values.append(x)
        return Trace(chain, values)

    def forward_batched(self, x: Tensor) -> Trace:
        values = [x]
        for operation in self.operations:
            values.append(forward_many(operation, values[-1]))
        return Trace(self.operations, values)

    def compute_gradient(self, x: Tensor, target: Tensor, noise: Noise, share: float) -> None:
        trace = self.forward(x, noise)
        self._store_first_gradient(trace, self._backward(trace, target, share, down_to=1)[-1])

    def record(self, x: Tensor, target: Tensor, noise: Noise = ()) -> Tape:
        trace, nodes, layer = self.forward(x, noise), [], ""
        for position, operation in enumerate(trace.chain):
            arrays = self.arrays.get(operation, ())
            layer = arrays[0].layer if arrays else layer
            nodes.append(Node(layer, type(operation).__name__, (position,), tuple(array.name for array in arrays)))
        gradients: list[Tensor | None] = [*reversed(self._backward(trace, target, 1, down_to=0))]
        return Tape(nodes, trace.values, [*gradients, None] if self.loss.fused_with_output else gradients)

    def _backward(self, trace: Trace, target: Tensor, share: float, down_to: int) -> list[Tensor]:
        gradient = self.loss.backward(trace.values[-1], target) * _as_tensor(share, target.dtype)
        return trace.backward(gradient, self.loss.fused_with_output, down_to)

    def _store_first_gradient(self, trace: Trace, upstream: Tensor) -> None:
        """Training needs no gradient at the inputs, so a subclass may skip that part of the first operation."""
        self.operations[0].backward(trace.values[0], trace.values[1], upstream)


def as_chain(model: Model) -> OperationChain:
    """For code that is reached only when the model has dense layers or radial bases."""
    assert isinstance(model, OperationChain)
    return model
