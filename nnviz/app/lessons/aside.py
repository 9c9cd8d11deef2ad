"""Puts slides on the session, and keeps the work that was there until the lesson is closed."""

from typing import NamedTuple

from nnviz.app.session import Saving, Session
from nnviz.app.undo import Memento, UndoHistory
from nnviz.spec.scene import Scene


class _Work(NamedTuple):
    memento: Memento
    history: UndoHistory
    saving: Saving | None


class Aside:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._work: _Work | None = None
        self.can_undo = False  # while a lesson is written, choosing a slide must not lose what was being set up

    def show(self, scene: Scene, step: int, name: str) -> None:
        session = self._session
        if session.slide_scene is None and session.frame:
            self._work = _Work(session.memento, session.history, session.saving)
            session.is_keeping_other_work, session.history = session.has_unsaved_work, UndoHistory()
        if not self.can_undo:
            session.history = UndoHistory()
        elif session.scene != session.slide_scene:
            session.history.remember(session.memento)
        session.take_up_slide(scene, step, name)

    def restore(self) -> None:
        """If the studio has moved on from the slide it stays so, and the earlier work is one undo away."""
        session, work, self._work = self._session, self._work, None
        slide, session.slide_scene, session.is_keeping_other_work = session.slide_scene, None, False
        if work and slide:
            session.history = work.history
            if session.scene.experiment == slide.experiment:
                session.saving = work.saving
                session.take_up(work.memento)
            else:
                session.history.remember(work.memento)
