"""The few controls that a slide offers."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSlider, QVBoxLayout

from nnviz.app.panel.rows import Row
from nnviz.app.session import Session
from nnviz.app.timeline import Timeline
from nnviz.messages.commands import Seek
from nnviz.messages.frames import Frame
from nnviz.spec.fields import Control
from nnviz.spec.lesson import TIMELINE
from nnviz.spec.lesson_form import SETTINGS
from nnviz.spec.settings import Settings
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import icon_button
from nnviz.views.widgets.flow_layout import FlowLayout

_NARROWEST, _WIDEST, _ROOM = 250, 440, 560  # limits on one control's width, and the width that they share


class SlideControls(QFrame):
    def __init__(self, theme: Theme, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._theme, self._session = theme, session
        self._flow = FlowLayout(theme.px(10))
        self.setObjectName("card")
        inside = QVBoxLayout(self)
        inside.setContentsMargins(theme.px(6), theme.px(3), theme.px(6), theme.px(3))
        inside.addLayout(self._flow)
        self.reset = icon_button(theme, "restore", "Reset to the initial weights (R)", size=20)
        self.play = icon_button(theme, "play", "Play or pause (Space)", size=20)
        self.timeline = Timeline(theme)
        self.timeline.setFixedHeight(theme.px(26))
        for part in (self.reset, self.play, self.timeline):
            self._flow.addWidget(part)
        self.reset.clicked.connect(actions["reset"].trigger)
        self.play.clicked.connect(actions["play"].trigger)
        self.timeline.sought.connect(lambda step: session.intend(Seek(step)))
        self.rows: dict[str, Row] = {}  # made when first offered
        self._keys: tuple[str, ...] = ()
        self._frame: Frame | None = None
        self._is_playing = False

    def offer(self, controls: tuple[str, ...]) -> bool:
        """Shows these controls, and returns whether any belongs to this widget. The rest are views' buttons."""
        self._keys = tuple(key for key in controls if key in SETTINGS)
        for key in self._keys:
            spec, name = Settings.owner(key)
            if key not in self.rows and (control := spec.mark(name, Control)):
                self.rows[key] = row = Row(self._theme, key, control, self._session.intend)
                self._flow.addWidget(row)
        share = _ROOM / max(1, len(self._keys) + (TIMELINE in controls))
        for part in (self.timeline, *self.rows.values()):
            is_dragged = part is self.timeline or part.findChild(QSlider)
            part.setFixedWidth(self._theme.px(min(max(share, _NARROWEST), _WIDEST) if is_dragged else _NARROWEST))
        self.timeline.setVisible(TIMELINE in controls)
        self.setVisible(is_needed := bool(self._keys) or TIMELINE in controls)
        self.refresh()
        return is_needed

    def show_frame(self, frame: Frame) -> None:
        last, self._frame = self._frame, frame
        if frame.playing != self._is_playing:
            self._is_playing = frame.playing
            self.play.setIcon(self._theme.icon("pause" if frame.playing else "play"))
        self.timeline.show_frame(frame)
        if last is None or frame.settings is not last.settings:
            self.refresh()

    def refresh(self) -> None:
        frame = self._frame
        for key, row in self.rows.items():
            row.setVisible(is_shown := key in self._keys and frame is not None and frame.settings.has_control(key))
            if is_shown and frame:
                row.show_frame(frame)
