"""The boundaries of a race, side by side."""

import math

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QVBoxLayout, QWidget

from nnviz.messages.description import Description
from nnviz.messages.frames import CURRENT, Frame
from nnviz.messages.requests import MapRequest, PointsRequest
from nnviz.messages.results import Points
from nnviz.views.boundary.picture import BoundaryPlot
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.comparisons.others import Member, Others
from nnviz.views.comparisons.sweeps import race_of, suggested
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.legend import Legend, line_entry

_QUICK_RACES = {
    "training.method": "Optimisers",
    "training.learning_rate": "Learning rates",
    "model.hidden": "Hidden layers",
    "seed": "Random seeds",
}


class Lane(QWidget):
    def __init__(self, view: View, name: str) -> None:
        super().__init__()
        self._view = view
        self.plot, self.caption = BoundaryPlot(view.theme), Legend(view.theme, 1.05)
        self.plot.hide_axes()
        self.plot.box.setMouseEnabled(False, False)
        self.plot.box.sigResized.connect(self.ask)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(view.theme.px(2))
        column.addWidget(self.caption)
        column.addWidget(self.plot, 1)
        self.points, self.map = view.subscribe(self._show_points, name), view.subscribe(self.plot.show_map, name)
        self.ask()

    def ask(self) -> None:
        options = self._view.scene.boundary
        self.points.ask(PointsRequest(options.inputs))
        if points := self.points.result:
            home, mapping = points.data.extent(points.axes), self.plot.mapping()
            self.plot.show_rect(home, home, points.data.shared_unit and len(points.axes) == 2)
            self.map.ask(
                MapRequest(
                    options.inputs, self.plot.visible_rect(), mapping.width / mapping.height, options.target, 0.3
                )
            )

    def _show_points(self, points: Points) -> None:
        self.plot.show_points(points, self._view.scene.boundary.target, with_test=False)
        self.ask()


class RaceView(View):
    name, title, stretch = "race", "Side by side", (58, 70)
    needs = ("data",)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.quick: dict[str, QPushButton] = {}
        for key, text in _QUICK_RACES.items():
            self.quick[key] = text_button(text, f"Restart, and train with different {text.lower()} side by side")
            self.quick[key].clicked.connect(lambda _=False, key=key: self._race(key))
            self.controls.addWidget(self.quick[key])
        self._grid = QGridLayout()
        self._grid.setSpacing(theme.px(8))
        self.body.addLayout(self._grid, 1)
        self.lanes: dict[str, Lane] = {}
        self._frame: Frame | None = None
        self._across = 0
        self._others: Others[object] = Others(self, self._show_members, has_legend=False)

    @classmethod
    def applies(cls, description: Description) -> bool:
        return BoundaryView.applies(description)

    def canvases(self) -> list[QWidget]:
        return [self.lanes[CURRENT].plot.viewport()]

    def show_frame(self, frame: Frame) -> None:
        self._frame = frame
        super().show_frame(frame)
        for name, lane in self.lanes.items():
            stopped = name in frame.statuses and frame.statuses[name].divergence
            lane.caption.show_values(["diverged" if stopped else ""])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange(event.size())

    def _show_members(self) -> None:
        everyone: list[Member] = self._others.members
        shown = [m for m in everyone if not m.is_ghost] if self.scene.comparisons.rivals else everyone
        if [member.name for member in shown] != list(self.lanes):
            for lane in self.lanes.values():
                self.unsubscribe(lane.points)
                self.unsubscribe(lane.map)
                self._grid.removeWidget(lane)
                lane.hide()
                lane.deleteLater()
            self.lanes, self._across = {member.name: Lane(self, member.name) for member in shown}, 0
            self._arrange(self.size())
        for member in shown:
            self.lanes[member.name].caption.show_entries(
                [line_entry(self.theme, member.label, member.colour, "diverged", 4)]
            )

    def _arrange(self, size: QSize) -> None:
        """In the grid that makes the pictures largest."""
        count = max(1, len(self.lanes))
        across = max(range(1, count + 1), key=lambda n: min(size.width() / n, size.height() / math.ceil(count / n)))
        if across != self._across:
            self._across = across
            for place, lane in enumerate(self.lanes.values()):
                self._grid.addWidget(lane, *divmod(place, across))
            for line in range(max(self._grid.rowCount(), self._grid.columnCount())):
                self._grid.setColumnStretch(line, line < across)
                self._grid.setRowStretch(line, line < math.ceil(count / across))

    def _race(self, key: str) -> None:
        if self._frame:
            self.intended.emit(race_of({key: suggested(key, self._frame)}, self._frame.settings))
