"""What the rest of nnviz may ask of a model of any kind."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol

import torch
from torch import Tensor

from nnviz.model.losses import Loss
from nnviz.model.tape import Tape

# One step's random numbers: a dropout mask for each hidden dense layer, or the state of torch's generator for a module.
Noise = Sequence[Tensor]


class Outputs(Protocol):
    @property
    def sums(self) -> Tensor:
        """The outputs before their activation: for classes, the logits."""

    @property
    def prediction(self) -> Tensor: ...


class Model(ABC):
    """All that training needs: a flat vector of parameters, a loss, and that loss's gradient."""

    def __init__(self, parameters: Tensor) -> None:
        self.parameters, self.gradient = parameters, torch.zeros_like(parameters)
        # What training changes without a gradient, such as batch norm's running statistics.
        self.buffers: dict[str, Tensor] = {}

    @abstractmethod
    def losses(self, x: Tensor, target: Tensor, noise: Noise = ()) -> Tensor:
        """Each row's loss. It changes no buffer."""

    @abstractmethod
    def compute_gradient(self, x: Tensor, target: Tensor, noise: Noise, share: float) -> None:
        """Fills `gradient`. Each row's loss is weighted by `share`: 1 for a sum, 1 / n for a mean."""


class Predictor(Model):
    """A model that maps inputs to predictions, and learns from data."""

    def __init__(self, parameters: Tensor, loss: Loss) -> None:
        super().__init__(parameters)
        self.loss = loss

    @abstractmethod
    def forward(self, x: Tensor, noise: Noise = ()) -> Outputs: ...

    def forward_batched(self, x: Tensor) -> Outputs:
        """For many rows, for evaluation only. It need not support autograd."""
        return self.forward(x)

    @abstractmethod
    def record(self, x: Tensor, target: Tensor, noise: Noise = ()) -> Tape:
        """A training step's forward and backward pass of the summed loss. It also fills `gradient`."""

    def losses(self, x: Tensor, target: Tensor, noise: Noise = ()) -> Tensor:
        return self.losses_of(self.forward(x, noise), target)

    def losses_of(self, outputs: Outputs, target: Tensor) -> Tensor:
        return self.loss.forward(outputs.sums, outputs.prediction, target).sum(1)


def as_predictor(model: Model) -> Predictor:
    """For code that is reached only when the model has data."""
    assert isinstance(model, Predictor)
    return model
