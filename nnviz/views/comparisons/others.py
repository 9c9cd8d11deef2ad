"""The runs that a view shows beside the current one, and its feeds from them."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QColor

from nnviz.messages.frames import CURRENT, Frame
from nnviz.messages.requests import Request
from nnviz.spec.comparisons import Comparisons, rival_name
from nnviz.views.comparisons.wording import describe_values
from nnviz.views.theme import Theme
from nnviz.views.view import Addon, Feed, View
from nnviz.views.widgets.legend import Legend, line_entry


class Member(NamedTuple):
    name: str  # of its run
    label: str
    colour: QColor
    is_ghost: bool = False


def ghost_colour(theme: Theme, number: int) -> QColor:
    return theme.tint(theme.runs[-1 - number % len(theme.runs)], 0.7)


def members(theme: Theme, comparisons: Comparisons, frame: Frame) -> list[Member]:
    """The current run, its rivals and the ghosts. A lane's label is what it is set to now."""
    names = [CURRENT, *(rival_name(lane + 1) for lane in range(len(comparisons.rivals)))]
    found = [
        Member(
            name,
            describe_values({key: frame.in_force(key, name) for key in comparisons.varied}) or "Current run",
            QColor(colour),
        )
        for name, colour in zip(names, (theme.ink, *theme.runs), strict=False)
        if name in frame.statuses
    ]
    ghosts = [ghost for ghost in comparisons.ghosts if ghost.name in frame.statuses]
    return found + [Member(ghost.name, ghost.label, ghost_colour(theme, ghost.number), True) for ghost in ghosts]


class Others[Result](Addon):
    """Asks the same of every other run, and names them in a legend at the foot of the view."""

    def __init__(
        self, view: View, on_change: Callable[[], None], with_rivals: bool = True, has_legend: bool = True
    ) -> None:
        super().__init__(view)
        self._view, self._on_change, self._with_rivals = view, on_change, with_rivals
        self.members: list[Member] = []
        self._feeds: dict[str, Feed[Result]] = {}
        self._request: Request[Result] | None = None
        self._known: object = None
        self._has_news = False
        self.legend, self._has_legend = Legend(view.theme), has_legend
        view.body.addWidget(self.legend)
        self.legend.hide()
        view.addons.append(self)

    def ask(self, request: Request[Result] | None) -> None:
        self._request = request
        for feed in self._feeds.values():
            feed.ask(request)

    def results(self) -> list[tuple[Member, Result]]:
        results = [(member, self._feeds[member.name].result) for member in self.members if member.name in self._feeds]
        return [(member, result) for member, result in results if result is not None]

    def show_frame(self, frame: Frame) -> None:
        view = self._view
        known = (view.scene.comparisons, [(name, each.settings) for name, each in frame.statuses.items()])
        if known == self._known:
            return
        self._known = known
        everyone = members(view.theme, view.scene.comparisons, frame)
        self.members = [m for m in everyone if self._with_rivals or m.is_ghost or m.name == CURRENT]
        names = [member.name for member in self.members[1:]]
        for name in set(self._feeds) - set(names):
            view.unsubscribe(self._feeds.pop(name))
        for name in set(names) - set(self._feeds):
            self._feeds[name] = view.subscribe(self._note, name)
        self.ask(self._request)
        self.legend.show_entries([line_entry(view.theme, member.label, member.colour) for member in self.members])
        self.legend.setVisible(self._has_legend and bool(names))
        self._has_news = True

    def after_frame(self) -> None:
        if self._has_news:
            self._has_news = False
            self._on_change()

    def _note(self, result: Result) -> None:
        self._has_news = True
