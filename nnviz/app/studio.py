"""The window's contents, in one theme. It is rebuilt from the session when the theme changes."""

from collections.abc import Mapping

import shiboken6
from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from nnviz.app.banner import Banner
from nnviz.app.busy_sign import BusySign
from nnviz.app.message import Message
from nnviz.app.panel.panel import Panel
from nnviz.app.remarks import RemarkBanner
from nnviz.app.session import Session
from nnviz.app.starter import StarterBanner
from nnviz.app.transport import Transport
from nnviz.messages.frames import Frame
from nnviz.spec.scene import Scene
from nnviz.stage.stage import Stage
from nnviz.views.faults import attempt, show_or_fade
from nnviz.views.theme import Theme


class Studio(QWidget):
    def __init__(self, theme: Theme, session: Session, actions: Mapping[str, QAction], is_tall: bool) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # clicking the background takes the focus from a field
        self.theme, self._session = theme, session
        self.panel, self.stage, self.banner = Panel(theme, is_tall), Stage(theme), Banner(theme)
        self.remarks, self.starter = RemarkBanner(theme, session), StarterBanner(theme, session)
        self.stage.ask_also(self.remarks.queries)
        self.transport = Transport(theme, actions, session.stop_at)
        gap = theme.px(8)
        self._middle = middle = QVBoxLayout()
        middle.addWidget(self.banner)
        middle.addWidget(self.remarks)
        middle.addWidget(self.starter)
        middle.addWidget(self.stage, 1)
        self._row = QHBoxLayout()
        self._row.addWidget(self.panel)
        self._row.addLayout(middle, 1)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(gap, theme.px(3), gap, gap)
        self._column.setSpacing(gap)
        self._column.addLayout(self._row, 1)
        self._column.addWidget(self.transport)
        for part in (self.panel, self.stage, self.transport):
            part.intended.connect(session.intend)
        session.scene_changed.connect(self.show_scene)
        session.frame_ready.connect(self.show_frame)
        session.said.connect(self.show_message)
        self.banner.dismissed.connect(lambda: session.say(None))
        self.busy_sign = BusySign(theme, session, self)
        self._scene: Scene | None = None
        self._hosted: tuple[QWidget | None, ...] = (None, None, None)
        self._has_controls, self._is_muted = True, False

    def host(self, guest: QWidget | None, above: QWidget | None, beside: QWidget | None, with_controls: bool) -> None:
        """Shows `guest` in place of the views, which then send no requests, and other widgets above and beside."""
        before, self._hosted, self._has_controls = self._hosted, (guest, above, beside), with_controls
        if guest is not None:
            self.stage.hide()  # first, or the guest would squeeze the views, and they would lose their proportions
        places = ((self._middle, -1, 1), (self._column, 0, 0), (self._row, -1, 0))
        for old, new, (layout, index, stretch) in zip(before, self._hosted, places, strict=True):
            if old is not new and old is not None and shiboken6.isValid(old) and old.parentWidget() is self:
                layout.removeWidget(old)
                old.hide()
            if old is not new and new is not None:
                layout.insertWidget(index, new, stretch)
                new.show()
        self.transport.setVisible(with_controls)
        self.stage.setVisible(guest is None)
        self.stage.blockSignals(guest is not None)
        self._show_panel()
        self._advise(None if guest else self._session.frame)
        if guest is None and before[0] is not None:
            self._scene = self._session.scene
            self.stage.show_scene(self._scene)
            self.stage.ask_also(self.remarks.queries)
            self.setFocus()

    def mute(self, is_muted: bool) -> None:
        """Hides the banner, for a guest widget that shows messages itself."""
        self._is_muted = is_muted
        self.show_message(self._session.message)

    def detach(self) -> None:
        self._session.scene_changed.disconnect(self.show_scene)
        self._session.frame_ready.disconnect(self.show_frame)
        self._session.said.disconnect(self.show_message)
        self.stage.intended.disconnect(self._session.intend)

    @Slot(object)
    def show_scene(self, scene: Scene) -> None:
        last, self._scene = self._scene, scene
        attempt(self.transport.show_pace, self._session.pace)
        attempt(self.panel.ghosts.show_comparisons, scene.comparisons)
        if last is None or _differs_in_more_than_changes(scene, last):
            self._show_panel()
            if self._hosted[0] is None:
                attempt(self.starter.show_frame, self._session.frame)  # first, so that the views are sized once
                self.stage.show_scene(scene)

    @Slot(object)
    def show_frame(self, frame: Frame) -> None:
        for part in (self.panel, self.transport):
            show_or_fade(part, part.show_frame, frame)
        if self._hosted[0] is None:
            self._advise(frame)
            self.stage.show_frame(frame)

    @Slot(object)
    def show_message(self, message: Message | None) -> None:
        if message is not None:
            attempt(self.panel.refresh)
        if (shown := None if self._is_muted else message) is not self.banner.message:
            self.banner.show_message(shown)

    def _advise(self, frame: Frame | None) -> None:
        for banner in (self.remarks, self.starter):
            attempt(banner.show_frame, frame)

    def _show_panel(self) -> None:
        layout = self._session.scene.layout
        self.panel.setVisible(self._has_controls and layout.panel and not layout.enlarged)


def _differs_in_more_than_changes(scene: Scene, last: Scene) -> bool:
    """A drag adds a change on every mouse move. The views get those through frames, and need no new scene."""
    is_same_start = scene.experiment.start == last.experiment.start
    return not is_same_start or scene != last.having(experiment=scene.experiment)
