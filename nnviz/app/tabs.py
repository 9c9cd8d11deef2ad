"""A tab for each arrangement of views."""

from PySide6.QtCore import Slot

from nnviz.app.session import Session
from nnviz.messages.description import Description
from nnviz.messages.frames import Frame
from nnviz.spec.scene import Layout, Scene
from nnviz.stage.registry import ARRANGEMENTS
from nnviz.views.intents import Show
from nnviz.views.widgets.buttons import Segments


class Tabs(Segments):
    def __init__(self, session: Session) -> None:
        super().__init__((arrangement.title, arrangement.title, arrangement.tip) for arrangement in ARRANGEMENTS)
        self.setObjectName("tabs")
        self._session = session
        self._description: Description | None = None
        self.chosen.connect(self.arrange)
        session.scene_changed.connect(self._show_scene)
        session.frame_ready.connect(self._show_frame)
        self._show_scene(session.scene)

    def arrange(self, title: str) -> None:
        rows = next(arrangement.rows for arrangement in ARRANGEMENTS if arrangement.title == title)
        self._session.intend(Show("layout", Layout(rows=rows, panel=self._session.scene.layout.panel)))

    @Slot(object)
    def _show_scene(self, scene: Scene) -> None:
        for arrangement in ARRANGEMENTS:
            if arrangement.rows == scene.layout.rows:
                self.show_value(arrangement.title)

    @Slot(object)
    def _show_frame(self, frame: Frame) -> None:
        if frame.description is self._description:
            return
        self._description = frame.description
        fitting = [arrangement for arrangement in ARRANGEMENTS if arrangement.applies(frame.description)]
        for arrangement in ARRANGEMENTS:
            self.buttons[arrangement.title].setVisible(arrangement in fitting)
        if not any(self.buttons[arrangement.title].isChecked() for arrangement in fitting):
            self._session.rearrange(fitting[0].rows)
        self.adjustSize()
