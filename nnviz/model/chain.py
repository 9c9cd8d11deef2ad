"""A model that is a chain of operations, each with a hand-written backward rule."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache

import torch
from torch import Tensor

from nnviz.model.interface import Predictor
from nnviz.model.many_rows import forward_many
from nnviz.model.operations import Operation
from nnviz.model.tape import Tape, Trace


@lru_cache(maxsize=16)
def _as_tensor(number: float, dtype: torch.dtype) -> Tensor:
    """Cached, because torch takes longer to convert a Python number than to multiply by it."""
    with torch.inference_mode(False):
        return torch.tensor(number, dtype=dtype, device="cpu")


class OperationChain(Predictor):
    operations: list[Operation]  # their parameters and gradients are views of the flat vectors

    def forward(self, x: Tensor, dropout: Sequence[Tensor] = ()) -> Trace:
        chain = self._with_dropout(dropout) if dropout else self.operations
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

    def compute_gradient(self, x: Tensor, target: Tensor, dropout: Sequence[Tensor], share: float) -> None:
        trace = self.forward(x, dropout)
        (upstream,) = deque(self._backward(trace, target, share, down_to=1), maxlen=1)
        self._store_first_gradient(trace, upstream)

    def record(self, x: Tensor, target: Tensor, dropout: Sequence[Tensor] = ()) -> Tape:
        trace = self.forward(x, dropout)
        gradients: list[Tensor | None] = [*reversed([*self._backward(trace, target, 1, down_to=0)])]
        return Tape(trace, [*gradients, None] if self.loss.fused_with_output else gradients)

    def _backward(self, trace: Trace, target: Tensor, share: float, down_to: int) -> Iterator[Tensor]:
        gradient = self.loss.backward(trace.values[-1], target) * _as_tensor(share, target.dtype)
        return trace.backward(gradient, self.loss.fused_with_output, down_to)

    def _store_first_gradient(self, trace: Trace, upstream: Tensor) -> None:
        """Training needs no gradient at the inputs, so a subclass may skip that part of the first operation."""
        self.operations[0].backward(trace.values[0], trace.values[1], upstream)

    def _with_dropout(self, masks: Sequence[Tensor]) -> list[Operation]:
        raise ValueError("Only dense layers have dropout.")
