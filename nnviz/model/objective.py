"""What training minimises: the loss plus the penalties, as a function of the flat vector."""

from torch import Tensor

from nnviz.model.interface import Model, Noise
from nnviz.spec.training import ObjectiveSpec


class Objective:
    def __init__(self, model: Model, spec: ObjectiveSpec, trained: int, penalised: slice) -> None:
        """Only the first `trained` parameters may move."""
        self.model = model
        self.l1, self.l2, self.is_mean = spec.l1, spec.l2, spec.reduction == "mean"
        self._penalised, self._penalised_gradient = model.parameters[penalised], model.gradient[penalised]
        self._frozen_gradient = model.gradient[trained:] if trained < len(model.parameters) else None

    def penalty(self) -> float:
        return float(self._penalty())

    def value(self, x: Tensor, target: Tensor, noise: Noise = ()) -> Tensor:
        """The batch's loss plus the penalties."""
        losses = self.model.losses(x, target, noise)
        return (losses.mean() if self.is_mean else losses.sum()) + self._penalty()

    def _penalty(self) -> Tensor | float:
        """l2 / 2 × Σ w² + l1 × Σ |w|."""
        w = self._penalised
        return (self.l2 and self.l2 / 2 * w.dot(w)) + (self.l1 and self.l1 * w.abs().sum())

    def gradient(self, x: Tensor, target: Tensor, noise: Noise = ()) -> Tensor:
        """The gradient of the batch's loss plus the penalties. It is 0 for a parameter that is not trained."""
        self.model.compute_gradient(x, target, noise, 1 / (x.shape[0] or 1) if self.is_mean else 1)
        if self.l2:
            self._penalised_gradient.add_(self._penalised, alpha=self.l2)
        if self.l1:
            self._penalised_gradient.add_(self._penalised.sign(), alpha=self.l1)
        if self._frozen_gradient is not None:
            self._frozen_gradient.zero_()
        return self.model.gradient
