"""While a run plays, results that are dear to work out or to paint sit out some frames."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from nnviz.messages.frames import Query

_EXPENSIVE_SECONDS = 0.0005
# A frame that paints for longer than this costs its dear result a frame's rest for each further step of time.
_EASY_PAINTING_SECONDS, _SECONDS_A_REST, _LONGEST_REST = 0.009, 0.0014, 9


@dataclass(eq=False)
class _Last:
    frame: int  # in which it was shown
    painting: float

    @property
    def next_frame(self) -> float:
        rest = (self.painting - _EASY_PAINTING_SECONDS) / _SECONDS_A_REST
        return self.frame + 1 + min(_LONGEST_REST, max(0, int(rest)))


class RefreshThrottle:
    def __init__(self) -> None:
        self.frame = 0
        self._expensive: dict[Query, _Last] = {}
        self._usual_painting = 0.0

    @property
    def is_painting_expensive(self) -> bool:
        return self._usual_painting > _EASY_PAINTING_SECONDS

    def keep_only(self, queries: Collection[Query]) -> None:
        self._expensive = {query: last for query, last in self._expensive.items() if query in queries}

    def note_answer(self, query: Query, seconds: float) -> None:
        before = self._expensive.pop(query, None)
        if seconds > _EXPENSIVE_SECONDS if query[1].is_expensive is None else query[1].is_expensive:
            self._expensive[query] = _Last(self.frame, before.painting if before else 0.0)

    def note_painting(self, seconds: float) -> None:
        for last in self._expensive.values():
            if last.frame == self.frame:
                last.painting = seconds
        self._usual_painting = min(seconds, self._usual_painting + _EXPENSIVE_SECONDS)

    def postponed(self, queries: Iterable[Query], is_hurried: bool) -> set[Query]:
        """Begins a frame. In a hurry, only the dear one that has waited longest goes."""
        self.frame += 1
        expensive = [query for query in queries if query in self._expensive]
        return {*expensive} - {*self._rested(expensive, self.frame)[: 1 if is_hurried else None]}

    def _rested(self, queries: Iterable[Query], frame: int) -> list[Query]:
        rested = [query for query in queries if self._expensive[query].next_frame <= frame]
        return sorted(rested, key=lambda query: self._expensive[query].frame)
