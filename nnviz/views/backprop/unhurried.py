"""Views that are full of numbers, which nobody can read at the pace of training."""

import time

from nnviz.messages.frames import Frame
from nnviz.views.view import View

_READING_SECONDS = 0.15


class UnhurriedView(View):
    """Skips frames while training plays, and leaves the time to training. It never skips a paused one."""

    part = "backprop"
    _next_due = 0.0

    def show_frame(self, frame: Frame) -> None:
        if not frame.playing or time.perf_counter() >= self._next_due:
            self._next_due = time.perf_counter() + _READING_SECONDS
            super().show_frame(frame)
