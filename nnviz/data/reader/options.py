"""Options with which a user can override the reader's guesses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from nnviz.spec.refusal import Refusal

Mark = Literal[".", ","]
# Called many times a second with the fraction of the work done. It may raise, to cancel.
Report = Callable[[float], None]


@dataclass(frozen=True)
class ReadOptions:
    """None means: detect it automatically."""

    sheet: str | None = None
    encoding: str | None = None
    decimal: Mark | None = None
    header: bool | None = None
    categories: tuple[str, ...] | None = None  # columns in which every filled cell is a category


class Ambiguity(Refusal):
    """The file could be read two ways. The option `key` settles which."""

    def __init__(self, key: Literal["decimal", "header"], message: str) -> None:
        super().__init__(message)
        self.key = key

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return type(self), (self.key, str(self))
