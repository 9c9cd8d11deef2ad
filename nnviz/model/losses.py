"""A loss is the last link of the chain, so its `backward` takes no upstream gradient: it produces the first one.

z is the output layer's weighted sum, y its prediction, and t the target. `forward` gives one term for each sample and
output; they add up to the loss.
"""

from typing import Protocol

from torch import Tensor
from torch.nn import functional


class Loss(Protocol):
    # Whether `backward` includes the output activation, and so gives dL/dz instead of dL/dy.
    fused_with_output: bool
    # The loss is in the target's unit to this power.
    unit_power: int

    def forward(self, z: Tensor, y: Tensor, t: Tensor) -> Tensor: ...

    def backward(self, y: Tensor, t: Tensor) -> Tensor: ...


class Squared:
    """L = (y − t)²; dL/dy = 2 (y − t)."""

    fused_with_output, unit_power = False, 2

    def forward(self, z: Tensor, y: Tensor, t: Tensor) -> Tensor:
        return (y - t).square()

    def backward(self, y: Tensor, t: Tensor) -> Tensor:
        return 2 * (y - t)


class HalfSquared:
    """L = ½ (y − t)²; dL/dy = y − t."""

    fused_with_output, unit_power = False, 2

    def forward(self, z: Tensor, y: Tensor, t: Tensor) -> Tensor:
        return (y - t).square() / 2

    def backward(self, y: Tensor, t: Tensor) -> Tensor:
        return y - t


class Absolute:
    """L = |y − t|; dL/dy = sign(y − t)."""

    fused_with_output, unit_power = False, 1

    def forward(self, z: Tensor, y: Tensor, t: Tensor) -> Tensor:
        return (y - t).abs()

    def backward(self, y: Tensor, t: Tensor) -> Tensor:
        return (y - t).sign()


class Signed:
    """L = y − t; dL/dy = 1. Errors cancel, which is why nobody trains with it."""

    fused_with_output, unit_power = False, 1

    def forward(self, z: Tensor, y: Tensor, t: Tensor) -> Tensor:
        return y - t

    def backward(self, y: Tensor, t: Tensor) -> Tensor:
        return y.new_ones(y.shape)


class SigmoidCrossEntropy:
    """L = −t ln y − (1 − t) ln(1 − y); dL/dz = y − t.

    Both are worked out from z: y rounds to 0 or 1 long before the loss is infinite.
    """

    fused_with_output, unit_power = True, 0

    def forward(self, z: Tensor, y: Tensor, t: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(z, t, reduction="none")

    def backward(self, y: Tensor, t: Tensor) -> Tensor:
        return y - t


class SoftmaxCrossEntropy:
    """L = −Σ t ln y; dL/dz = y − t, as the targets add up to 1."""

    fused_with_output, unit_power = True, 0

    def forward(self, z: Tensor, y: Tensor, t: Tensor) -> Tensor:
        return -t * z.log_softmax(1)

    def backward(self, y: Tensor, t: Tensor) -> Tensor:
        return y - t


def loss_for(name: str, output: str) -> Loss:
    losses: dict[str, Loss] = {
        "cross_entropy": SoftmaxCrossEntropy() if output == "softmax" else SigmoidCrossEntropy(),
        "squared": Squared(),
        "half_squared": HalfSquared(),
        "absolute": Absolute(),
        "signed": Signed(),
    }
    return losses[name]
