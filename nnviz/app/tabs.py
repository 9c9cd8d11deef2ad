"""Knows which arrangement is shown and which are on offer. The optimiser lab also swaps the model for a surface."""

from PySide6.QtCore import QObject, Signal, Slot

from nnviz.app.session import Session
from nnviz.app.undo import Memento
from nnviz.app.work import SavedState, Work
from nnviz.messages.description import Description
from nnviz.messages.frames import Frame
from nnviz.spec.examples import first_experiment
from nnviz.spec.scene import Layout, Scene
from nnviz.stage.arrangements import ARRANGEMENTS, BY_TITLE, LAB, RACE, Arrangement, Tab
from nnviz.stage.registry import VIEWS
from nnviz.views.intents import Show


class Tabs(QObject):
    changed = Signal()  # the arrangements on offer or the current one changed

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.current = ARRANGEMENTS[0]
        self.offered: list[str] = []  # titles of arrangements
        self._last: dict[Tab, Arrangement] = {}
        self._description: Description | None = None
        self._left: dict[str, Memento] = {}  # the model and the surface, as the user last left each for the other
        self._left_description: Description | None = None  # of that model
        session.scene_changed.connect(self._show_scene)
        session.frame_ready.connect(self._show_frame)
        session.raced.connect(self._show_the_race)
        self._show_scene(session.scene)

    def choice_in(self, tab: Tab) -> Arrangement | None:
        """What a click on the tab shows: its last arrangement if that is on offer, or else the first that is."""
        inside = [each for each in ARRANGEMENTS if each.group is tab and each.title in self.offered]
        return self._last[tab] if self._last.get(tab) in inside else next(iter(inside), None)

    def arrange(self, title: str) -> None:
        session, arrangement = self._session, BY_TITLE[title]
        layout = Layout(rows=arrangement.rows, in_columns=arrangement.in_columns, panel=session.scene.layout.panel)
        kind = "surface" if session.scene.experiment.model.kind == "surface" else "mlp"
        wanted = "surface" if arrangement is LAB else "mlp"
        if kind == wanted:
            session.intend(Show("layout", layout))
            return
        self._left[kind] = session.memento
        if arrangement is LAB:
            self._left_description = self._description
        if (last := self._left.get(wanted)) is None:
            first = Scene().having(experiment=first_experiment(wanted))
            last = Memento(first, Work(saved=SavedState.of(first, 0)), 0)
        session.go_to(Memento(last.scene.having(layout=layout), last.work, last.step))

    @Slot(object)
    def _show_scene(self, scene: Scene) -> None:
        shown = next((each for each in ARRANGEMENTS if each.rows == scene.layout.rows), self.current)
        if shown is not self.current:
            self.current = self._last[shown.group] = shown
            self.changed.emit()

    @Slot(object)
    def _show_frame(self, frame: Frame) -> None:
        if frame.description == self._description:
            return
        self._description = description = frame.description
        if (offered := self._offered_for(description)) != self.offered:
            self.offered = offered
            self.changed.emit()
        views = (VIEWS[name] for row in self._session.scene.layout.rows for name in row)
        is_a_slide = self._session.slide_scene is not None and all(view.suits(description) for view in views)
        if not is_a_slide and not self.current.suits(description):
            fitting = [each for each in ARRANGEMENTS if each.suits(description)]
            # Stay in the same tab, unless a file has just taken the lab's place.
            nearby = [each for each in fitting if each.group is self.current.group and self.current is not LAB]
            best = (nearby or fitting)[0]
            self._session.rearrange(best.rows, best.in_columns)

    def _offered_for(self, description: Description) -> list[str]:
        """In the lab, the other arrangements lead back to the model that was left, or else to the first experiment."""
        model = self._left_description if description.has("surface") else description
        if model is None:
            return [each.title for each in ARRANGEMENTS if each is LAB or each is _first_in(each.group)]
        return [each.title for each in ARRANGEMENTS if each is LAB or each.suits(model)]

    @Slot()
    def _show_the_race(self) -> None:
        scene = self._session.scene
        if not scene.layout.shows("results") and scene.experiment.model.kind != "surface":
            self._session.rearrange(RACE.rows, RACE.in_columns)


def _first_in(tab: Tab) -> Arrangement:
    return next(each for each in ARRANGEMENTS if each.group is tab)
