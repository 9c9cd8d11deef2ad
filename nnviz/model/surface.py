"""A point on a surface, which offers what a network does: a flat vector, its gradient and a value."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor

from nnviz.messages.description import Shape
from nnviz.model.network import Network
from nnviz.model.objective import Objective
from nnviz.spec.formula import VARIABLES, Apply, Term

OPERATORS: dict[str, Callable[..., Tensor]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow,
    "negate": operator.neg, "sin": torch.sin, "cos": torch.cos, "tan": torch.tan, "tanh": torch.tanh,
    "exp": torch.exp, "log": torch.log, "ln": torch.log, "sqrt": torch.sqrt, "abs": torch.abs,
}  # fmt: skip


@contextmanager
def tracing() -> Iterator[None]:
    """For autograd, which needs clones of whatever training has made."""
    with torch.inference_mode(False), torch.enable_grad():
        yield


def height(term: Term, point: Tensor) -> Tensor:
    if isinstance(term, Apply):
        if term.operator == "^" and isinstance(power := term.operands[1], float):
            return height(term.operands[0], point) ** power  # as a tensor, it would give NaN for 0 × ln 0
        return OPERATORS[term.operator](*(height(operand, point) for operand in term.operands))
    return point[VARIABLES.index(term)] if isinstance(term, str) else torch.tensor(term, dtype=point.dtype)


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
