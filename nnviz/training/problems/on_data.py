"""What the problems that learn from data have in common: the rows, the outputs and the loss."""

from abc import abstractmethod
from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np
import torch

from nnviz.data.dataset import Dataset, Rows, shown_rows
from nnviz.data.encoding import Scaling
from nnviz.data.source import Source
from nnviz.messages.description import Description
from nnviz.messages.parameters import ParameterTable
from nnviz.model.losses import loss_for
from nnviz.spec.names import LossName
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import Settings
from nnviz.training.problem import Batch, Part, Problem

_batches: WeakKeyDictionary[Dataset, dict[tuple[object, ...], Batch]] = WeakKeyDictionary()


class DataProblem(Problem):
    def __init__(self, settings: Settings, source: Source) -> None:
        super().__init__(settings, source)
        model = settings.model
        self.dataset = source.dataset(settings.data, settings.seed)
        self.features = len(self.dataset.encode.features)
        self.dtype = getattr(torch, model.dtype)
        output, outputs = self._output()
        loss = self._loss(output)
        self.loss = loss_for(loss, output)
        activations = model.activations if model.kind == "mlp" else ()
        self.description = Description(
            model.kind, self._table(outputs), self.dataset.summary, output, outputs, loss, activations
        )
        self.target_scaling = self.dataset.target_scaling if output == "linear" else Scaling()

    @abstractmethod
    def _table(self, outputs: int) -> ParameterTable: ...

    @property
    def loss_unit(self) -> float:
        return float(float(np.max(self.target_scaling.scale)) ** self.loss.unit_power)

    def row_count(self, part: Part) -> int:
        return len(getattr(self.dataset, part))

    def rows(self, part: Part, most: int | None = None) -> Batch:
        rows: Rows = getattr(self.dataset, part)
        count = min(len(rows), most or len(rows))
        return self._cached((part, count), lambda: rows.at(shown_rows(len(rows), count)))

    def _cached(self, key: tuple[object, ...], rows: Callable[[], Rows]) -> Batch:
        known = _batches.setdefault(self.dataset, {})
        key = (*key, self.dtype, self.description.output, self.description.outputs)
        if key not in known:
            known[key] = self._tensors(rows())
        return known[key]

    def _tensors(self, rows: Rows) -> Batch:
        x = torch.empty(len(rows), self.features, dtype=self.dtype)
        count = max(1024, 50_000 // rows.x.shape[1])  # in pieces: all of MNIST in float64 would be 376 MB more
        for start in range(0, len(rows), count):
            x.numpy()[start : start + count] = self.dataset.encode(rows.x[start : start + count])
        if not self.dataset.names.classes:
            target = self.target_scaling.apply(rows.y)
        else:
            outputs = self.description.outputs
            target = rows.y[:, None] if outputs == 1 else np.eye(outputs).take(rows.y, axis=0)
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
