"""What an analysis answers when it has no result."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Unavailable:
    """In place of a result: why there is none yet."""

    reason: str
