"""A point on a surface, with the interface of a network: a flat parameter vector, its gradient and a value."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor

from nnviz.messages.description import Shape
from nnviz.model.network import Network
from nnviz.model.objective import Objective
from nnviz.spec.formula import Term, evaluate


@contextmanager
def tracing() -> Iterator[None]:
    """Enables autograd. Tensors made during training are inference tensors, and must be cloned first."""
    with torch.inference_mode(False), torch.enable_grad():
        yield


def height(term: Term, point: Tensor) -> Tensor:
    return evaluate(term, point, torch)  # type: ignore[no-any-return]


class Point(Network):
    def __init__(self, shape: Shape, parameters: Tensor) -> None:
        super().__init__(shape, (), parameters)


class Height(Objective):
    def __init__(self, point: Network, term: Term) -> None:
        self.network, self._term = point, term

    def value(self, x: Tensor, target: Tensor, dropout: Sequence[Tensor] = ()) -> Tensor:
        return height(self._term, self.network.parameters)

    def gradient(self, x: Tensor, target: Tensor, dropout: Sequence[Tensor] = ()) -> Tensor:
        with tracing():
            point = self.network.parameters.clone().requires_grad_()
            (slope,) = torch.autograd.grad(height(self._term, point), point)
        return self.network.gradient.copy_(slope)
