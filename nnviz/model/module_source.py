"""A user's module, unpickled and examined: its parameters, its outputs, and whether it draws random numbers."""

import hashlib
import pickle
import sys
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache

import cloudpickle
import torch
from torch import Tensor, nn

from nnviz.messages.parameters import ArraySpec, ParameterTable
from nnviz.model.generator import FIXED_STATE, seeded, state_of
from nnviz.model.recording import record
from nnviz.model.tape import Tape
from nnviz.spec.module import PickledModule
from nnviz.spec.names import MAX_MODULE_PARAMETERS
from nnviz.spec.refusal import Refusal

# Operations that leave every value as it is.
RESHAPING = ("flatten", "view", "reshape", "squeeze", "unsqueeze", "contiguous", "float", "double", "to")
_TRIAL_ROWS = 3


def pickled(module: nn.Module, input_shape: tuple[int, ...], seed: int) -> PickledModule:
    name = type(module).__name__
    if (size := sum(parameter.numel() for parameter in module.parameters())) > MAX_MODULE_PARAMETERS:
        raise Refusal(f"{name} has {size:,} parameters. nnviz takes at most {MAX_MODULE_PARAMETERS:,}.")
    with explaining(f"{name} cannot be copied to another process"):
        content = cloudpickle.dumps(module)
    return PickledModule(name, input_shape, seed, hashlib.sha256(content).hexdigest(), content, tuple(sys.path))


def unpickled(source: PickledModule) -> nn.Module:
    sys.path += [path for path in source.import_paths if path not in sys.path]
    with explaining(f"{source.name} cannot be loaded"), torch.inference_mode(False):
        module: nn.Module = pickle.loads(source.content)
    return module


def loaded_state(module: nn.Module, values: Mapping[str, Tensor]) -> nn.Module:
    """Copies values into the module's parameters and buffers of those names."""
    with torch.no_grad():
        for name, tensor in (*module.named_parameters(), *module.named_buffers()):
            if name in values:
                tensor.copy_(values[name].reshape(tensor.shape))
    return module


@contextmanager
def explaining(what: str) -> Iterator[None]:
    """An error in the user's code is bad input, not a fault of nnviz."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        raise Refusal(f"{what}: {' '.join(str(error).split())}") from None


def trial_pass(module: nn.Module, x: Tensor) -> tuple[Tensor, Tape, bool]:
    """The output, its tape, and whether the pass drew random numbers. It may change the module's buffers."""
    with explaining(f"{type(module).__name__} cannot be run on x"), torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with seeded(FIXED_STATE):
            result, tape = record(module, x.clone())
            is_random = not torch.equal(FIXED_STATE, torch.get_rng_state())
    if not (isinstance(result, Tensor) and result.is_floating_point() and result.ndim and len(result) == len(x)):
        raise Refusal(f"{type(module).__name__} must return one tensor of floats, with a row for each row of x.")
    return result, tape, is_random


def ending_of(tape: Tape) -> str:
    """Whether a module ends with a "sigmoid" or a "softmax". Anything else is "linear": it gives logits or values."""
    last = next((node.operation for node in reversed(tape.nodes) if node.operation not in RESHAPING), "")
    return last.removesuffix("_") if last.removesuffix("_") in ("sigmoid", "softmax") else "linear"


class SharedModule:
    """One thread's copy of the module."""

    def __init__(self, module: nn.Module, table: ParameterTable) -> None:
        self.module, self._table = module, table
        self._parameters = [module.get_parameter(array.name) for array in table.arrays]
        self.trained = [parameter for parameter in self._parameters if parameter.requires_grad]
        self._buffer_owners = {
            name: (module.get_submodule(name.rpartition(".")[0]), name.rpartition(".")[2])
            for name, _ in module.named_buffers()
        }
        self._vector: Tensor | None = None
        self._is_training: bool | None = None

    def bind(self, vector: Tensor, buffers: Mapping[str, Tensor], is_training: bool) -> None:
        if vector is not self._vector:
            self._vector = vector
            with torch.inference_mode(False):
                for parameter, array in zip(self._parameters, self._table.arrays, strict=True):
                    parameter.data = array.view(vector)
        for name, (owner, key) in self._buffer_owners.items():
            owner._buffers[key] = buffers[name]
        if is_training != self._is_training:
            self._is_training = is_training
            self.module.train(is_training)

    def read_buffers(self, buffers: dict[str, Tensor]) -> None:
        """A module may replace a buffer instead of changing it."""
        for name, (owner, key) in self._buffer_owners.items():
            if (buffer := owner._buffers[key]) is not buffers[name] and buffer is not None:
                buffers[name] = buffer.detach()


