"""Operations without parameters. Each docstring gives the function, then its derivative.

The common ones avoid Python scalars: torch takes longer to convert a 1 to a tensor than to do the arithmetic.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

from nnviz.model.operations import Operation


class Tanh:
    """y = tanh x; dy/dx = 1 − y²."""

    def forward(self, x: Tensor) -> Tensor:
        return x.tanh()

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        return upstream - (upstream * y).mul_(y)


class Sigmoid:
    """y = 1 / (1 + exp(−x)); dy/dx = y − y²."""

    def forward(self, x: Tensor) -> Tensor:
        return x.sigmoid()

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        return upstream * (y - y * y)


class ReLU:
    """y = max(0, x); dy/dx = 1 where y > 0, else 0."""

    def forward(self, x: Tensor) -> Tensor:
        return x.relu()

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        return upstream * y.sign()


class LeakyReLU:
    """y = max(0.01 x, x); dy/dx = 1 where x > 0, else 0.01."""

    def forward(self, x: Tensor) -> Tensor:
        return functional.leaky_relu(x, 0.01)

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        return upstream * x.sign().clamp_min(0.01)


class GELU:
    """y = x Φ(x), with Φ the normal distribution and φ its density; dy/dx = Φ(x) + x φ(x)."""

    def forward(self, x: Tensor) -> Tensor:
        return functional.gelu(x)

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        below: Tensor = torch.special.ndtr(x)
        density = torch.exp(-0.5 * x * x) / math.sqrt(2 * math.pi)
        return upstream * (below + x * density)


class SiLU:
    """y = x σ(x); dy/dx = y + σ(x) − y σ(x)."""

    def forward(self, x: Tensor) -> Tensor:
        return functional.silu(x)

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        gate = x.sigmoid()
        return upstream * (y - y * gate + gate)


class Sine:
    """y = sin x; dy/dx = cos x."""

    def forward(self, x: Tensor) -> Tensor:
        return x.sin()

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        return upstream * x.cos()


class Linear:
    """y = x; dy/dx = 1."""

    def forward(self, x: Tensor) -> Tensor:
        return x

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        return upstream


class Softmax:
    """yᵢ = exp(xᵢ) / Σ exp(xⱼ); dyᵢ/dxⱼ = yᵢ (δᵢⱼ − yⱼ)."""

    def forward(self, x: Tensor) -> Tensor:
        return x.softmax(1)

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        return y * (upstream - (upstream * y).sum(1, keepdim=True))


ACTIVATIONS: dict[str, Operation] = {
    "tanh": Tanh(),
    "relu": ReLU(),
    "leaky_relu": LeakyReLU(),
    "sigmoid": Sigmoid(),
    "gelu": GELU(),
    "silu": SiLU(),
    "sine": Sine(),
    "linear": Linear(),
    "softmax": Softmax(),
}
