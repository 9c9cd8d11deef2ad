"""Editing operations on a lesson. A beat is a slide's opening state or one of its actions."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from nnviz.app.lessons.draft import Draft
from nnviz.app.lessons.player import LessonPlayer
from nnviz.app.lessons.retaking import with_beat, with_new_changes_in_reach, with_the_studio
from nnviz.app.session import Message, Session
from nnviz.data.embedding import self_contained
from nnviz.spec.editing import first_difference
from nnviz.spec.lesson import Beat, Lesson, Place, Slide, walked, walked_to
from nnviz.spec.lesson_comments import origins_of, with_origins
from nnviz.spec.lesson_reading import lesson_from
from nnviz.spec.lesson_writing import lesson_values
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Scene

_NEW_TITLE = "New slide"


def as_read(lesson: Lesson) -> Lesson:
    """The lesson after a round trip through its file format, so that the author sees what others will open.

    Raises Refusal if the lesson could not be stored in a file.
    """
    return with_origins(lesson_from(lesson_values(lesson)), origins_of(lesson))


class Author(QObject):
    def __init__(self, session: Session, player: LessonPlayer, draft: Draft, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._player, self._draft = session, player, draft
        self._studio_edit: object = None  # the studio's top undo entry when the lesson was last edited
        self.is_in_the_studio = False  # true while the studio is shown with the editor open
        self._shown: Scene | None = None  # the studio's scene when it last matched the selected beat
        draft.changed.connect(self._note_the_studio)
        player.shown.connect(self._note_the_match)

    def first_slide(self) -> Lesson:
        lesson = as_read(Lesson("My lesson", (Slide(_NEW_TITLE, (self._taken(),)),)))
        self._note_the_match()
        return lesson

    def add_slide(self) -> None:
        with self.trying():
            at = self._player.place.slide + 1
            self._edit(self._player.lesson.splicing(at, at, Slide(_NEW_TITLE, (self._taken(),))), Place(at))
            self._note_the_match()

    def add_action(self) -> None:
        """If the run has only trained further since the previous beat, the action plays to that step; else it jumps."""
        with self.trying():
            before, beat = self._player.beat, self._taken()
            start = before.last_step if self._carries_on(before, beat) else 0
            self._splice_beats(1, 1, replace(beat, step=start, play=beat.step) if beat.step > start else beat)
            self._note_the_match()

    def retake(self) -> None:
        with self.trying():
            old, new = self._player.beat, self._taken()
            scene = new.scene if old.slow_motion is None else walked_to(new.scene, walked(old.scene))
            plays = old.play is not None and new.step > old.step
            steps: dict[str, Any] = {"play": new.step} if plays else {"step": new.step, "play": None}
            self._splice_beats(0, 1, replace(old, scene=scene, **steps))
            self._note_the_match()

    def keep_changes(self) -> bool:
        """Stores the studio's changes in the selected beat. Call this before leaving the beat. False if refused."""
        with self.trying():
            self._keep_changes()
            return True
        return False

    def time_beat(self, **values: Any) -> None:
        with self.trying():
            player, old = self._player, self._player.beat
            self._keep_changes()
            beat = with_new_changes_in_reach(replace(player.beat, **values), old)
            self._edit(self._with_slide(beats=with_beat(player.slide.beats, player.place.beat, beat)), player.place)
            self._show()

    def duplicate(self) -> None:
        player, at = self._player, self._player.place.slide + 1
        with self.trying():
            if player.place.beat:
                self._splice_beats(1, 1, player.beat)
            else:
                self._edit(player.lesson.splicing(at, at, player.slide), Place(at))

    def delete(self) -> None:
        lesson, (at, beat) = self._player.lesson, self._player.place
        with self.trying():
            if beat:
                self._splice_beats(0, 1)
            elif len(lesson.slides) == 1:
                raise Refusal("A lesson needs at least one slide.")
            else:
                self._edit(lesson.splicing(at, at + 1), Place(at))
            self._show()

    def move(self, by: int) -> None:
        """Moves the selected slide, or the selected action within its slide."""
        player, (at, beat) = self._player, self._player.place
        if beat and 0 < beat + by < len(beats := list(player.slide.beats)):
            beats.insert(beat + by, beats.pop(beat))
            self._draft.edit(self._with_slide(beats=tuple(beats)), Place(at, beat + by))
        elif not beat and 0 <= at + by < len(slides := list(player.lesson.slides)):
            slides.insert(at + by, slides.pop(at))
            self._draft.edit(replace(player.lesson, slides=tuple(slides)), Place(at + by))

    def write(self, key: str, value: Any) -> None:
        """Sets a field. `key` is a field of the slide, "answer" for an action's text, or "lesson.<field>"."""
        player, place = self._player, self._player.place
        if key == "answer":
            beats = list(player.slide.beats)
            beats[place.beat] = replace(player.beat, text=value)
            lesson = self._with_slide(beats=tuple(beats))
        elif key.startswith("lesson."):
            lesson = replace(player.lesson, **{key.partition(".")[2]: value})
        else:
            lesson = self._with_slide(**{key: value})
        self._draft.edit(lesson, place, (key, place) if isinstance(value, str) else None)

    def travel(self, back: bool) -> None:
        """Undoes or redoes the most recent edit, whether it was made in the studio or in the lesson."""
        session, draft = self._session, self._draft
        if back and session.history.past and (session.history.past[-1] is not self._studio_edit or not draft.past):
            session.undo()
        elif not back and not draft.future:
            session.redo()
        else:
            before = self._player.beat
            draft.travel(back)
            if replace(self._player.beat, text="") != replace(before, text=""):
                self._show()

    def pick(self, place: Place) -> None:
        lesson, left = self._player.lesson, self._player.place
        if not self.keep_changes():
            return
        self._player.reword(self._player.lesson, place)
        self._show()
        if self._player.lesson is not lesson:
            text = f"Slide {left.slide + 1} keeps what you changed. Undo takes that back."
            self._session.say(Message(text, is_alarm=False))

    @contextmanager
    def trying(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._session.say(Message(str(refusal)))
            self._player.moved.emit()  # resets the form's fields

    def _show(self) -> None:
        self._player.go(self._player.place, at_its_end=True)
        self._player.release()
        self._note_the_studio()

    def _note_the_studio(self) -> None:
        past = self._session.history.past
        self._studio_edit = past[-1] if past else None

    def _note_the_match(self) -> None:
        self._shown = self._session.scene

    def _keep_changes(self) -> None:
        session, player = self._session, self._player
        if not (self.is_in_the_studio and self._shown):
            return
        session.finish_edits()
        if session.scene != self._shown:
            beats = with_the_studio(player.slide.beats, player.place.beat, self._taken())
            self._edit(self._with_slide(beats=beats), player.place)
            self._note_the_match()

    def _taken(self) -> Beat:
        self._session.finish_edits()
        return Beat(self_contained(self._session.scene), self._session.memento.step or 0)

    def _carries_on(self, before: Beat, beat: Beat) -> bool:
        (read,) = as_read(Lesson("", (Slide("", (beat,)),))).slides
        is_same_race = before.scene.comparisons.rivals == read.scene.comparisons.rivals
        return is_same_race and first_difference(before.scene.experiment, read.scene.experiment) >= before.last_step

    def _with_slide(self, **values: Any) -> Lesson:
        at = self._player.place.slide
        return self._player.lesson.splicing(at, at + 1, replace(self._player.slide, **values))

    def _splice_beats(self, start: int, stop: int, *beats: Beat) -> None:
        """`start` and `stop` are counted from the present beat."""
        old, (slide, at) = self._player.slide.beats, self._player.place
        self._edit(self._with_slide(beats=(*old[: at + start], *beats, *old[at + stop :])), Place(slide, at + start))

    def _edit(self, lesson: Lesson, place: Place) -> None:
        self._draft.edit(as_read(lesson), place)
