"""Settings combined with their data: everything that a training step needs, except the learned state."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

import torch
from torch import Tensor

from nnviz.data.dataset import Dataset
from nnviz.data.encoding import Scaling
from nnviz.data.source import Source
from nnviz.messages.arrays import Array, Floats
from nnviz.messages.description import Description
from nnviz.messages.parameters import DenseShape, ParameterTable
from nnviz.model.interface import Model, Noise, Predictor, as_predictor
from nnviz.model.losses import Loss
from nnviz.model.objective import Objective
from nnviz.spec.changes import Change
from nnviz.spec.settings import Settings

# The most multiplications to do without yielding: a millisecond or two.
PASS_BUDGET = 20_000_000
Part = Literal["train", "test"]
NoiseAt = Callable[[int, int], Noise]  # takes the step, and the number of rows


class Batch(NamedTuple):
    x: Tensor
    target: Tensor


class Problem(ABC):
    """There is a subclass for each kind of model. Create one with `make_problem`."""

    description: Description
    dtype: torch.dtype
    picture_dtype = torch.float32  # plenty for a picture, and several times as fast on a grid
    # Only a problem whose description has "data" has these.
    dataset: Dataset
    loss: Loss
    target_scaling: Scaling

    def __init__(self, settings: Settings, source: Source) -> None:
        self.settings, self.source = settings, source

    @abstractmethod
    def model_on(self, parameters: Tensor) -> Model: ...

    @abstractmethod
    def first_parameters(self) -> Floats: ...

    @abstractmethod
    def rows(self, part: Part, most: int | None = None) -> Batch:
        """All training or test rows as tensors, or a fixed sample of at most `most`."""

    @abstractmethod
    def row_count(self, part: Part) -> int: ...

    @property
    @abstractmethod
    def values_per_row(self) -> int:
        """How many activations one row's forward pass gives."""

    @property
    def table(self) -> ParameterTable:
        return self.description.parameters

    @property
    def shape(self) -> DenseShape:
        """For code that needs dense layers."""
        return self.description.shape

    @property
    def trained(self) -> int:
        """How many parameters training may move. They come first in the vector."""
        return self.table.trained

    @property
    def batch_size(self) -> int:
        size, rows = self.settings.training.batch_size, self.row_count("train")
        return rows if isinstance(size, str) else min(size, rows)

    @property
    def loss_unit(self) -> float:
        """The factor that converts the objective to the target's original units."""
        return 1.0

    @property
    def penalised(self) -> slice:
        """The parameters that L1 and L2 apply to."""
        roles = ("weight", "bias") if self.settings.objective.penalize_biases else ("weight",)
        spans = [array.span for array in self.table.arrays if array.role in roles and array.trainable]
        return slice(spans[0].start, spans[-1].stop) if spans else slice(0)

    @property
    def multiplications_per_row(self) -> int:
        return self.table.size

    @cached_property
    def rows_per_pass(self) -> int:
        return max(8, PASS_BUDGET // self.cost_of_a_row())

    def cost_of_a_row(self) -> int:
        """The cost of one row, in multiplications. A float32 activation takes as long as about 60 of them."""
        return self.multiplications_per_row + 60 * self.values_per_row

    def first_buffers(self) -> dict[str, Array]:
        return {}

    def noise(self) -> NoiseAt | None:
        """A new source of each step's random numbers, if the model takes any."""
        return None

    def carried_over(self, before: Problem, parameters: Floats, change: Change) -> Floats:
        """The parameters after a change that has altered the model's shape."""
        return self.first_parameters()

    def model(self, parameters: Array, buffers: Mapping[str, Array] = {}, dtype: torch.dtype | None = None) -> Model:
        """A model built on a copy of the parameters and buffers."""
        return self._with_buffers(torch.tensor(parameters, dtype=dtype or self.dtype), buffers)

    def predictor(
        self, parameters: Array, buffers: Mapping[str, Array] = {}, dtype: torch.dtype | None = None
    ) -> Predictor:
        return as_predictor(self.model(parameters, buffers, dtype))

    def objective(self, model: Model) -> Objective:
        return Objective(model, self.settings.objective, self.trained, self.penalised)

    def value(
        self, parameters: Tensor, x: Tensor, target: Tensor, noise: Noise = (), buffers: Mapping[str, Array] = {}
    ) -> Tensor:
        """The objective at the given parameters."""
        return self.objective(self._with_buffers(parameters, buffers)).value(x, target, noise)

    def for_each(self, function: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
        """Turns a function of one parameter vector into a function of a stack of them."""
        return torch.vmap(function)

    def blocks(self) -> list[list[int]]:
        """Indices of the trained parameters, grouped and ordered as the search methods visit them."""
        return [list(range(self.trained))]

    def in_own_units(self, prediction: Tensor) -> Floats:
        return self.target_scaling.undo(prediction.numpy())

    def _with_buffers(self, parameters: Tensor, buffers: Mapping[str, Array]) -> Model:
        model = self.model_on(parameters)
        for name, array in buffers.items():
            model.buffers[name].numpy()[...] = array
        return model
