"""The problem for a point on a surface. It has no data."""

import numpy as np
import torch
from torch import Tensor

from nnviz.data.source import Source
from nnviz.messages.arrays import Floats
from nnviz.messages.description import Description
from nnviz.messages.parameters import ArraySpec, ParameterTable
from nnviz.model.interface import Model
from nnviz.model.surface import Surface
from nnviz.spec.formula import dimensions, read_formula
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import Settings
from nnviz.spec.surfaces import SURFACES
from nnviz.training.problem import Batch, Part, Problem


class SurfaceProblem(Problem):
    picture_dtype = torch.float64

    def __init__(self, settings: Settings, source: Source) -> None:
        super().__init__(settings, source)
        formula = settings.model.surface_formula
        self._term, self.dtype = read_formula(formula), torch.float64
        size = dimensions(self._term)
        table = ParameterTable.of([ArraySpec("point", (size,), "position", "Point")], f"{size}-D surface")
        self.description = Description("surface", table, formula=formula)

    def model_on(self, parameters: Tensor) -> Model:
        return Surface(self._term, parameters)

    def first_parameters(self) -> Floats:
        model, size = self.settings.model, self.table.size
        if model.start is not None and len(model.start) != size:
            raise Refusal(f"model.start: this surface needs {'[x]' if size == 1 else '[x, y]'}.")
        return np.array(model.start or SURFACES[model.surface].start[:size])

    def rows(self, part: Part, most: int | None = None) -> Batch:
        return Batch(torch.empty(0, 0, dtype=self.dtype), torch.empty(0, 0, dtype=self.dtype))

    def row_count(self, part: Part) -> int:
        return 0

    @property
    def values_per_row(self) -> int:
        return 1

    def cost_of_a_row(self) -> int:
        return 2_000
