"""The live slide, in the window or on the projector. It is rebuilt when its scale or theme changes."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, QTimer, SignalInstance, Slot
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
from nnviz.stage.stage import Stage
from nnviz.views.backprop.animation.view import BackpropView
from nnviz.views.backprop.close_up.view import CloseUpView
from nnviz.views.faults import attempt, show_or_fade
from nnviz.views.stylesheet import apply_theme
from nnviz.views.theme import Theme

_SETTLING_MS = 80
_Link = tuple[SignalInstance, Callable[..., None]]


class LiveSlide(SlideWidget):
    """A slide that follows the session."""

    def __init__(self, theme: Theme, session: Session) -> None:
        super().__init__(theme)
        self._session, self.banner = session, Banner(theme)
        self.column.insertWidget(self.column.count() - 1, self.banner)
        self.banner.dismissed.connect(lambda: session.say(None))
        self.intended.connect(session.intend)
        self._links: tuple[_Link, ...] = ()

    def discard(self) -> None:
        for signal, slot in self._links:
            signal.disconnect(slot)
        self.intended.disconnect(self._session.intend)
        self.hide()
        self.deleteLater()

    def _follow(self, *links: _Link) -> None:
        session = self._session
        self._links = (
            *links,
            (session.scene_changed, self._show_scene),
            (session.frame_ready, self._show_frame),
            (session.said, self._show_message),
        )
        for signal, slot in self._links:
            signal.connect(slot)
        self._await_the_run()
        self._show_message(session.message)

    @Slot()
    def _await_the_run(self) -> None:
        self.show_scene(self._session.scene, with_next_frame=True)

    @Slot(object)
    def _show_scene(self, scene: Scene) -> None:
        self.show_scene(scene)

    @Slot(object)
    def _show_frame(self, frame: Frame) -> None:
        self.show_frame(frame)

    @Slot(object)
    def _show_message(self, message: Message | None) -> None:
        self.banner.show_message(message)
        if message:
            apply_theme(self, self.theme)


class LessonSlide(LiveSlide):
    def __init__(self, theme: Theme, session: Session, player: LessonPlayer, actions: Mapping[str, QAction]) -> None:
        super().__init__(theme, session)
        self._player, self.exposed = player, SlideControls(theme, session, actions)
        self.footer.insertWidget(0, self.exposed, 1)
        self._show_place()
        self._follow((player.jumped, self._await_the_run), (player.moved, self._show_place))
        if session.frame and session.engine.is_idle:  # otherwise the frame may be of another slide's run
            self._show_frame(session.frame)

    @Slot()
    def _show_place(self) -> None:
        player = self._player
        self.credit.setVisible(not self.exposed.offer(player.slide.controls))
        self.show_slide(player.lesson, player.place, player.is_played)

    @Slot(object)
    def _show_frame(self, frame: Frame) -> None:
        super()._show_frame(frame)
        show_or_fade(self.exposed, self.exposed.show_frame, frame)

    @Slot(object)
    def _show_message(self, message: Message | None) -> None:
        attempt(self.exposed.refresh)
        super()._show_message(message)


class ViewsSlide(LiveSlide):
    """The studio's views by themselves, for presenting without a lesson."""

    def __init__(self, theme: Theme, session: Session) -> None:
        super().__init__(theme, session)
        self._keys = ""
        self.show_only_the_views()
        self._follow()
        if session.frame:
            self._show_frame(session.frame)

    @Slot(object)
    def _show_frame(self, frame: Frame) -> None:
        super()._show_frame(frame)
        if any(isinstance(view, BackpropView | CloseUpView) for view in self.stage.shown):
            keys = "Page Down: next stage  ·  Page Up: previous stage"
        else:
            keys = f"Page Down: {'pause' if frame.playing else 'play'}  ·  Page Up: rewind"
        if keys != self._keys:
            self._keys = keys
            self.credit.show_text(f"{keys}  ·  Esc: leave")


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
        self._studio_stage: Stage | None = None
        self._settling = QTimer(self, singleShot=True)
        self._settling.timeout.connect(self._fit)
        appearance.changed.connect(self._settling.start)

    def set_live(self, is_live: bool, studio_stage: Stage | None = None) -> None:
        """Given a stage, it shows those views instead of the lesson. A page that is not live sends no requests."""
        if (studio_stage is None) != (self._studio_stage is None):
            self._discard()
        self._is_live, self._studio_stage = is_live, studio_stage
        if is_live:
            self._settling.start(0)
        else:
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.slide:
            self.slide.setGeometry(self.rect())
        self._settling.start(_SETTLING_MS if self.slide else 0)

    def _discard(self) -> None:
        if self.slide:
            self.slide.discard()
        self.slide = None

    def _fit(self) -> None:
        theme = slide_theme(self._appearance.theme, self.size(), self._appearance.text_size)
        if self.slide and (self.slide.theme != theme or not self._is_live):
            self._discard()
        if self._is_live and self.slide is None:
            if self._studio_stage is None:
                self.slide = LessonSlide(theme, self._session, self._player, self._actions)
            else:
                self.slide = ViewsSlide(theme, self._session)
            self.slide.setParent(self)
            self.slide.setGeometry(self.rect())
            self.slide.show()
            if self._studio_stage is not None:
                self.slide.stage.copy_proportions(self._studio_stage)
