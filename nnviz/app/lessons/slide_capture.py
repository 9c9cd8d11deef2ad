"""Renders slides that are not being shown, using a separate session."""

from PySide6.QtCore import QObject, QSize, QTimer, Signal

from nnviz.app.engine_restarter import EngineRestarter
from nnviz.app.session import Session
from nnviz.messages.commands import LimitCurves, Pause
from nnviz.spec.lesson import Lesson, Place
from nnviz.stage.offscreen import discard, has_queued_work, show_offscreen
from nnviz.stage.slide import SlideWidget, slide_theme
from nnviz.views.theme import Theme

_TICK_MS = 60
_QUIET_TICKS = 4  # views ask for more once they have seen their first results


class SlideCapture(QObject):
    taken = Signal(object)  # the SlideWidget, ready to be grabbed

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._session: Session | None = None  # created on first use, as it starts its own engine process
        self._slide: SlideWidget | None = None
        self._quiet_ticks, self._is_closed = 0, False
        self._watching = QTimer(self, interval=_TICK_MS)
        self._watching.timeout.connect(self._look)

    def take(self, lesson: Lesson, place: Place, theme: Theme, size: QSize) -> None:
        """Starts capturing a place in the lesson as it looks after playing. Cancels any capture in progress."""
        if self._is_closed:  # a late frame may still reach the console, and a new process would never be stopped
            return
        beat, theme = lesson.slides[place.slide].beats[place.beat], slide_theme(theme, size)
        if self._session is None:
            self._session = Session(self)
            EngineRestarter(self._session)
        if self._slide is None or self._slide.theme != theme:
            self._discard_the_slide()
            self._slide = SlideWidget(theme)
            self._slide.intended.connect(self._session.intend)
            self._session.frame_ready.connect(self._slide.show_frame)
        show_offscreen(self._slide, size)
        self._slide.show_slide(lesson, place)
        self._slide.show_scene(beat.last_scene, with_next_frame=True)
        self._session.send(LimitCurves(lesson.slides[place.slide].furthest_shown(place.beat)))
        self._session.take_up_slide(beat.last_scene, beat.last_step)
        self._quiet_ticks = 0
        self._watching.start()

    def give_way(self) -> bool:
        """Pauses the capture, and returns whether one was running. Asking for the same picture again resumes it."""
        if is_at_work := self._watching.isActive():
            self._watching.stop()
        if is_at_work and self._session:
            self._session.intend(Pause())
        return is_at_work

    def close(self) -> None:
        self._is_closed = True
        self._watching.stop()
        self._discard_the_slide()
        if self._session:
            self._session.close()

    def _discard_the_slide(self) -> None:
        if self._slide:
            discard(self._slide)
        self._slide = None

    def _look(self) -> None:
        is_quiet = self._session and self._session.engine.is_idle and self._slide and not has_queued_work(self._slide)
        self._quiet_ticks = self._quiet_ticks + 1 if is_quiet else 0
        if self._quiet_ticks == _QUIET_TICKS:
            self._watching.stop()
            self.taken.emit(self._slide)
