"""Lays out a Scene's views in rows, passes frames to them, and collects their requests."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QSize, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter

from nnviz.messages.commands import Watch
from nnviz.messages.description import Description
from nnviz.messages.frames import Frame, Query
from nnviz.spec.scene import Scene, ViewName
from nnviz.stage.broken_view import BrokenView, broken_view_for
from nnviz.stage.buttons import Buttons
from nnviz.stage.fader import Fader
from nnviz.stage.registry import ADDONS, VIEWS
from nnviz.views.faults import attempt
from nnviz.views.holding import scales_afresh
from nnviz.views.overrides import guard_overrides
from nnviz.views.stylesheet import apply_theme
from nnviz.views.theme import Theme
from nnviz.views.view import View

_ORIENTATIONS = (Qt.Orientation.Vertical, Qt.Orientation.Horizontal)
_FIRST_COLUMN = 58  # per cent
_SMALLEST = QSize(200, 130)


class Stage(QSplitter):
    intended = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=theme.px(8))
        self._theme = theme
        self.views: dict[ViewName, View] = {}  # made when first shown
        self._rows: list[list[ViewName]] = []
        self._lines: list[QSplitter] = []
        self._scene, self._in_columns = Scene(), False
        self._description: Description | None = None
        self._also: frozenset[Query] = frozenset()
        self._buttons: dict[ViewName, Buttons] = {}
        self._faders: dict[ViewName, Fader] = {}
        self._with_buttons: Collection[str] | None = None
        self._has_missing_results = False
        self._generation = 0
        self._broken: set[ViewName] = set()  # each is replaced by a BrokenView
        self._swapping = QTimer(self, singleShot=True, interval=0)  # a view cannot be removed while it paints
        self._swapping.timeout.connect(self._swap)
        # One event may change several requests: they go out together.
        self._asking = QTimer(self, singleShot=True, interval=0)
        self._asking.timeout.connect(self._ask)

    @property
    def shown(self) -> list[View]:
        return [self.views[name] for row in self._rows for name in row]

    def show_scene(self, scene: Scene) -> None:
        self._scene = scene
        if (rows := self._rows_wanted()) != self._rows or scene.layout.in_columns != self._in_columns:
            self._arrange(rows)
        for view in self.shown:
            self._tell(view, view.show_scene, scene)

    def show_frame(self, frame: Frame, scene: Scene | None = None) -> None:
        """If a scene is given, it is applied together with the frame."""
        is_new, self._description = frame.description != self._description, frame.description
        if scene or (is_new and self._rows_wanted() != self._rows):
            self.show_scene(scene or self._scene)
        if self._broken and (scene or frame.generation != self._generation):
            self._try_again()
        self._generation = frame.generation
        for view in self.shown:
            self._tell(view, view.show_frame, frame)
            self._faders[view.name].follow()
            if frame.broken and any((feed.run, feed.request) in frame.broken for feed in view.feeds):
                self._give_up(view)
        self._has_missing_results |= scene is not None
        if self._has_missing_results and frame.is_settled and not self._asking.isActive():
            # A settled frame may have been sent before the engine got the latest requests.
            feeds = (feed for view in self.shown for feed in view.feeds if feed.request)
            self._has_missing_results = any(feed.result is None for feed in feeds)
            self._redraw_afresh(frame)

    def ask_also(self, queries: Collection[Query] = ()) -> None:
        """Sends the views' requests again, together with these extra queries."""
        self._also = frozenset(queries)
        self._asking.start()

    def show_buttons(self, names: Collection[str]) -> None:
        """From now on, only these views have their own buttons."""
        self._with_buttons = names
        for name, buttons in self._buttons.items():
            buttons.offer(name in names)

    def copy_proportions(self, other: Stage) -> None:
        """Shares out the room as the user has in another stage, if that has the same views."""
        if (other._rows, other._in_columns) == (self._rows, self._in_columns):
            for ours, theirs in zip((self, *self._lines), (other, *other._lines), strict=False):
                sizes = [100 * size for size in theirs.sizes() if size]
                ours.setSizes(sizes + [0] * (ours.count() - len(sizes)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()
        super().resizeEvent(event)

    @Slot(object)
    def _show_pointed(self, part: object) -> None:
        for view in self.shown:
            self._tell(view, view.show_pointed, part)

    def _tell(self, view: View, method: Callable[..., None], *news: object) -> None:
        if (view.name not in self._broken or isinstance(view, BrokenView)) and not attempt(method, *news):
            self._give_up(view)

    @Slot(object)
    def _give_up(self, view: View) -> None:
        if self.views.get(view.name) is view and view.name not in self._broken:
            self._broken.add(view.name)
            self._swapping.start()

    @Slot()
    def _try_again(self) -> None:
        self._broken.clear()
        self._swapping.start()

    def _swap(self) -> None:
        """Replaces broken views with placeholders, and placeholders with new views when they are retried."""
        rows, self._rows = self._rows, []
        for name in [
            name for name, view in self.views.items() if isinstance(view, BrokenView) != (name in self._broken)
        ]:
            old, _, _ = self.views.pop(name), self._buttons.pop(name), self._faders.pop(name)
            old.blockSignals(True)
            old.hide()
            old.deleteLater()
        self._arrange(rows)
        for view in self.shown:
            apply_theme(view, self._theme)
        self.show_scene(self._scene)

    def _redraw_afresh(self, frame: Frame) -> None:
        """Redraws with fresh scales: after a new run, a view's first results arrive in any order and resize it."""
        with scales_afresh():
            for view, feed in ((each, feed) for each in self.shown for feed in each.feeds):
                if feed.request and feed.result is frame.get(feed.request, feed.run):
                    feed.result = None
                    self._tell(view, feed.take, frame)

    def _rows_wanted(self) -> list[list[ViewName]]:
        if (description := self._description) is None:
            return []
        rows = [[name for name in row if VIEWS[name].suits(description)] for row in self._scene.layout.visible_rows()]
        return [row for row in rows if row] or [["loss"]]

    def _arrange(self, rows: list[list[ViewName]]) -> None:
        for view in self.shown:
            view.hide()
        self._rows, self._in_columns = rows, self._scene.layout.in_columns
        outer, inner = _ORIENTATIONS[:: -1 if self._in_columns else 1]
        self.setOrientation(outer)
        while len(self._lines) < len(rows):
            self._lines.append(QSplitter(childrenCollapsible=False, handleWidth=self.handleWidth()))
            self.addWidget(self._lines[-1])
        for number, line in enumerate(self._lines):
            line.setOrientation(inner)
            line.setVisible(number < len(rows))
        for line, row in zip(self._lines, rows, strict=False):
            for position, name in enumerate(row):
                line.insertWidget(position, self._view(name))
                self.views[name].show()
            # Sizes larger than the window are shared out in proportion.
            line.setSizes(
                [1000 * VIEWS[name].stretch[self._in_columns] for name in row] + [0] * (line.count() - len(row))
            )
        heights = [1000 * max(VIEWS[name].stretch[1] for name in row) for row in rows]
        if self._in_columns:
            heights = [_FIRST_COLUMN * 1000, *[(100 - _FIRST_COLUMN) * 1000] * (len(rows) - 1)]
        self._share_room()
        self.setSizes(heights + [0] * (len(self._lines) - len(rows)))
        self._asking.start()

    def _share_room(self) -> None:
        """Lowers the views' minimum sizes when space is short, so that they do not overlap."""
        least, gap = _SMALLEST * self._theme.scale, QSize(self.handleWidth(), self.handleWidth())
        for row in self._rows:
            across, down = (len(self._rows), len(row))[:: 1 if self._in_columns else -1]
            share = QSize(self.width() // across, self.height() // down) - gap
            for name in self.views.keys() & row:  # the stage may be resized while they are being built
                self.views[name].setMinimumSize(least.boundedTo(share).expandedTo(QSize(1, 1)))

    def _view(self, name: ViewName) -> View:
        if name not in self.views and (name in self._broken or not attempt(self._build, VIEWS[name])):
            self._broken.add(name)
            self._build(broken_view_for(name))
        return self.views[name]

    def _build(self, kind: type[View]) -> None:
        guard_overrides()
        view = kind(self._theme)
        if isinstance(view, BrokenView):
            view.retried.connect(self._try_again)
        else:
            view.addons += [addon(view) for host, addon in ADDONS if host == view.name]
        view.intended.connect(self.intended)
        view.requests_changed.connect(self._asking.start)
        view.pointed_at.connect(self._show_pointed)
        view.broke.connect(self._give_up)
        self.views[view.name], self._buttons[view.name], self._faders[view.name] = view, Buttons(view), Fader(view)
        self._buttons[view.name].offer(self._with_buttons is None or view.name in self._with_buttons)

    def _ask(self) -> None:
        queries = ((feed.run, feed.request) for view in self.shown for feed in view.feeds if feed.request)
        self.intended.emit(Watch(self._also.union(queries)))
