"""What a user can say about a file when the reader's guess will not do."""

from dataclasses import dataclass
from typing import Literal

Mark = Literal[".", ","]


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out."""

    sheet: str | None = None
    encoding: str | None = None
    decimal: Mark | None = None
    header: bool | None = None
