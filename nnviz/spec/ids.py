"""Ids for things that two processes must recognise: commands, drags, histories and data sets."""

import uuid
from dataclasses import dataclass, field


def new_id() -> int:
    return uuid.uuid4().int


@dataclass(frozen=True, eq=False)
class HasId:
    """Equal to its own copies in any process, and to nothing else. Subclasses are dataclasses with `eq=False`."""

    id: int = field(default_factory=new_id, kw_only=True, repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HasId) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)
