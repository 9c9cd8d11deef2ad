"""Records every operation of a torch module's forward pass, whatever Python code calls it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from nnviz.model.tape import Node, Tape


def record(module: nn.Module, x: Tensor) -> tuple[Tensor, Tape]:
    """The output, and its tape. The tape's gradients are filled in by a backward pass from that output."""
    recorder = _Recorder(module, x)
    with ExitStack() as hooks:
        for name, each in module.named_modules():
            hooks.enter_context(each.register_forward_pre_hook(partial(recorder.enter, name)))
            hooks.enter_context(each.register_forward_hook(recorder.leave))
        with recorder:
            return module(x), recorder.tape


class _Recorder(TorchFunctionMode):
    def __init__(self, module: nn.Module, x: Tensor) -> None:
        super().__init__()
        self.tape = Tape([], [], [])
        self._names = {id(parameter): name for name, parameter in module.named_parameters()}
        self._layers: list[str] = []
        self._positions: dict[int, tuple[int, Tensor]] = {}  # by id; holding the tensor keeps its id unique
        self._keep(x)

    def enter(self, name: str, *_: object) -> None:
        self._layers.append(name)

    def leave(self, *_: object) -> None:
        self._layers.pop()

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        arguments: dict[str | int, Any] = dict([*enumerate(args), *(kwargs or {}).items()])
        given = [id(tensor) for tensor in _tensors([*arguments.values()])]
        node = Node(
            self._layers[-1] if self._layers else "",
            func.__name__,
            tuple(self._positions[key][0] for key in given if key in self._positions and key not in self._names),
            tuple(self._names[key] for key in given if key in self._names),
            sum(key not in self._positions and key not in self._names for key in given),
            {key: value for key, value in arguments.items() if not [*_tensors(value)]},
        )
        result = func(*args, **(kwargs or {}))
        for tensor in _tensors(args[0] if node.operation == "__setitem__" else result):
            self.tape.nodes.append(node)
            self._keep(tensor)
        return result

    def _keep(self, tensor: Tensor) -> None:
        """Copies it, as a later operation may work in place."""
        position = len(self.tape.values)
        self._positions[id(tensor)] = position, tensor
        self.tape.values.append(tensor.detach().clone())
        self.tape.gradients.append(None)
        if tensor.requires_grad and id(tensor) not in self._names:
            tensor.register_hook(partial(self.tape.gradients.__setitem__, position))  # type: ignore[no-untyped-call]


def _tensors(value: object) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _tensors(item)
