"""F(x) = Σ wᵢ b(x; centreᵢ, radiusᵢ). With two classes P(±1 | x) ∝ exp(±F), so P(+1) = σ(2F)."""

import torch
from torch import Tensor

from nnviz.messages.description import Shape
from nnviz.model.activations import ACTIVATIONS
from nnviz.model.chain import OperationChain
from nnviz.model.losses import Loss
from nnviz.model.operations import WeightMultiply


class Bases:
    """b = exp(−d² / (2 r²)), where d is the distance to the centre: by the largest difference, for a square."""

    def __init__(self, centres: Tensor, radii: Tensor, gradients: tuple[Tensor, Tensor], is_square: bool) -> None:
        self.centres, self.radii, self.gradients, self.is_square = centres, radii, gradients, is_square

    def offsets(self, x: Tensor) -> Tensor:
        """[input, sample, basis]: the differences that count towards d.

        torch sums a short last axis very slowly: https://github.com/pytorch/pytorch/issues/57610.
        """
        offsets = x.t().contiguous()[:, :, None] - self.centres.t().contiguous()[:, None]
        if not self.is_square:
            return offsets
        largest = offsets.abs().max(0).indices
        return offsets * (largest == torch.arange(len(offsets))[:, None, None])

    def forward(self, x: Tensor) -> Tensor:
        return torch.exp(self.offsets(x).square().sum(0) / (-2 * self.radii.square()))

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        """db/dc = b (x − c) / r², and db/dr = b d² / r³."""
        offsets = self.offsets(x)
        pulls = upstream * y / self.radii.square() * offsets
        self.gradients[0].copy_(pulls.sum(1).t())
        torch.div((pulls * offsets).sum((0, 1)), self.radii, out=self.gradients[1])
        return -pulls.sum(2).t()


class RadiusScale:
    def __init__(self, factor: float) -> None:
        self.factor = factor

    def forward(self, x: Tensor) -> Tensor:
        return x * self.factor

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        return upstream * self.factor


class RadialModel(OperationChain):
    """In the flat vector the centres are layer 0's weights, the radii its biases, and w is layer 1."""

    def __init__(self, shape: Shape, output: str, is_square: bool, parameters: Tensor, loss: Loss) -> None:
        super().__init__(parameters, loss)
        _, count, outputs = shape.widths
        centres, weights, radii = shape.weight_span(0), shape.weight_span(1), shape.bias_span(0)
        gradients = self.gradient[centres].view(count, -1), self.gradient[radii]
        bases = Bases(parameters[centres].view(count, -1), parameters[radii], gradients, is_square)
        mix = WeightMultiply(parameters[weights].view(outputs, -1), self.gradient[weights].view(outputs, -1))
        self.operations = [bases, mix, RadiusScale(2 if output == "sigmoid" else 1), ACTIVATIONS[output]]
