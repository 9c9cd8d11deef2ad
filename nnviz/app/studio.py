"""All that is inside the window, in one theme. For another theme it is built anew from the session."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from nnviz.app.banner import Banner
from nnviz.app.panel.panel import Panel
from nnviz.app.session import Message, Session
from nnviz.app.transport import Transport
from nnviz.messages.frames import Frame
from nnviz.spec.scene import Scene
from nnviz.stage.stage import Stage
from nnviz.views.theme import Theme


class Studio(QWidget):
    def __init__(self, theme: Theme, session: Session, actions: Mapping[str, QAction], is_tall: bool) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click on the background takes the keys from a field
        self.theme, self._session = theme, session
        self.panel, self.stage, self.banner = Panel(theme, is_tall), Stage(theme), Banner(theme)
        self.transport = Transport(theme, actions, session.stop_at)
        gap = theme.px(8)
        middle = QVBoxLayout()
        middle.addWidget(self.banner)
        middle.addWidget(self.stage, 1)
        grid = QGridLayout(self)
        grid.setContentsMargins(gap, theme.px(3), gap, gap)
        grid.setSpacing(gap)
        grid.addWidget(self.panel, 0, 0)
        grid.addLayout(middle, 0, 1)
        grid.addWidget(self.transport, 1, 0, 1, 2)
        grid.setRowStretch(0, 1)
        grid.setColumnStretch(1, 1)
        for part in (self.panel, self.stage, self.transport):
            part.intended.connect(session.intend)
        session.scene_changed.connect(self.show_scene)
        session.frame_ready.connect(self.show_frame)
        session.said.connect(self.show_message)
        self.banner.dismissed.connect(lambda: session.say(None))
        self._scene: Scene | None = None

    def detach(self) -> None:
        self._session.scene_changed.disconnect(self.show_scene)
        self._session.frame_ready.disconnect(self.show_frame)
        self._session.said.disconnect(self.show_message)
        self.stage.intended.disconnect(self._session.intend)

    @Slot(object)
    def show_scene(self, scene: Scene) -> None:
        last, self._scene = self._scene, scene
        self.transport.show_pace(self._session.pace)
        self.panel.ghosts.show_company(scene.company)
        if last is None or _differs_in_more_than_changes(scene, last):
            self.panel.setVisible(scene.layout.panel and not scene.layout.enlarged)
            self.stage.show_scene(scene)

    @Slot(object)
    def show_frame(self, frame: Frame) -> None:
        self.panel.show_frame(frame)
        self.transport.show_frame(frame)
        self.stage.show_frame(frame)

    @Slot(object)
    def show_message(self, message: Message | None) -> None:
        if message is not None:
            self.panel.refresh()
        if message is not self.banner.message:
            self.banner.show_message(message)


def _differs_in_more_than_changes(scene: Scene, last: Scene) -> bool:
    """A drag adds a change at every move, which the views learn of from frames."""
    is_same_start = scene.experiment.start == last.experiment.start
    return not is_same_start or scene != last.having(experiment=scene.experiment)
