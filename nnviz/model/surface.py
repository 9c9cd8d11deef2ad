"""A point on a surface that is given by a formula."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

from nnviz.model.interface import Model, Noise
from nnviz.spec.formula import Term, evaluate


@contextmanager
def tracing() -> Iterator[None]:
    """Enables autograd. Tensors made during training are inference tensors, and must be cloned first."""
    with torch.inference_mode(False), torch.enable_grad():
        yield


def height(term: Term, point: Tensor) -> Tensor:
    return evaluate(term, point, torch)  # type: ignore[no-any-return]


class Surface(Model):
    """The parameters are the point's coordinates, and the loss is its height. Its batches are empty."""

    def __init__(self, term: Term, parameters: Tensor) -> None:
        super().__init__(parameters)
        self._term = term

    def losses(self, x: Tensor, target: Tensor, noise: Noise = ()) -> Tensor:
        return height(self._term, self.parameters)[None]

    def compute_gradient(self, x: Tensor, target: Tensor, noise: Noise, share: float) -> None:
        with tracing():
            point = self.parameters.clone().requires_grad_()
            (slope,) = torch.autograd.grad(height(self._term, point), point)
        self.gradient.copy_(slope)
