"""What the banner says."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from nnviz.messages.commands import Command, Play, Restart, Seek
from nnviz.messages.frames import Divergence

Actions = tuple[tuple[str, Callable[[], None]], ...]  # a button for each


@dataclass(frozen=True)
class Message:
    text: str
    actions: Actions = ()
    is_alarm: bool = True
    stays: bool = False  # until it is dismissed, as alarms and questions do


def explained(divergence: Divergence, intend: Callable[[Command], None]) -> Message:
    def start_again() -> None:
        intend(Restart(divergence.values))
        intend(Play())

    rewind = f"Rewind to step {divergence.calm_step:,}", partial(intend, Seek(divergence.calm_step))
    cures = [(f"{divergence.remedy} and restart", start_again)] if divergence.remedy else []
    return Message(str(divergence), (rewind, *cures))
