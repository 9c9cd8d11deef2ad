"""The problem for a user's own torch module."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from nnviz.data.source import Source
from nnviz.messages.arrays import Array, Floats
from nnviz.messages.parameters import ParameterTable
from nnviz.model.interface import Model
from nnviz.model.module import ModuleModel
from nnviz.model.module_source import source_of
from nnviz.spec.changes import Change
from nnviz.spec.module import needs_the_module
from nnviz.spec.names import SAMPLERS, SEARCHES, label
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import Settings
from nnviz.training.chance import StepChance
from nnviz.training.problem import NoiseAt, Problem
from nnviz.training.problems.on_data import DataProblem


class ModuleProblem(DataProblem):
    def __init__(self, settings: Settings, source: Source) -> None:
        if settings.model.module is None:
            raise Refusal(needs_the_module('model.kind = "module" is'))
        if (method := settings.training.method) in (*SEARCHES, *SAMPLERS):
            raise Refusal(f"training.method: a module trains by SGD, Adam, RMSprop or Adagrad, not by {label(method)}.")
        self.module = source_of(settings.model.module)
        super().__init__(settings, source)
        self.dtype = self.picture_dtype = self.module.dtype
        name, rows = self.module.pickled.name, self.row_count("train")
        if self.features != (inputs := math.prod(self.module.pickled.input_shape)):
            raise Refusal(f"{name} takes {inputs:,} inputs, but this data would give it {self.features:,}.")
        needs_two_rows = self.module.has_batch_norm and len(self.module.pickled.input_shape) == 1
        if needs_two_rows and 1 in (self.batch_size, rows % self.batch_size):
            raise Refusal(
                f"training.batch_size: batch norm needs two rows or more, but {rows:,} rows in batches of "
                f"{self.batch_size:,} leave a batch of one. Choose another size."
            )

    def _output(self) -> tuple[str, int]:
        """The module decides. One that ends with no sigmoid or softmax gives logits, as torch's losses expect."""
        classes, outputs, output = len(self.dataset.names.classes), self.module.outputs, self.module.ending
        needed = classes or len(self.dataset.names.targets)
        if outputs != needed and (classes, outputs) != (2, 1):
            raise Refusal(f"{self.module.pickled.name} has {outputs:,} outputs, but this data needs {needed:,}.")
        if output == "linear" and classes:
            output = "sigmoid" if outputs == 1 else "softmax"
        if self.settings.model.output == self.module.ending:
            output = self.module.ending
        elif self.settings.model.output not in ("auto", output):
            raise Refusal(f"model.output: the output of {self.module.pickled.name} is {output}.")
        return output, outputs

    def _table(self, outputs: int) -> ParameterTable:
        return self.module.table

    def model_on(self, parameters: Tensor) -> Model:
        """Always in the module's own precision."""
        return ModuleModel(self.module, self.description.output, parameters.to(self.dtype), self.loss)

    def first_parameters(self) -> Floats:
        return self.module.first_parameters(self.settings.seed).numpy()

    def first_buffers(self) -> dict[str, Array]:
        return {name: buffer.numpy() for name, buffer in self.module.first_buffers.items()}

    def carried_over(self, before: Problem, parameters: Floats, change: Change) -> Floats:
        return parameters  # only the features' names can have changed

    @property
    def values_per_row(self) -> int:
        return self.module.values_per_row

    @property
    def multiplications_per_row(self) -> int:
        return self.module.multiplications_per_row

    def noise(self) -> NoiseAt | None:
        chance = StepChance(self.settings.seed)
        return (lambda step, rows: [chance.at(step).get_state()]) if self.module.is_random[True] else None

    def for_each(self, function: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
        return lambda vectors: torch.stack([function(vector) for vector in vectors])
