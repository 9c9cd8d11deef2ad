"""Any torch module as a model. Its gradients come from autograd."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

import torch
from torch import Tensor, nn

from nnviz.model.activations import ACTIVATIONS
from nnviz.model.generator import FIXED_STATE, seeded
from nnviz.model.interface import Noise, Predictor
from nnviz.model.losses import Loss
from nnviz.model.module_source import ModuleSource
from nnviz.model.recording import record
from nnviz.model.tape import Tape


class ModuleOutputs(NamedTuple):
    sums: Tensor
    prediction: Tensor


class ModuleModel(Predictor):
    """Copying a module is slow, so models share one, and point its tensors at their own before they run it."""

    def __init__(self, source: ModuleSource, output: str, parameters: Tensor, loss: Loss) -> None:
        with torch.inference_mode(False):  # autograd refuses tensors that were made in inference mode
            super().__init__(parameters.clone(), loss)
            self.buffers = {name: buffer.clone() for name, buffer in source.first_buffers.items()}
        self._source, self._output = source, ACTIVATIONS[output]

    def forward(self, x: Tensor, noise: Noise = ()) -> ModuleOutputs:
        """In evaluation mode."""
        with self._running(is_training=False, noise=()) as module:
            return self._outputs(module(self._shaped(x)))

    def compute_gradient(self, x: Tensor, target: Tensor, noise: Noise, share: float) -> None:
        with torch.inference_mode(False), torch.enable_grad():
            with self._running(is_training=True, noise=noise) as module:
                result = module(self._shaped(x))
            self._backward(result, target, share)

    def record(self, x: Tensor, target: Tensor, noise: Noise = ()) -> Tape:
        with torch.inference_mode(False), torch.enable_grad():
            leaf = self._shaped(x).requires_grad_()
            with self._running(is_training=True, noise=noise) as module:
                result, tape = record(module, leaf.clone())  # a leaf could not be changed in place
            self._backward(result, target, 1, leaf)
        return tape

    def _backward(self, result: Tensor, target: Tensor, share: float, *also: Tensor) -> None:
        sums, prediction = self._outputs(result)
        upstream = self.loss.backward(prediction.detach(), target) * share
        trained = self._source.shared().trained
        gradients = torch.autograd.grad(
            sums if self.loss.fused_with_output else prediction, [*trained, *also], upstream, materialize_grads=True
        )
        flat = [gradient.reshape(-1) for gradient in gradients[: len(trained)]]
        torch.cat(flat, out=self.gradient[: self._source.table.trained])

    def _shaped(self, x: Tensor) -> Tensor:
        """A copy, as a module may change its input in place."""
        return x.to(self.parameters.dtype, copy=True).view(-1, *self._source.pickled.input_shape)

    def _outputs(self, result: Tensor) -> ModuleOutputs:
        result, ending = result.reshape(len(result), -1), self._source.ending
        if ending == "linear":
            return ModuleOutputs(result, self._output.forward(result))
        limits = torch.finfo(result.dtype)
        sums = result.clamp_min(limits.tiny).log() if ending == "softmax" else result.logit(limits.eps)
        return ModuleOutputs(sums, result)

    @contextmanager
    def _running(self, is_training: bool, noise: Noise) -> Iterator[nn.Module]:
        shared = self._source.shared()
        shared.bind(self.parameters, self.buffers, is_training)
        with seeded(noise[0] if noise else FIXED_STATE) if self._source.is_random[is_training] else nullcontext():
            yield shared.module
        if is_training:
            shared.read_buffers(self.buffers)
