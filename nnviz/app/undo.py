"""The undo history, stored as the Scenes to go back to."""

import time
from collections import deque
from dataclasses import dataclass, replace

from nnviz.app.work import Work
from nnviz.spec.scene import Scene

_MOST_KEPT = 200
# A gesture identified by a string, such as turning the wheel, ends after a pause of this length.
_GESTURE_SECONDS = 0.8


@dataclass(frozen=True)
class Memento:
    scene: Scene
    work: Work
    step: int | None  # the run's step; None if only the views were changed


class UndoHistory:
    def __init__(self) -> None:
        self.past: deque[Memento] = deque(maxlen=_MOST_KEPT)
        self.future: deque[Memento] = deque()
        self._gesture: tuple[object, float] = (None, 0.0)

    def remember(self, before: Memento, gesture: object = None) -> None:
        last, when = self._gesture
        has_lapsed = isinstance(gesture, str) and time.monotonic() - when > _GESTURE_SECONDS
        if gesture is None or gesture != last or has_lapsed:
            self.past.append(before)
        self.future.clear()
        self._gesture = gesture, time.monotonic()

    def end_gesture(self) -> None:
        self._gesture = None, 0.0

    def travel(self, back: bool, now: Memento) -> Memento | None:
        source, destination = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return None
        memento = source.pop()
        destination.append(replace(now, step=None) if memento.step is None else now)
        self.end_gesture()
        return memento
