"""During playback, results that are expensive to compute or to paint skip some frames."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from nnviz.messages.frames import Query

_EXPENSIVE_SECONDS = 0.0005
# An expensive result skips one frame for each _SECONDS_A_REST by which painting its frame took longer than
# _EASY_PAINTING_SECONDS, up to _LONGEST_REST frames.
_EASY_PAINTING_SECONDS, _SECONDS_A_REST, _LONGEST_REST = 0.009, 0.0014, 9


@dataclass(eq=False)
class _Last:
    frame: int  # the frame in which it was last shown
    painting: float
    least_rest: int

    @property
    def next_frame(self) -> float:
        rest = (self.painting - _EASY_PAINTING_SECONDS) / _SECONDS_A_REST
        return self.frame + 1 + min(_LONGEST_REST, max(self.least_rest, int(rest)))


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
            self._expensive[query] = _Last(self.frame, before.painting if before else 0.0, query[1].least_rest)

    def note_painting(self, seconds: float) -> None:
        for last in self._expensive.values():
            if last.frame == self.frame:
                last.painting = seconds
        self._usual_painting = min(seconds, self._usual_painting + _EXPENSIVE_SECONDS)

    def postponed(self, queries: Iterable[Query], is_hurried: bool) -> set[Query]:
        """Starts a frame and returns the queries to skip. If hurried, only the longest-waiting expensive one runs."""
        self.frame += 1
        expensive = [query for query in queries if query in self._expensive]
        return {*expensive} - {*self._rested(expensive, self.frame)[: 1 if is_hurried else None]}

    def _rested(self, queries: Iterable[Query], frame: int) -> list[Query]:
        rested = [query for query in queries if self._expensive[query].next_frame <= frame]
        return sorted(rested, key=lambda query: self._expensive[query].frame)