class ModuleSource:
    def __init__(self, source: PickledModule) -> None:
        self.pickled, self._threads = source, threading.local()
        module = self._loaded()
        self.table, self.dtype = _table(module, source.name), next(module.parameters()).dtype
        self.first_buffers = {name: buffer.clone() for name, buffer in module.named_buffers()}
        self.has_batch_norm = any(isinstance(each, nn.modules.batchnorm._BatchNorm) for each in module.modules())

        x = torch.linspace(-1, 1, _TRIAL_ROWS, dtype=self.dtype).view(-1, *[1] * len(source.input_shape))
        x = x.expand(-1, *source.input_shape).contiguous()
        result, tape, is_random_in_evaluation = trial_pass(module.eval(), x)
        if not torch.allclose(result, trial_pass(module, x)[0], rtol=0, atol=0, equal_nan=True):
            raise Refusal(
                f"{source.name} gives another result each time, so its run could not be rewound. Keep its state in "
                "buffers, and draw its random numbers with torch."
            )
        self.is_random = {False: is_random_in_evaluation, True: trial_pass(module.train(), x)[2]}
        self.outputs, self.ending = result[0].numel(), ending_of(tape)
        self.values_per_row = sum(value.numel() for value in tape.values[1:]) // _TRIAL_ROWS
        # An array is used once for each position of its layer's output, as in a convolution.
        self.multiplications_per_row = sum(
            self.table[name].size * max(1, value.numel() // _TRIAL_ROWS // max(self.table[name].shape[:1], default=1))
            for node, value in zip(tape.nodes, tape.values[1:], strict=True)
            for name in node.parameters
        )

    def shared(self) -> SharedModule:
        if not hasattr(self._threads, "shared"):
            self._threads.shared = SharedModule(self._loaded(), self.table)
        shared: SharedModule = self._threads.shared
        return shared

    def first_parameters(self, seed: int) -> Tensor:
        module = self._loaded()
        if seed != self.pickled.seed:
            with torch.inference_mode(False), seeded(state_of(seed)):
                for layer in module.modules():
                    if hasattr(layer, "reset_parameters") and all(p.requires_grad for p in layer.parameters()):
                        layer.reset_parameters()  # type: ignore[operator]
        return torch.cat([module.get_parameter(array.name).detach().reshape(-1) for array in self.table.arrays])

    def _loaded(self) -> nn.Module:
        module = unpickled(self.pickled)
        is_double = all(parameter.dtype == torch.float64 for parameter in module.parameters())
        with torch.inference_mode(False):
            return module.to("cpu", torch.float64 if is_double else torch.float32)


@lru_cache(maxsize=4)
def source_of(module: PickledModule) -> ModuleSource:
    with torch.inference_mode(False):
        return ModuleSource(module)


def _table(module: nn.Module, summary: str) -> ParameterTable:
    """Trained weights, then trained biases, then frozen arrays, so that each kind is one slice of the vector."""
    specs = []
    for name, parameter in module.named_parameters():
        layer, _, own_name = name.rpartition(".")
        is_bias = "bias" in own_name
        specs.append(
            ArraySpec(
                name, tuple(parameter.shape), "bias" if is_bias else "weight", layer or name, parameter.requires_grad
            )
        )
    if not any(spec.trainable for spec in specs):
        raise Refusal(f"{summary} has no parameter to train.")
    ordered = sorted(specs, key=lambda spec: (not spec.trainable, spec.role == "bias"))
    return ParameterTable.of(ordered, summary, [spec.layer for spec in specs])
