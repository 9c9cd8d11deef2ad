"""Moves through a lesson. One press of the clicker does the next thing, whatever that is."""

from PySide6.QtCore import QObject, Signal, Slot

from nnviz.app.lessons.stashed_work import StashedWork
from nnviz.app.session import Session
from nnviz.messages.backprop import Derivation, Operations, SampleTrace
from nnviz.messages.commands import LimitCurves, Pause, Play, SetPace, StopAt
from nnviz.messages.frames import Frame
from nnviz.spec.experiment import Experiment
from nnviz.spec.lesson import TO_THE_END, Beat, Lesson, Place, Slide, walked, walked_to
from nnviz.spec.scene import Scene
from nnviz.views.backprop.stages import WALKING
from nnviz.views.intents import Show


class LessonPlayer(QObject):
    jumped = Signal()  # the run is about to be replaced
    shown = Signal()  # the session has the beat's scene
    moved = Signal()  # the place or its text has changed

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self.stashed_work = session, StashedWork(session)
        self.lesson = Lesson("", (Slide("", (Beat(Scene()),)),))
        self.place = Place()
        self._has_arrived = True  # whether the run has reached the beat's last step
        self._arrived_with: Experiment | None = None
        self._is_altered = False  # whether the user has edited the run since then
        self._is_playing = False
        session.frame_ready.connect(self._on_frame)
        session.scene_changed.connect(self._on_scene)

    @property
    def is_played(self) -> bool:
        """Whether the run has reached the step that the beat's text describes, and has not been edited since."""
        return self._has_arrived and not self._is_altered

    @property
    def slide(self) -> Slide:
        return self.lesson.slides[self.place.slide]

    @property
    def beat(self) -> Beat:
        return self.slide.beats[self.place.beat]

    def reword(self, lesson: Lesson, place: Place) -> None:
        """Switches to another lesson or place without touching the run."""
        slide = min(place.slide, len(lesson.slides) - 1)
        self.lesson, self.place = lesson, min(Place(slide, place.beat), lesson.end_of(slide))
        self.moved.emit()

    def go(self, place: Place, at_its_end: bool = False) -> None:
        self.place = place
        beat, session = self.beat, self._session
        self._arrived_with, self._is_altered = None, False
        self._has_arrived, self._is_playing = False, beat.play is not None and not at_its_end
        self.jumped.emit()
        scene, step = (beat.last_scene, beat.last_step) if at_its_end else (beat.scene, beat.step)
        session.send(LimitCurves(self.slide.furthest_shown(place.beat)))
        self.stashed_work.show(scene, step, f"Slide {place.slide + 1}")
        self.shown.emit()
        # Bypass the session, so that it still remembers the user's own speed and stop step.
        session.engine.send(SetPace(self._pace()))
        session.engine.send(StopAt(beat.play))
        if self._is_playing:
            session.engine.send(Play())
        self.moved.emit()

    def press(self, by: int) -> None:
        if by > 0 and self._is_playing and not self._has_arrived:
            self.go(self.place, at_its_end=True)
        elif (stage := self._stage_after(by)) is not None:
            self._session.intend(Show("backprop", walked_to(self._session.scene, stage).backprop, WALKING))
        elif place := (self.lesson.after if by > 0 else self.lesson.before)(self.place):
            self.go(place, at_its_end=by < 0)

    def next_press(self) -> tuple[str, str]:
        """A description of what the next press will do, and the answer that it will reveal."""
        if self._is_playing and not self._has_arrived:
            return f"skip to step {self.beat.last_step:,}", self.beat.text
        if self._stage_after(1) is not None:
            return "the next factor" if self._session.scene.backprop.revealed else "the next stage", ""
        if (place := self.lesson.after(self.place)) is None or not place.beat:
            return "the next slide" if place else "nothing, this is the end", ""
        beat = self.slide.beats[place.beat]
        if beat.play is not None:
            return f"play to step {beat.play:,}", beat.text
        if beat.step != self.beat.last_step:
            return f"jump to step {beat.step:,}", beat.text
        return "show the answer" if beat.text else "change the picture", beat.text

    def release(self) -> None:
        """Hands the run back to the studio, restoring the user's speed and stop step."""
        session = self._session
        if self._is_playing:
            session.engine.send(Pause())
        self._is_playing, self._arrived_with = False, None
        session.engine.send(SetPace(session.pace))
        session.engine.send(session.stop_at)
        session.send(LimitCurves(None))

    def _pace(self) -> float:
        """The speed for Space: that of the slide's next playing action, or else of its previous one."""
        beats, at = self.slide.beats, self.place.beat
        paces = ((beat.play - beat.step) / beat.seconds for beat in (*beats[at:], *beats[at::-1]) if beat.play)
        return next(paces, self._session.pace)

    def _stage_after(self, by: int) -> int | None:
        """The stage or chain-rule factor that a press leads to in a slow-motion beat, or None if it leaves the beat."""
        beat, scene = self.beat, self._session.scene
        if beat.slow_motion is None or scene.experiment != beat.scene.experiment:
            return None
        last = min(beat.slow_motion, _length(scene, self._session.frame))
        place = min(walked(scene), last) + by
        # A press may come before the first frame, which gives the number of stages.
        if walked(scene) == last == TO_THE_END or not walked(beat.scene) <= place <= last:
            return None
        return place

    @Slot(object)
    def _on_frame(self, frame: Frame) -> None:
        goal = self.beat.last_step
        if not self._has_arrived and (frame.step == goal or (frame.divergence and frame.step < goal)):
            self._has_arrived, self._arrived_with = True, self._session.scene.experiment
            self.moved.emit()

    @Slot(object)
    def _on_scene(self, scene: Scene) -> None:
        if self._arrived_with and (scene.experiment != self._arrived_with) != self._is_altered:
            self._is_altered = not self._is_altered
            self.moved.emit()


def _length(scene: Scene, frame: Frame | None) -> int:
    for result in frame.results.values() if frame else ():
        if scene.backprop.revealed and isinstance(result, Derivation):
            return sum(len(each.signed_terms()) for each in (*result.chain, *result.checks, *result.update))
        if not scene.backprop.revealed and isinstance(result, SampleTrace | Operations):
            return len((result if isinstance(result, SampleTrace) else result.journey).stages) - 1
    return TO_THE_END
