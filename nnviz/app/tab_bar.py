"""The tabs, and beside them the arrangements inside the current one. Both fit in the menu bar's row."""

from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QWidget

from nnviz.app.tabs import Tabs
from nnviz.stage.arrangements import ARRANGEMENTS, TABS, Arrangement
from nnviz.views.widgets.buttons import Segments, text_button
from nnviz.views.widgets.labels import plain_label

_GAP = 6


class TabBar(QWidget):
    def __init__(self, tabs: Tabs) -> None:
        super().__init__()
        self._tabs, self._room = tabs, 0
        self.groups = Segments((tab.title, tab.title, tab.tip) for tab in TABS)
        self.groups.setObjectName("tabs")
        self.caption = plain_label("Show:", muted=True)
        self.caption.setObjectName("caption")
        self.arrangements = Segments((each.title, _label(each), each.tip) for each in ARRANGEMENTS)
        self.arrangements.setObjectName("arrangements")
        # Stands in for the arrangements' buttons when they have no room.
        self.drop_down, self.menu = text_button("", "Choose what this tab shows"), QMenu(self, toolTipsVisible=True)
        self.drop_down.setObjectName("dropDown")
        self.drop_down.setMenu(self.menu)
        self._actions = {
            each.title: self.menu.addAction(_label(each), partial(tabs.arrange, each.title)) for each in ARRANGEMENTS
        }
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(_GAP)
        for part in (self.groups, self.caption, self.arrangements, self.drop_down):
            row.addWidget(part)
        row.addStretch()
        self.groups.chosen.connect(self._open)
        self.arrangements.chosen.connect(tabs.arrange)
        tabs.changed.connect(self._refresh)
        self._refresh()

    def fit(self, room: int) -> bool:
        """Returns whether there is room enough. The tabs' widths depend on the room alone, so they never move."""
        self._room = room
        longest = max(map(_label, ARRANGEMENTS), key=self.drop_down.fontMetrics().horizontalAdvance)
        self.drop_down.setText(longest)
        reserved = self.drop_down.sizeHint().width() + _GAP
        for is_tight in (False, True):
            for button in self.groups.buttons.values():
                _set_tight(button, is_tight)
            if fits := self._width_of_tabs() + reserved <= room:
                break
        self._refresh()
        return fits

    def _width_of_tabs(self) -> int:
        return sum(button.sizeHint().width() for button in self.groups.buttons.values())

    @Slot(str)
    def _open(self, title: str) -> None:
        if choice := self._tabs.choice_in(next(tab for tab in TABS if tab.title == title)):
            self._tabs.arrange(choice.title)
        self._refresh()

    @Slot()
    def _refresh(self) -> None:
        tabs, current = self._tabs, self._tabs.current
        for tab in TABS:
            button, is_offered = self.groups.buttons[tab.title], not tabs.offered or tabs.choice_in(tab) is not None
            button.setEnabled(is_offered)
            button.setToolTip(tab.tip if is_offered else f"{tab.tip}.\n{tab.requirement}")
        self.groups.show_value(current.group.title)
        self.arrangements.show_value(current.title)
        widths = []
        for each in ARRANGEMENTS:
            button, is_offered = self.arrangements.buttons[each.title], each.title in tabs.offered
            is_listed = each.group is current.group and (is_offered or bool(each.requirement))
            for control in (button, self._actions[each.title]):
                control.setVisible(is_listed)
                control.setEnabled(is_offered)
                control.setToolTip(each.tip if is_offered else f"{each.tip}.\n{each.requirement}")
            if is_listed:
                widths.append(button.sizeHint().width())
        spare = self._room - self._width_of_tabs() - sum(widths) - _GAP
        has_a_choice = len(widths) > 1
        self.caption.setVisible(has_a_choice and spare >= self.caption.sizeHint().width() + _GAP)
        self.arrangements.setVisible(has_a_choice and spare >= 0)
        self.drop_down.setVisible(has_a_choice and spare < 0)
        self.drop_down.setText(_label(current))


def _label(arrangement: Arrangement) -> str:
    return arrangement.label or arrangement.title


def _set_tight(button: QPushButton, is_tight: bool) -> None:
    button.setProperty("tight", is_tight)
    button.style().polish(button)
    button.setText(button.text() + " ")  # a button keeps its size until its text changes
    button.setText(button.text()[:-1])
