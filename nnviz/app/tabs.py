"""A tab for each arrangement of views. The optimiser lab's tab also swaps the network for a surface, and back."""

from PySide6.QtCore import Signal, Slot

from nnviz.app.session import Session
from nnviz.app.undo import Memento
from nnviz.app.work import SavedState, Work
from nnviz.messages.description import Description
from nnviz.messages.frames import Frame
from nnviz.spec.examples import first_experiment
from nnviz.spec.scene import Layout, Scene
from nnviz.stage.arrangements import ARRANGEMENTS, LAB, RACE
from nnviz.stage.registry import VIEWS
from nnviz.views.intents import Show
from nnviz.views.widgets.buttons import Segments


class Tabs(Segments):
    changed = Signal()  # the available tabs or the selected one changed

    def __init__(self, session: Session) -> None:
        super().__init__((arrangement.title, arrangement.title, arrangement.tip) for arrangement in ARRANGEMENTS)
        self.setObjectName("tabs")
        self._session = session
        self.offered: list[str] = []
        self._description: Description | None = None
        self._left: dict[str, Memento] = {}  # each kind of model's state when the user last left its tabs
        self.chosen.connect(self.arrange)
        session.scene_changed.connect(self._show_scene)
        session.frame_ready.connect(self._show_frame)
        session.raced.connect(self._show_the_race)
        self._show_scene(session.scene)

    def arrange(self, title: str) -> None:
        session = self._session
        arrangement = next(arrangement for arrangement in ARRANGEMENTS if arrangement.title == title)
        layout = Layout(rows=arrangement.rows, in_columns=arrangement.in_columns, panel=session.scene.layout.panel)
        kind = "surface" if session.scene.experiment.model.kind == "surface" else "mlp"
        wanted = "surface" if arrangement is LAB else "mlp"
        if kind == wanted:
            session.intend(Show("layout", layout))
            return
        self._left[kind] = session.memento
        if (last := self._left.get(wanted)) is None:
            first = Scene().having(experiment=first_experiment(wanted))
            last = Memento(first, Work(saved=SavedState.of(first, 0)), 0)
        session.go_to(Memento(last.scene.having(layout=layout), last.work, last.step))

    @Slot(object)
    def _show_scene(self, scene: Scene) -> None:
        for arrangement in ARRANGEMENTS:
            if arrangement.rows == scene.layout.rows and not self.buttons[arrangement.title].isChecked():
                self.show_value(arrangement.title)
                self.changed.emit()

    @Slot(object)
    def _show_frame(self, frame: Frame) -> None:
        if frame.description == self._description:
            return
        self._description = description = frame.description
        fitting = [each for each in ARRANGEMENTS if each.suits(description)]
        # Always offer a way to the other kind of model: the lab's tab, or from the lab the first tab.
        leading = (*fitting, LAB, *ARRANGEMENTS[: LAB in fitting])
        offered = [each.title for each in ARRANGEMENTS if each in leading]
        if offered != self.offered:
            self.offered = offered
            self.changed.emit()
        views = (VIEWS[name] for row in self._session.scene.layout.rows for name in row)
        is_a_slide = self._session.slide_scene is not None and all(view.suits(description) for view in views)
        if not is_a_slide and not any(self.buttons[each.title].isChecked() for each in fitting):
            self._session.rearrange(fitting[0].rows, fitting[0].in_columns)

    @Slot()
    def _show_the_race(self) -> None:
        scene = self._session.scene
        if not scene.layout.shows("results") and scene.experiment.model.kind != "surface":
            self._session.rearrange(RACE.rows, RACE.in_columns)
