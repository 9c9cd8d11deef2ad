"""What a user asks for, through a view or a control."""

from dataclasses import dataclass
from typing import Any

from nnviz.messages.commands import Apply, Command
from nnviz.spec.changes import LiveChange
from nnviz.spec.fields import Spec
from nnviz.spec.refusal import Refusal


@dataclass(frozen=True)
class Show:
    """Replaces one part of the Scene: a view's options, the layout or the selection."""

    part: str
    value: Spec
    gesture: object = None  # undone together: intents of one drag's id, or of one text in quick succession


@dataclass(frozen=True, eq=False)
class Set:
    """Gives dotted keys new values: while the run goes on, or by restarting it if they define its start."""

    values: dict[str, Any]
    gesture: object = None


@dataclass(frozen=True)
class Complain:
    reason: str


@dataclass(frozen=True, eq=False)
class StartRace:
    """Restarts with these values, beside rivals that have their own."""

    values: dict[str, Any]
    rivals: tuple[dict[str, Any], ...] = ()


@dataclass(frozen=True)
class Follow:
    """Makes a rival or a ghost the current run."""

    name: str


Intent = Show | Follow | Set | StartRace | Complain | Command


def changing(gesture: object, **change: object) -> Apply | Complain:
    """An edit of the network, with the keys of a Change."""
    try:
        return Apply(LiveChange.read({"step": 0, **change}), gesture)
    except Refusal as refusal:
        return Complain(str(refusal))
