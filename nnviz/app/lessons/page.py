"""The live slide, in the window or on the projector. It is rebuilt when its scale or theme changes."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnviz.app.appearance import Appearance
from nnviz.app.banner import Banner
from nnviz.app.lessons.player import LessonPlayer
from nnviz.app.lessons.slide_controls import SlideControls
from nnviz.app.session import Message, Session
from nnviz.messages.frames import Frame
from nnviz.spec.scene import Scene
from nnviz.stage.slide import SlideWidget, slide_theme
from nnviz.views.faults import attempt, show_or_fade
from nnviz.views.stylesheet import apply_theme
from nnviz.views.theme import Theme

_SETTLING_MS = 80


class LiveSlide(SlideWidget):
    def __init__(self, theme: Theme, session: Session, player: LessonPlayer, actions: Mapping[str, QAction]) -> None:
        super().__init__(theme)
        self._session, self._player = session, player
        self.exposed, self.banner = SlideControls(theme, session, actions), Banner(theme)
        self.footer.insertWidget(0, self.exposed, 1)
        self.column.insertWidget(self.column.count() - 1, self.banner)
        self.banner.dismissed.connect(lambda: session.say(None))
        self.intended.connect(session.intend)
        self._links = (
            (player.jumped, self._await_the_run),
            (player.moved, self._show_place),
            (session.scene_changed, self._show_scene),
            (session.frame_ready, self._show_frame),
            (session.said, self._show_message),
        )
        for signal, slot in self._links:
            signal.connect(slot)
        self._show_place()
        self._await_the_run()
        self._show_message(session.message)
        if session.frame and session.engine.is_idle:
            self._show_frame(session.frame)

    def discard(self) -> None:
        for signal, slot in self._links:
            signal.disconnect(slot)
        self.intended.disconnect(self._session.intend)
        self.hide()
        self.deleteLater()

    @Slot()
    def _await_the_run(self) -> None:
        self.show_scene(self._session.scene, with_next_frame=True)

    @Slot()
    def _show_place(self) -> None:
        player = self._player
        self.credit.setVisible(not self.exposed.offer(player.slide.controls))
        self.show_slide(player.lesson, player.place, player.is_played)

    @Slot(object)
    def _show_scene(self, scene: Scene) -> None:
        self.show_scene(scene)

    @Slot(object)
    def _show_frame(self, frame: Frame) -> None:
        self.show_frame(frame)
        show_or_fade(self.exposed, self.exposed.show_frame, frame)

    @Slot(object)
    def _show_message(self, message: Message | None) -> None:
        attempt(self.exposed.refresh)
        self.banner.show_message(message)
        if message:
            apply_theme(self, self.theme)


class SlidePage(QWidget):
    def __init__(
        self, session: Session, player: LessonPlayer, appearance: Appearance, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._session, self._player, self._appearance, self._actions = session, player, appearance, actions
        self.slide: LiveSlide | None = None
        self._is_live = False
        self._settling = QTimer(self, singleShot=True)
        self._settling.timeout.connect(self._fit)
        appearance.changed.connect(self._settling.start)

    def set_live(self, is_live: bool) -> None:
        """A page that is not live sends no requests to the engine."""
        self._is_live = is_live
        if is_live:
            self._settling.start(0)
        else:
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.slide:
            self.slide.setGeometry(self.rect())
        self._settling.start(_SETTLING_MS if self.slide else 0)

    def _fit(self) -> None:
        theme = slide_theme(self._appearance.theme, self.size(), self._appearance.text_size)
        if self.slide and (self.slide.theme != theme or not self._is_live):
            self.slide.discard()
            self.slide = None
        if self._is_live and self.slide is None:
            self.slide = LiveSlide(theme, self._session, self._player, self._actions)
            self.slide.setParent(self)
            self.slide.setGeometry(self.rect())
            self.slide.show()
