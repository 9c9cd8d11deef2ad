"""What all views share: a card with a title and controls, and feeds of results."""

from collections import deque
from collections.abc import Callable
from typing import Any, ClassVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from nnviz.messages.description import Description, Need
from nnviz.messages.frames import CURRENT, Frame
from nnviz.messages.requests import Request
from nnviz.spec.scene import Scene, ViewName
from nnviz.views.about import ABOUT
from nnviz.views.intents import Show
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import icon_button
from nnviz.views.widgets.callout import Callout
from nnviz.views.widgets.flow_layout import FlowLayout
from nnviz.views.widgets.help_button import HelpButton
from nnviz.views.widgets.labels import plain_label


class Feed[Result]:
    """One standing request. In a drag it changes faster than frames come, so recent answers count too."""

    def __init__(self, on_result: Callable[[Result], None], on_change: Callable[[], None], run: str) -> None:
        self._on_result, self._on_change, self.run = on_result, on_change, run
        self._recent: deque[Request[Result]] = deque(maxlen=16)
        self.request: Request[Result] | None = None
        self.result: Result | None = None
        self.is_outdated = False  # its result is of a run, or a request, that has gone

    def ask(self, request: Request[Result] | None) -> None:
        if request == self.request:
            return
        self.request = request
        if request is None:
            self._recent.clear()
            self.result, self.is_outdated = None, False
        else:
            self._recent.appendleft(request)
        self._on_change()

    def take(self, frame: Frame) -> None:
        for request in self._recent:
            if (result := frame.get(request, self.run)) is not None:
                self.is_outdated = False
                if result is not self.result:
                    self.result = result
                    self._on_result(result)
                return
        self.is_outdated = self.result is not None and (self.run, self.request) in frame.awaited


class Addon(QObject):
    """What a feature adds to another's view: feeds, controls, overlays. It is told all that the view is."""

    def __init__(self, view: Any) -> None:
        super().__init__(view)

    def show_scene(self, scene: Scene) -> None:
        pass

    def show_frame(self, frame: Frame) -> None:
        pass

    def after_frame(self) -> None:
        """Once the feeds have taken their results."""


class _SameVisibility(QObject):
    """Shows and hides a widget together with another."""

    def __init__(self, follower: QWidget, leader: QWidget) -> None:
        super().__init__(follower)
        self._follower = follower
        leader.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._follower.setVisible(event.type() == QEvent.Type.ShowToParent)
        return False


class View(QFrame):
    name: ClassVar[ViewName]
    title: ClassVar[str]
    part: ClassVar[str] = ""  # the Scene's field that holds its options, if not its name
    needs: ClassVar[tuple[Need, ...]] = ("dense layers",)  # what a model must have for this view to be offered
    # Its share of a row's width, and its row's share of the height.
    stretch: ClassVar[tuple[int, int]]

    intended = Signal(object)
    requests_changed = Signal()
    pointed_at = Signal(object)  # a part of the model, or None
    broke = Signal(object)  # this view, once its code has raised an error

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(self.title)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.theme = theme
        self.scene = Scene()
        self.addons: list[Addon] = []
        self.feeds: list[Feed[Any]] = []
        self.heading = plain_label(self.title, theme.font(1.12, bold=True))
        self.controls = FlowLayout(theme.px(6), push_after_first=True)
        self.controls.addWidget(self.heading)
        self.enlarge = icon_button(theme, "arrow-expand", "Fill the window with this view, or go back", flat=True)
        self.enlarge.clicked.connect(self._toggle_enlarged)
        self.enlarge.setIconSize(QSize(theme.px(15), theme.px(15)))
        self.help = HelpButton(theme, ABOUT[self.name], self)
        _SameVisibility(self.help, self.enlarge)
        header = QHBoxLayout()
        header.setSpacing(0)
        header.addLayout(self.controls, 1)
        header.addSpacing(theme.px(2))
        for button in (self.help, self.enlarge):
            button.setProperty("narrow", True)  # so that the controls keep to one line in a small window
            button.setFixedWidth(theme.px(15) + 5)
            header.addWidget(button, alignment=Qt.AlignmentFlag.AlignTop)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(theme.px(12), theme.px(7), theme.px(9), theme.px(7))
        self.body.setSpacing(theme.px(3))
        self.body.addLayout(header)
        self.callout = Callout(theme, self)

    @classmethod
    def applies(cls, description: Description) -> bool:
        """A view that has nothing to show for a run is left out of the layout."""
        return True

    @classmethod
    def suits(cls, description: Description) -> bool:
        return description.has(*cls.needs) and cls.applies(description)

    def show_pointed(self, part: object) -> None:
        """The pointer is on this part of the model, in any view."""

    def canvases(self) -> list[QWidget]:
        """The widgets on which the pictures are painted."""
        raise NotImplementedError

    def subscribe[Result](self, on_result: Callable[[Result], None], run: str = CURRENT) -> Feed[Result]:
        feed = Feed(on_result, self.requests_changed.emit, run)
        self.feeds.append(feed)
        return feed

    def unsubscribe(self, feed: Feed[Any]) -> None:
        feed.ask(None)
        self.feeds.remove(feed)

    def show_scene(self, scene: Scene) -> None:
        is_enlarged = scene.layout.enlarged == self.name
        if is_enlarged != (self.scene.layout.enlarged == self.name):
            self.enlarge.setIcon(self.theme.icon("arrow-collapse" if is_enlarged else "arrow-expand", self.theme.muted))
        self.scene = scene
        for addon in self.addons:
            addon.show_scene(scene)

    def show_frame(self, frame: Frame) -> None:
        for addon in self.addons:
            addon.show_frame(frame)
        for feed in self.feeds:
            feed.take(frame)
        for addon in self.addons:
            addon.after_frame()

    def choose(self, gesture: object = None, /, **options: Any) -> None:
        """Asks for some of this view's options to change."""
        part = self.part or self.name
        self.intended.emit(Show(part, getattr(self.scene, part).but(**options), gesture))

    def _toggle_enlarged(self) -> None:
        layout = self.scene.layout
        self.intended.emit(Show("layout", layout.but(enlarged=None if layout.enlarged else self.name)))
