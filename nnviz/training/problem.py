"""Settings combined with their data: everything that a training step needs, except the learned state."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor

from nnviz.data.dataset import Dataset, Rows, shown_rows
from nnviz.data.encoding import Scaling
from nnviz.data.source import Source
from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import Description, Shape
from nnviz.model.initialisation import drawn, first_parameters
from nnviz.model.interface import Model, Predictor, as_predictor
from nnviz.model.losses import loss_for
from nnviz.model.network import Network
from nnviz.model.objective import Objective
from nnviz.spec.names import LossName
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import Settings

# The most multiplications to do without yielding: a millisecond or two.
PASS_BUDGET = 20_000_000


class Batch(NamedTuple):
    x: Tensor
    target: Tensor


_batches: WeakKeyDictionary[Dataset, dict[tuple[object, ...], Batch]] = WeakKeyDictionary()


class Problem:
    """An MLP and its data. Create one with `make_problem`, which also handles the other kinds of model."""

    def __init__(self, settings: Settings, source: Source) -> None:
        self.settings, self.source = settings, source
        self.dataset = source.dataset(settings.data, settings.seed)
        self.dtype: torch.dtype = getattr(torch, settings.model.dtype)
        output, outputs = self._output()
        self.shape = self._shape(len(self.dataset.encode.features), outputs)
        loss = self._loss(output)
        self.loss = loss_for(loss, output)
        activations = settings.model.activations if settings.model.kind == "mlp" else ()
        self.description = Description(self.dataset.summary, self.shape, activations, output, loss, settings.model.kind)
        self.target_scaling = self.dataset.target_scaling if output == "linear" else Scaling()
        self.rows_per_pass = max(8, PASS_BUDGET // self.cost_of_a_row())

    def model(self, parameters: Array, dtype: torch.dtype | None = None) -> Model:
        """A model built on a copy of the parameters."""
        return self.model_on(torch.tensor(parameters, dtype=dtype or self.dtype))

    def predictor(self, parameters: Array, dtype: torch.dtype | None = None) -> Predictor:
        return as_predictor(self.model(parameters, dtype))

    def model_on(self, parameters: Tensor) -> Model:
        return Network(self.shape, (*self.description.activations, self.description.output), parameters, self.loss)

    def first_parameters(self) -> Floats:
        return first_parameters(self.shape, self.settings.model, self.settings.seed)

    def fresh_parameters(self, occasion: int) -> Floats:
        """Newly drawn parameters, for the units that a change adds."""
        return drawn(self.shape, self.settings.model.init, self.settings.seed, occasion)

    def blocks(self) -> list[list[int]]:
        """Indices of the trained parameters, grouped and ordered as the search methods visit them."""
        return [list(range(self.trained))]

    def value(self, parameters: Tensor, x: Tensor, target: Tensor, dropout: Sequence[Tensor] = ()) -> Tensor:
        """The objective at the given parameters. Works under autograd and vmap."""
        return self.objective(self.model_on(parameters)).value(x, target, dropout)

    @property
    def batch_size(self) -> int:
        size, rows = self.settings.training.batch_size, len(self.dataset.train)
        return rows if isinstance(size, str) else min(size, rows)

    @property
    def trained(self) -> int:
        """How many parameters training may move. They come first in the vector."""
        return self.shape.size if self.settings.model.train_biases else self.shape.weight_count

    @property
    def loss_unit(self) -> float:
        """The factor that converts the objective to the target's original units."""
        return float(float(np.max(self.target_scaling.scale)) ** self.loss.unit_power)

    @property
    def penalised(self) -> slice:
        """The parameters that L1 and L2 apply to."""
        return slice(None if self.settings.objective.penalize_biases else self.shape.weight_count)

    def objective(self, model: Model) -> Objective:
        return Objective(model, self.settings.objective, self.trained, self.penalised)

    def rows(self, part: Literal["train", "test"], most: int | None = None) -> Batch:
        """All training or test rows as tensors, or a fixed sample of at most `most`."""
        rows: Rows = getattr(self.dataset, part)
        count = min(len(rows), most or len(rows))
        return self._cached((part, count), lambda: rows.at(shown_rows(len(rows), count)))

    def in_own_units(self, prediction: Tensor) -> Floats:
        return self.target_scaling.undo(prediction.numpy())

    def cost_of_a_row(self) -> int:
        """The cost of one row, in multiplications. A float32 activation takes as long as about 60 of them."""
        return self.shape.size + 60 * sum(self.shape.widths[1:])

    def _shape(self, features: int, outputs: int) -> Shape:
        return Shape((features, *self.settings.model.hidden, outputs))

    def _cached(self, key: tuple[object, ...], rows: Callable[[], Rows]) -> Batch:
        known = _batches.setdefault(self.dataset, {})
        key = (*key, self.dtype, self.description.output)
        if key not in known:
            known[key] = self._tensors(rows())
        return known[key]

    def _tensors(self, rows: Rows) -> Batch:
        x = torch.empty(len(rows), self.shape.widths[0], dtype=self.dtype)
        for start in range(0, len(rows), 1024):  # in pieces: all of MNIST in float64 would be 376 MB more
            x.numpy()[start : start + 1024] = self.dataset.encode(rows.x[start : start + 1024])
        if not self.dataset.names.classes:
            target = self.target_scaling.apply(rows.y)
        else:
            outputs = self.shape.widths[-1]
            target = rows.y[:, None] if outputs == 1 else np.eye(outputs)[rows.y]
        return Batch(x, torch.tensor(target, dtype=self.dtype))

    def _output(self) -> tuple[str, int]:
        classes, output = len(self.dataset.names.classes), self.settings.model.output
        if output == "auto":
            output = "linear" if not classes else "sigmoid" if classes == 2 else "softmax"
        units = 1 if classes == 2 and output != "softmax" else classes or len(self.dataset.names.targets)
        if output == "softmax" and units == 1:
            raise Refusal("model.output: a softmax over one target is always 1. Use linear.")
        return output, units

    def _loss(self, output: str) -> LossName:
        has_classes = bool(self.dataset.names.classes)
        loss = self.settings.objective.loss
        loss = loss or ("cross_entropy" if has_classes and output != "linear" else "squared")
        if loss == "cross_entropy" and output == "linear":
            raise Refusal("objective.loss: cross-entropy needs probabilities, from a sigmoid or softmax output.")
        if loss == "cross_entropy" and not has_classes:
            low, high = self.dataset.summary.target_range
            adds_to_one = np.allclose(self.dataset.train.y.sum(axis=1), 1, rtol=0, atol=1e-6)
            if low < 0 or high > 1 or (output == "softmax" and not adds_to_one):
                raise Refusal("objective.loss: cross-entropy needs targets that are probabilities.")
        return loss
