"""What training minimises: the loss plus the penalties, as a function of the flat vector."""

from collections.abc import Sequence

from torch import Tensor

from nnviz.model.losses import Loss
from nnviz.model.network import Network, Trace
from nnviz.spec.training import ObjectiveSpec


class Objective:
    def __init__(self, network: Network, loss: Loss, spec: ObjectiveSpec, trained: int, penalised: slice) -> None:
        """Only the first `trained` parameters may move."""
        self.network, self.loss = network, loss
        self.l1, self.l2, self.is_mean = spec.l1, spec.l2, spec.reduction == "mean"
        self._penalised, self._penalised_gradient = network.parameters[penalised], network.gradient[penalised]
        self._frozen_gradient = network.gradient[trained:] if trained < network.shape.size else None

    def sample_losses(self, trace: Trace, target: Tensor) -> Tensor:
        return self.loss.forward(trace.sums, trace.prediction, target).sum(1)

    def penalty(self) -> float:
        return float(self._penalty())

    def value(self, x: Tensor, target: Tensor, dropout: Sequence[Tensor] = ()) -> Tensor:
        """The batch's loss plus the penalties."""
        losses = self.sample_losses(self.network.forward(x, dropout), target)
        return (losses.mean() if self.is_mean else losses.sum()) + self._penalty()

    def _penalty(self) -> Tensor | float:
        """l2 / 2 × Σ w² + l1 × Σ |w|."""
        w = self._penalised
        return (self.l2 and self.l2 / 2 * w.dot(w)) + (self.l1 and self.l1 * w.abs().sum())

    def gradient(self, x: Tensor, target: Tensor, dropout: Sequence[Tensor] = ()) -> Tensor:
        """The gradient of the batch's loss plus the penalties. It is 0 for a parameter that is not trained."""
        network = self.network
        network.backward(network.forward(x, dropout), self.loss, target, 1 / x.shape[0] if self.is_mean else 1)
        if self.l2:
            self._penalised_gradient.add_(self._penalised, alpha=self.l2)
        if self.l1:
            self._penalised_gradient.add_(self._penalised.sign(), alpha=self.l1)
        if self._frozen_gradient is not None:
            self._frozen_gradient.zero_()
        return network.gradient
