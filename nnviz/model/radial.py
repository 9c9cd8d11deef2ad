"""F(x) = Σ wᵢ b(x; centreᵢ, radiusᵢ). With two classes P(±1 | x) ∝ exp(±F), so P(+1) = σ(2F)."""

import torch
from torch import Tensor

from nnviz.messages.parameters import ArraySpec, ParameterTable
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


class Scale:
    def __init__(self, factor: float) -> None:
        self.factor = factor

    def forward(self, x: Tensor) -> Tensor:
        return x * self.factor

    def backward(self, x: Tensor, y: Tensor, upstream: Tensor) -> Tensor:
        return upstream * self.factor


def radial_table(features: int, count: int, outputs: int, train_radii: bool) -> ParameterTable:
    arrays = [
        ArraySpec("centres", (count, features), "position", "Bases"),
        ArraySpec("weights", (outputs, count), "weight", "Output"),
        ArraySpec("radii", (count,), "radius", "Bases", train_radii),
    ]
    return ParameterTable.of(arrays, f"{features}-{count}-{outputs}")


class RadialModel(OperationChain):
    def __init__(self, table: ParameterTable, output: str, is_square: bool, parameters: Tensor, loss: Loss) -> None:
        super().__init__(parameters, loss)
        centres, weights, radii = table["centres"], table["weights"], table["radii"]
        gradients = centres.view(self.gradient), radii.view(self.gradient)
        bases = Bases(centres.view(parameters), radii.view(parameters), gradients, is_square)
        mix = WeightMultiply(weights.view(parameters), weights.view(self.gradient))
        self.operations = [bases, mix, Scale(2 if output == "sigmoid" else 1), ACTIVATIONS[output]]
        self.arrays = {bases: (centres, radii), mix: (weights,)}
