"""nnviz: a desktop studio for teaching neural networks live."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nnviz.api.run import Run, build, load
    from nnviz.api.window import Shown, show
    from nnviz.spec.refusal import Refusal

__all__ = ["Refusal", "Run", "Shown", "build", "load", "show"]
_HOMES = {"Refusal": "spec.refusal", "Shown": "api.window", "show": "api.window"}


def __getattr__(name: str) -> object:
    """torch and Qt take seconds to load, so they wait until they are needed. See docs/python-api.md."""
    if name not in __all__:
        raise AttributeError(f"module 'nnviz' has no attribute {name!r}")
    return getattr(import_module(f"nnviz.{_HOMES.get(name, 'api.run')}"), name)


def __dir__() -> list[str]:
    return __all__
