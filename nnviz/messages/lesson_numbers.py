"""Live numbers in a slide's text: the request that each needs, and how its value is read from a frame."""

import dataclasses
import importlib
import pkgutil
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, get_args

import numpy as np

from nnviz import messages
from nnviz.messages.frames import CURRENT, Frame, Query
from nnviz.messages.requests import PredictionRequest, Request, ScoresRequest, TrailsRequest
from nnviz.spec.address import Address
from nnviz.spec.comparisons import MAX_LANES, rival_name
from nnviz.spec.refusal import Refusal, quoted, suggest
from nnviz.spec.settings import SECTIONS

_FORM = re.compile(r"(?:lane(\d)\.)?([a-z]\w*)(?:\((.*)\))?((?:\.[a-z\d]\w*)*)(?::([+]?,?(?:\.\d[fge%])?))?", re.ASCII)
_LONGEST = 200
_SCORES = ("train_loss", "test_loss", "penalty", "train_accuracy", "test_accuracy")
_OF_THE_RUN = ("step", "epoch", "parameter_count", "seed")
_CALLS = {"weight": "layer, unit, input", "bias": "layer, unit", "predict": "x1, x2"}


@dataclass(frozen=True)
class LiveNumber:
    run: str
    name: str
    path: tuple[str, ...]
    form: str
    request: Request[Any] | None = None  # None if every frame has the value, or if a view must request it
    choice: str = ""  # selects among several requests of one type, by the value of one field

    @property
    def query(self) -> Query | None:
        return (self.run, self.request) if self.request else None

    def value(self, frame: Frame) -> float | str | None:
        """None until the run has answered."""
        if self.run not in frame.statuses:
            return None
        found = self._root(frame)
        for key in self.path:
            found = _part(found, key)
        if isinstance(found, np.generic):
            found = found.item()
        return found if isinstance(found, int | float | str) else None

    def _root(self, frame: Frame) -> Any:
        status = frame.statuses[self.run]
        if "." in self.name or self.name == "seed":
            value = frame.in_force(self.name, self.run)
            return "-".join(map(str, value)) if isinstance(value, tuple) and not self.path else value
        if self.name in _OF_THE_RUN:
            counts = {"step": status.step, "epoch": frame.epoch, "parameter_count": status.description.parameters.size}
            return counts[self.name]
        if self.name in ("weight", "bias") and isinstance(self.request, TrailsRequest):
            trails = frame.get(self.request, self.run)
            return (
                trails.track.values[-1, 0]
                if trails and trails.description.parameters.has(*self.request.first)
                else None
            )
        # Prefer a view's own request, so that the text agrees with the picture.
        kind = _requests().get(self.name)
        asked = [request for run, request in frame.results if run == self.run and type(request) is kind]
        chosen = (each for each in asked if not self.choice or self.choice in map(str, vars(each).values()))
        request = next((each for each in sorted(chosen, key=repr) if each != self.request), self.request)
        return frame.get(request, self.run) if request else None


@lru_cache(maxsize=1024)
def live_number(text: str) -> LiveNumber:
    if len(text) > _LONGEST or not (found := _FORM.fullmatch(text)):
        raise Refusal(f"{{{text[:60]}}} is no live number, such as {{test_accuracy:.1%}}. A plain brace is \\{{.")
    lane, name, arguments, rest, form = (group or "" for group in found.groups())
    if not 1 <= int(lane or 1) <= MAX_LANES:
        raise Refusal(f"{{{text}}}: lanes are counted from 1 to {MAX_LANES}.")
    run, path = rival_name(int(lane) - 1) if int(lane or 1) > 1 else CURRENT, tuple(rest.split(".")[1:])
    if name in _CALLS:
        outputs = ("outputs", *(path or ("0",))) if name == "predict" else path
        return LiveNumber(run, name, outputs, form, _call(name, arguments))
    if name in _SCORES:
        return LiveNumber(run, "scores", (name,), form or (".1%" if name.endswith("accuracy") else ""), ScoresRequest())
    if name in _OF_THE_RUN:
        return LiveNumber(run, name, path, form)
    if name in SECTIONS:
        _check_key(name, path, SECTIONS[name].file_keys())
        return LiveNumber(run, f"{name}.{path[0]}", path[1:], form)
    if name not in _requests():
        known = (*_OF_THE_RUN, *_SCORES, *_CALLS, *SECTIONS, *_requests())
        raise Refusal(f"no live number is called {quoted(name)}. {suggest(name, known)}")
    kind: Any = _requests()[name]
    if bases := get_args(kind.__orig_bases__[0]):
        _check_key(name, path, [key for result in get_args(bases[0]) or bases for key in _keys(result)])
    needs_a_view = any(field.default is dataclasses.MISSING for field in dataclasses.fields(kind))
    return LiveNumber(run, name, path, form, None if needs_a_view else kind(), arguments.strip())


def _call(name: str, arguments: str) -> Request[Any]:
    try:
        if name == "predict":
            x1, x2 = map(float, arguments.split(",") if "," in arguments else (arguments, "0"))
            if abs(x1) <= 1e15 and abs(x2) <= 1e15:
                return PredictionRequest(None, (x1, x2))
        else:
            indices = [int(index) for index in arguments.split(",")]
            if len(indices) == len(_CALLS[name].split(",")) and min(indices) >= 0:
                return TrailsRequest(1, (Address.in_layer(*indices),))
    except ValueError:
        pass
    raise Refusal(f"write {{{name}({_CALLS[name]})}}, with numbers.")


def _check_key(name: str, path: tuple[str, ...], keys: list[str]) -> None:
    if not path or path[0] not in keys:
        raise Refusal(f"{{{'.'.join((name, *path))}}} is no live number. {suggest(''.join(path[:1]), keys)}")


def _keys(kind: type) -> list[str]:
    """What may be read from a result: its fields and properties, and never a method."""
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    is_ours = kind.__module__.startswith("nnviz.")
    properties = [name for name, member in vars(kind).items() if is_ours and isinstance(member, property)]
    return [*fields, *getattr(kind, "_fields", ()), *properties]


def _part(whole: Any, key: str) -> Any:
    if isinstance(whole, dict):
        return whole.get(key)
    if (key.isdigit() or key == "last") and (isinstance(whole, tuple | list) or getattr(whole, "ndim", False)):
        index = len(whole) - 1 if key == "last" else int(key[:9])
        return whole[index] if 0 <= index < len(whole) else None
    return getattr(whole, key) if key in _keys(type(whole)) else None


@cache
def _requests() -> dict[str, type]:
    """Every request class, by the name used in slide text: LeastSquaresRequest is least_squares."""
    for module in pkgutil.iter_modules(messages.__path__):
        importlib.import_module(f"{messages.__name__}.{module.name}")
    names = {kind: kind.name_in_lessons or kind.__name__.removesuffix("Request") for kind in Request.__subclasses__()}
    return {re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower(): kind for kind, name in names.items()}
