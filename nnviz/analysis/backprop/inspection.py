"""Records the network's own forward and backward pass."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from nnviz.analysis.decision import MOST_POINTS
from nnviz.analysis.run_snapshot import RunSnapshot
from nnviz.data.dataset import shown_rows
from nnviz.messages.arrays import Floats
from nnviz.messages.backprop import LayerPass, Sample, SamplePass
from nnviz.messages.parameters import DenseShape
from nnviz.model.activations import Softmax
from nnviz.model.network import as_network
from nnviz.model.trace import Trace
from nnviz.spec.address import Address
from nnviz.spec.backprop import DataPoint
from nnviz.training.batches import next_batch
from nnviz.training.trainer import Update


class RecordedPass:
    """Some rows' pass. Each row of a gradient is that of the row's own loss."""

    def __init__(self, snapshot: RunSnapshot, x: Tensor, target: Tensor, masks: Sequence[Tensor] = ()) -> None:
        self.x, self.target, self.masks, loss = x, target, masks, snapshot.problem.loss
        self.network = network = as_network(snapshot.problem.model(snapshot.state.parameters))
        tape = network.record(x, target, masks)
        self.shape, self.trace, self.gradients = (
            snapshot.problem.shape,
            Trace(network.chain(masks), tape.values),
            tape.gradients,
        )
        self.losses = loss.forward(self.trace.sums, self.trace.prediction, target)
        self._starts = [self.trace.chain.index(layer.multiply) for layer in network.layers]

    def inputs(self, layer: int) -> Tensor:
        return self.trace.values[self._starts[layer]]

    def sum_gradients(self, layer: int) -> Tensor:
        gradients = self.gradients[self._starts[layer] + 2]
        assert gradients is not None
        return gradients

    def shares(self, address: Address) -> Floats:
        """Each row's gradient for one parameter."""
        layer, unit, source = address.place
        return copied(self.sum_gradients(layer)[:, unit] * (1 if source is None else self.inputs(layer)[:, source]))

    def layer_pass(self, layer: int, row: int) -> LayerPass:
        operations, start = self.network.layers[layer], self._starts[layer]
        inputs, sums, activations = (values[row] for values in self.trace.of_layer(operations))
        mask = self.masks[layer][row] if layer < len(self.masks) else None
        arriving, leaving = self.gradients[start + 3 + (mask is not None)], self.gradients[start]
        assert leaving is not None
        is_softmax = isinstance(operations.activation, Softmax)
        probe = torch.eye(len(sums), dtype=sums.dtype) if is_softmax else torch.ones_like(sums[None])
        slopes = operations.activation.backward(sums[None], activations[None], probe)
        return LayerPass(
            inputs=copied(inputs),
            sums=copied(sums),
            activations=copied(activations),
            mask=None if mask is None else copied(mask),
            slopes=copied(slopes.diagonal() if is_softmax else slopes[0]),
            output_gradients=None if arriving is None else copied(arriving[row]),
            sum_gradients=copied(self.sum_gradients(layer)[row]),
            input_gradients=copied(leaving[row]),
        )


class UpdateInspection:
    """The next update, and one sample's part in it. It works on copies, so the run never knows."""

    def __init__(self, snapshot: RunSnapshot, sample: Sample) -> None:
        self.snapshot, self.problem = snapshot, snapshot.problem
        self.next = next_batch(snapshot.problem, snapshot.state)
        self.size = len(self.next.rows)
        self.share = 1 / self.size if snapshot.problem.settings.objective.reduction == "mean" else 1.0
        self.part, self.data_row, self.place = self._find(sample)

    @cached_property
    def batch(self) -> RecordedPass:
        return RecordedPass(self.snapshot, self.next.x, self.next.target, self.next.noise)

    @cached_property
    def alone(self) -> RecordedPass:
        """The sample by itself. One from outside the batch has no dropout."""
        if self.place is None:
            x, target = (rows[self.data_row][None] for rows in self.problem.rows(self.part))
            return RecordedPass(self.snapshot, x, target)
        x, target, *masks = (rows[self.place][None] for rows in (self.next.x, self.next.target, *self.next.noise))
        return RecordedPass(self.snapshot, x, target, masks)

    @cached_property
    def sample(self) -> SamplePass:
        recorded, snapshot = self.alone, self.snapshot
        layers = tuple(recorded.layer_pass(layer, 0) for layer in range(self.problem.shape.layers))
        target, losses = copied(recorded.target[0]), copied(recorded.losses[0])
        return SamplePass(snapshot.step, snapshot.description, self.place, self.size, layers, target, losses)

    @cached_property
    def gradient(self) -> Floats:
        """Of the batch's loss, with the penalties."""
        objective = self.problem.objective(self.problem.predictor(self.snapshot.state.parameters))
        return copied(objective.gradient(self.next.x, self.next.target, self.next.noise))

    @cached_property
    def after(self) -> Floats:
        return self.update.after.astype(float)

    @cached_property
    def update(self) -> Update:
        return self.snapshot.update

    @property
    def is_pooled(self) -> bool:
        objective = self.problem.settings.objective
        return self.size > 1 or self.place is None or bool(objective.l1 or objective.l2)

    def _find(self, sample: Sample) -> tuple[Literal["train", "test"], int, int | None]:
        if isinstance(sample, DataPoint):
            count = len(getattr(self.problem.dataset, sample.part))
            drawn = np.arange(count)[shown_rows(count, MOST_POINTS)]
            if sample.place < len(drawn):
                row = int(drawn[sample.place])
                places = np.flatnonzero(self.next.rows == row) if sample.part == "train" else np.empty(0)
                return sample.part, row, int(places[0]) if len(places) else None
            sample = 0
        place = min(sample, self.size - 1)
        return "train", int(self.next.rows[place]), place


@lru_cache(maxsize=1)
def inspection_of(snapshot: RunSnapshot, sample: Sample) -> UpdateInspection:
    """The analyses of one frame share their work."""
    return UpdateInspection(snapshot, sample)


def copied(tensor: Tensor) -> Floats:
    return tensor.numpy().astype(float)


def existing(address: Address | None, shape: DenseShape) -> Address:
    return address if address and shape.has(address) else Address.in_layer(shape.layers - 1, 0, 0)
