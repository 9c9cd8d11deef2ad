"""Keeps errors out of Qt's own code: PySide6 6.12 crashes if a `sizeHint`, or an item's `paint`, raises one."""

import sys
from collections.abc import Callable, Iterator
from functools import wraps
from inspect import getattr_static, isfunction
from typing import Any

from PySide6.QtCore import QObject, QRectF, QSize, Qt
from PySide6.QtWidgets import QGraphicsItem

# What Qt calls, besides the handlers named "...Event", and what makes an answer that does no harm.
ANSWERS: dict[str, Callable[[], object]] = {
    **dict.fromkeys(("event", "eventFilter", "hasHeightForWidth", "setData"), bool),
    **dict.fromkeys(("count", "heightForWidth", "rowCount", "columnCount"), int),
    **dict.fromkeys(("sizeHint", "minimumSize", "minimumSizeHint"), QSize),
    **dict.fromkeys(("paint", "setGeometry", "showPopup", "addItem", "highlightBlock"), lambda: None),
    **dict.fromkeys(("itemAt", "takeAt", "data", "headerData"), lambda: None),
    "boundingRect": QRectF,
    "flags": lambda: Qt.ItemFlag.NoItemFlags,
}
_guarded: set[type] = set()


def guard_overrides() -> None:
    """Of each class of nnviz that has been loaded since the last call. Their errors go to sys.excepthook."""
    for kind in {*_descendants(QObject), *_descendants(QGraphicsItem)} - _guarded:
        _guarded.add(kind)
        if kind.__module__.startswith("nnviz."):
            _guard(kind)


def _descendants(kind: type) -> Iterator[type]:
    child: type
    for child in kind.__subclasses__():
        yield child
        yield from _descendants(child)


def _guard(kind: type) -> None:
    native = next(base for base in kind.__mro__ if base.__module__.startswith("PySide6."))
    written = {name for base in kind.__mro__[: kind.__mro__.index(native)] for name in vars(base)}
    for name in written:
        if (name in ANSWERS or name.endswith("Event")) and hasattr(native, name):
            method = getattr_static(kind, name)
            if isfunction(method) and not hasattr(method, "__wrapped__"):
                setattr(kind, name, _guarding(method, ANSWERS.get(name, lambda: None)))


def _guarding(method: Callable[..., object], answer: Callable[[], object]) -> Callable[..., object]:
    @wraps(method)
    def guarded(self: object, *arguments: Any) -> object:
        try:
            return method(self, *arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return answer()

    return guarded
