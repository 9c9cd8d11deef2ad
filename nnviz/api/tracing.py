"""Finds the chain of layers in a module that is no plain Sequential, by recording one forward pass."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from nnviz.export.sequential import SineModule
from nnviz.spec.refusal import Refusal

# Each function's module, and the names of its arguments after the first.
_MODULES: dict[str, tuple[type[nn.Module], tuple[str, ...]]] = {
    "tanh": (nn.Tanh, ()),
    "relu": (nn.ReLU, ()),
    "sigmoid": (nn.Sigmoid, ()),
    "silu": (nn.SiLU, ()),
    "sin": (SineModule, ()),
    "leaky_relu": (nn.LeakyReLU, ("negative_slope",)),
    "gelu": (nn.GELU, ("approximate",)),
    "softmax": (nn.Softmax, ("dim",)),
    "log_softmax": (nn.LogSoftmax, ("dim",)),
    "dropout": (nn.Dropout, ("p",)),
}
_SAME_VALUES = ("flatten", "view", "reshape", "squeeze", "unsqueeze", "contiguous", "float", "double", "to")
_ABOUT_THE_SHAPE = ("size", "dim", "__get__", "__len__", "numel")


class _Recorder(TorchFunctionMode):
    def __init__(self, model: nn.Module, x: Tensor) -> None:
        super().__init__()
        self._linears = [module for module in model.modules() if type(module) is nn.Linear]
        self.latest, self.chain = x, nn.Sequential()

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        name, kwargs = func.__name__, kwargs or {}
        result = func(*args, **kwargs)
        if name in _ABOUT_THE_SHAPE and not isinstance(result, Tensor):
            return result
        if name not in (*_SAME_VALUES, "linear") and (name := name.removesuffix("_")) not in _MODULES:
            raise Refusal(f"its forward uses {name.strip('_')}")
        if not args or args[0] is not self.latest:
            raise Refusal("its forward has branches")
        if name == "linear":
            self.chain.append(self._linear(*args[1:], **kwargs))
        elif name == "dropout" and not kwargs.get("training", True):
            pass
        elif name in _MODULES:
            kind, options = _MODULES[name]
            given = dict(zip(options, args[1:], strict=False)) | {key: kwargs[key] for key in options if key in kwargs}
            self.chain.append(kind(**given))
        self.latest = result
        return result

    def _linear(self, weight: Tensor, bias: Tensor | None = None) -> nn.Linear:
        for linear in self._linears:
            if linear.weight is weight and linear.bias is bias:
                return linear
        raise Refusal("its forward uses weights outside a Linear")


def chain_of(model: nn.Module, x: Tensor) -> nn.Sequential:
    """A Sequential that computes the same, with the model's own Linear modules."""
    if _is_plain(model):
        return model  # type: ignore[return-value]
    modes, recorder = [module.training for module in model.modules()], _Recorder(model, traced := x.clone())
    try:
        with torch.no_grad(), torch.random.fork_rng(devices=[]):
            expected = model.eval()(x.clone())
            model.train()  # so that dropout is recorded
            with recorder:
                is_the_end = model(traced) is recorder.latest
            found = recorder.chain.eval()(x.reshape(len(x), -1).clone()) if is_the_end else None
        if found is None or not torch.allclose(found.flatten(), expected.flatten(), equal_nan=True):
            raise Refusal("its forward computes something else")
    except Refusal as refusal:
        raise Refusal(f"{type(model).__name__} is not a chain of Linear layers and activations: {refusal}.") from None
    except (RuntimeError, TypeError, ValueError, IndexError, AttributeError) as error:
        raise Refusal(f"{type(model).__name__} cannot be run on x: {' '.join(str(error).split())}") from None
    finally:
        for module, mode in zip(model.modules(), modes, strict=True):
            module.training = mode
    return recorder.chain


def _is_plain(module: nn.Module) -> bool:
    """A Sequential of torch's own modules, which can be read without running it."""
    if not isinstance(module, nn.Sequential) or type(module).forward is not nn.Sequential.forward:
        return False
    return all(
        _is_plain(each) if isinstance(each, nn.Sequential) else type(each).__module__.startswith(("torch.", "nnviz."))
        for each in module
    )
