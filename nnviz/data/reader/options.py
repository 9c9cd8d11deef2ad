"""What a user can say about a file when the reader's guess will not do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from nnviz.spec.refusal import Refusal

Mark = Literal[".", ","]
# Is told the share of the work that is done, many times a second. It may raise, to cancel.
Report = Callable[[float], None]


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out."""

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
