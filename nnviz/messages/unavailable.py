"""What an analysis answers when it has no result."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Unavailable:
    """Returned in place of a result, with the reason why there is none yet."""

    reason: str
