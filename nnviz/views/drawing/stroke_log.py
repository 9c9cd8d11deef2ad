"""Turns strokes into changes of [data] that stay small, however much has been drawn before."""

import time

from nnviz.spec.data import DataSpec
from nnviz.spec.strokes import Stroke, split_strokes

_LONGEST_DRAWING = 300  # characters, past which finished strokes are moved into `drawn`
_IN_FLIGHT_SECONDS = 1.0


class StrokeLog:
    def __init__(self) -> None:
        self._settled: list[str] = []
        self._recent: list[str] = []
        self._sent_at: float | None = None  # until a frame shows what was sent

    def see(self, data: DataSpec) -> None:
        if self._sent_at is not None and data.strokes == (*self._settled, *self._recent):
            self._sent_at = None

    def begin(self, data: DataSpec, plane: tuple[str, ...]) -> None:
        """Carries on from the run's strokes, or from the last ones sent if those are still on their way."""
        if self._sent_at is None or time.monotonic() - self._sent_at > _IN_FLIGHT_SECONDS:
            is_ours = data.drawn_on in (None, plane)
            self._settled = [*split_strokes(data.drawn)] if is_ours else []
            self._recent = [*split_strokes(data.drawing)] if is_ours else []

    def finish(self, stroke: Stroke) -> None:
        self._recent.append(str(stroke))

    def change(
        self, data: DataSpec, plane: tuple[str, ...], stroke: Stroke | None, is_playing: bool
    ) -> dict[str, object]:
        """`stroke` is one that is still being drawn.

        A change of the same keys at the same step replaces the last one, so a paused run gets all the keys every
        time. A playing run keeps every change, so it gets only the latest strokes where that will do.
        """
        self._sent_at = time.monotonic()
        unfinished = [str(stroke)] if stroke else []
        is_current = data.drawn_on == plane and split_strokes(data.drawn) == tuple(self._settled)
        if is_playing and is_current and sum(map(len, self._recent)) < _LONGEST_DRAWING:
            return {"data.drawing": "; ".join(self._recent + unfinished)}
        self._settled, self._recent = self._settled + self._recent, []
        return {"data.drawn": "; ".join(self._settled), "data.drawing": "; ".join(unfinished), "data.drawn_on": plane}
