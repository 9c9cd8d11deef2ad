"""Shows slides in the session, and stashes the user's earlier work until the lesson is closed."""

from nnviz.app.session import Session
from nnviz.app.undo import Memento, UndoHistory
from nnviz.spec.scene import Scene


class StashedWork:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._waiting: tuple[Memento, UndoHistory] | None = None
        self.can_undo = False  # on while editing, so that choosing a slide does not lose the studio's state

    def show(self, scene: Scene, step: int, name: str) -> None:
        session = self._session
        if session.slide_scene is None and not session.has_no_work:
            self._waiting, session.history = (session.memento, session.history), UndoHistory()
        if not self.can_undo:
            session.history = UndoHistory()
        elif session.scene != session.slide_scene:
            session.history.remember(session.memento)
        session.take_up_slide(scene, step, name)

    def restore(self) -> None:
        """Restores the stashed work. If the user has edited the slide's run, puts it on the undo stack instead."""
        session, waiting, self._waiting = self._session, self._waiting, None
        slide, session.slide_scene = session.slide_scene, None
        if waiting and slide:
            memento, session.history = waiting
            if session.scene.experiment == slide.experiment:
                session.take_up(memento)
            else:
                session.history.remember(memento)
