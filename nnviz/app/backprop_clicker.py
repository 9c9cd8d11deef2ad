"""Steps through the stages of an update with Page Up and Page Down, the keys that a presentation clicker sends."""

from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QWidget

from nnviz.app.menus import Menus
from nnviz.app.session import Session
from nnviz.spec.scene import Scene
from nnviz.views.backprop.animation.view import BackpropView
from nnviz.views.backprop.close_up.view import CloseUpView
from nnviz.views.view import View

_V = TypeVar("_V", bound=View)


class Clicker(QObject):
    def __init__(self, window: QWidget, session: Session, menus: Menus) -> None:
        super().__init__(window)
        self._window = window
        menus.run.addSeparator()
        self._actions = [
            menus.add(menus.run, "next stage", "Backprop: one stage on", partial(self._press, 1), "PgDown", "N"),
            menus.add(menus.run, "last stage", "Backprop: one stage back", partial(self._press, -1), "PgUp", "P"),
            menus.add(menus.run, "slow motion", "Backprop: play or pause", self._toggle_playing, "B"),
        ]
        session.scene_changed.connect(self._show_scene)
        self._show_scene(session.scene)

    @Slot(object)
    def _show_scene(self, scene: Scene) -> None:
        for action in self._actions:
            action.setEnabled(scene.layout.shows("backprop") or scene.layout.shows("close_up"))

    def _shown(self, kind: type[_V]) -> _V | None:
        return next((view for view in self._window.findChildren(kind) if view.isVisible()), None)

    def _press(self, by: int) -> None:
        close_up = self._shown(CloseUpView)
        if close_up and close_up.chain.reveal(by):
            return
        if animation := self._shown(BackpropView):
            animation.advance(by)
        elif close_up:
            close_up.advance(by)

    def _toggle_playing(self) -> None:
        if animation := self._shown(BackpropView):
            animation.toggle_playing()
