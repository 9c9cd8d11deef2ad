"""Steps through the stages of an update with Page Up and Page Down, the keys that a presentation clicker sends."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Slot

from nnviz.app.menus import Menus
from nnviz.app.session import Session
from nnviz.spec.scene import Scene
from nnviz.stage.stage import Stage
from nnviz.views.backprop.animation.view import BackpropView
from nnviz.views.backprop.close_up.view import CloseUpView
from nnviz.views.view import View


class Clicker(QObject):
    def __init__(self, session: Session, menus: Menus, live_stage: Callable[[], Stage]) -> None:
        super().__init__(menus)
        self._live_stage = live_stage
        menus.run.addSeparator()
        self._actions = [
            menus.add(menus.run, "next stage", "Backprop: one stage on", partial(self.press, 1), "PgDown", "N"),
            menus.add(menus.run, "last stage", "Backprop: one stage back", partial(self.press, -1), "PgUp", "P"),
            menus.add(menus.run, "slow motion", "Backprop: play or pause", self._toggle_playing, "B", "Shift+B"),
        ]
        session.scene_changed.connect(self._show_scene)
        self._show_scene(session.scene)

    def press(self, by: int) -> bool:
        """Returns whether a view of backpropagation is on show to take the press."""
        animation, close_up = self._shown(BackpropView), self._shown(CloseUpView)
        if close_up and close_up.chain.reveal(by):
            return True
        if view := animation or close_up:
            view.advance(by)
        return view is not None

    @Slot(object)
    def _show_scene(self, scene: Scene) -> None:
        for action in self._actions:
            action.setEnabled(scene.layout.shows("backprop") or scene.layout.shows("close_up"))

    def _shown[V: View](self, kind: type[V]) -> V | None:
        return next((view for view in self._live_stage().shown if isinstance(view, kind) and view.isVisible()), None)

    def _toggle_playing(self) -> None:
        if animation := self._shown(BackpropView):
            animation.toggle_playing()
