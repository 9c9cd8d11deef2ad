"""What a user asks for, through a view or a control."""

from dataclasses import dataclass
from typing import Any

from nnviz.messages.commands import Command
from nnviz.spec.fields import Spec


@dataclass(frozen=True)
class Show:
    """Replaces one part of the Scene: a view's options, the layout or the selection."""

    part: str
    value: Spec
    gesture: object = None  # undone together: intents of one drag's object, or of one text in quick succession


@dataclass(frozen=True, eq=False)
class Set:
    """Gives dotted keys new values: while the run goes on, or by restarting it if they define its start."""

    values: dict[str, Any]
    gesture: object = None


@dataclass(frozen=True)
class Complain:
    reason: str


Intent = Show | Set | Complain | Command
