"""What the rest of nnviz may ask of a model of any kind."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor

from nnviz.model.losses import Loss
from nnviz.model.tape import Tape, Trace


class Model(ABC):
    """All that training needs: a flat vector of parameters, a loss, and that loss's gradient."""

    def __init__(self, parameters: Tensor) -> None:
        self.parameters, self.gradient = parameters, torch.zeros_like(parameters)

    @abstractmethod
    def losses(self, x: Tensor, target: Tensor, dropout: Sequence[Tensor] = ()) -> Tensor:
        """Each row's loss. It works under autograd and vmap."""

    @abstractmethod
    def compute_gradient(self, x: Tensor, target: Tensor, dropout: Sequence[Tensor], share: float) -> None:
        """Fills `gradient`. Each row's loss is weighted by `share`: 1 for a sum, 1 / n for a mean."""


class Predictor(Model):
    """A model that maps inputs to predictions, and learns from data."""

    def __init__(self, parameters: Tensor, loss: Loss) -> None:
        super().__init__(parameters)
        self.loss = loss

    @abstractmethod
    def forward(self, x: Tensor, dropout: Sequence[Tensor] = ()) -> Trace:
        """`dropout` has a mask for each hidden layer, or none."""

    @abstractmethod
    def forward_batched(self, x: Tensor) -> Trace:
        """A faster `forward` for many rows, for evaluation only. It does not support autograd."""

    @abstractmethod
    def record(self, x: Tensor, target: Tensor, dropout: Sequence[Tensor] = ()) -> Tape:
        """A forward and a backward pass of the summed loss, with every value kept. It also fills `gradient`."""

    def losses(self, x: Tensor, target: Tensor, dropout: Sequence[Tensor] = ()) -> Tensor:
        return self.losses_of(self.forward(x, dropout), target)

    def losses_of(self, trace: Trace, target: Tensor) -> Tensor:
        return self.loss.forward(trace.sums, trace.prediction, target).sum(1)


def as_predictor(model: Model) -> Predictor:
    """For code that is reached only when the model has data."""
    assert isinstance(model, Predictor)
    return model
