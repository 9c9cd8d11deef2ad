"""The right end of the menu bar: tabs, Lessons and Present. Crowded tabs shrink, then overflow into a menu."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QMenu, QMenuBar, QWidget

from nnviz.app.keys import spelt
from nnviz.app.tabs import Tabs
from nnviz.views.widgets.buttons import text_button


class Corner(QWidget):
    def __init__(self, bar: QMenuBar, tabs: Tabs, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._bar, self._tabs = bar, tabs
        self.more, self._menu = text_button("More", "The tabs that have no room here"), QMenu(self)
        self.more.setMenu(self._menu)
        self.lessons = text_button("Lessons", f"Ready-made lessons, and your own ({spelt(actions['gallery'])})")
        self.present = text_button(
            "Present", f"Full screen, on the projector if there is one ({spelt(actions['present'])})"
        )
        self.lessons.clicked.connect(actions["gallery"].trigger)
        self.present.clicked.connect(actions["present"].trigger)
        self.setObjectName("corner")
        self.more.setObjectName("flat")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 8, 0)
        row.setSpacing(4)
        for part in (tabs, self.more, self.lessons, self.present):
            row.addWidget(part)
        bar.setCornerWidget(self)
        bar.installEventFilter(self)
        tabs.changed.connect(self.fit)

    def show_tabs(self, is_shown: bool) -> None:
        self._tabs.setVisible(is_shown)
        self.fit()

    def fit(self) -> None:
        bar, buttons = self._bar, self._tabs.buttons
        bar.ensurePolished()
        margin = bar.fontMetrics().horizontalAdvance("mm") * 0.8
        room = bar.width() - sum(
            bar.fontMetrics().horizontalAdvance(menu.iconText()) + margin for menu in bar.actions()
        )
        room -= 2 * margin + self.lessons.sizeHint().width() + self.present.sizeHint().width()
        offered = [] if self._tabs.isHidden() else self._tabs.offered
        for is_tight in (False, True):
            if sum((widths := self._widths(offered, is_tight)).values()) <= room:
                break
        spare = [title for title in offered if not buttons[title].isChecked()]
        moved: list[str] = []
        while spare and sum(widths.values()) + self.more.sizeHint().width() * bool(moved) > room:
            moved.insert(0, spare.pop())
            del widths[moved[0]]
        self._menu.clear()
        for title in moved:
            self._menu.addAction(title, partial(self._tabs.arrange, title))
        for title, button in buttons.items():
            button.setVisible(title in widths)
        self.more.setVisible(bool(moved))
        self._tabs.adjustSize()  # or it would report its old width until the next event
        self.adjustSize()
        bar.setCornerWidget(self)  # a menu bar does not notice that its corner has shrunk

    def _widths(self, titles: list[str], is_tight: bool) -> dict[str, int]:
        for button in self._tabs.buttons.values():
            button.setProperty("tight", is_tight)
            button.style().polish(button)
            button.setText(button.text() + " ")  # a button keeps its size until its text changes
            button.setText(button.text()[:-1])
        return {title: self._tabs.buttons[title].sizeHint().width() for title in titles}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.fit()
        return False
