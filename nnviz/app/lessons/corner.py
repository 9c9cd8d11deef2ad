"""The menu bar to the right of the menus: the tabs, Lessons and Present."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QMenuBar, QWidget

from nnviz.app.keys import spelt
from nnviz.app.tab_bar import TabBar
from nnviz.app.tabs import Tabs
from nnviz.views.widgets.buttons import text_button

_GAP, _MARGIN = 4, 8


class Corner(QWidget):
    def __init__(self, bar: QMenuBar, tabs: Tabs, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._bar, self._width, self.tab_bar = bar, 0, TabBar(tabs)
        self.lessons = text_button("Lessons", f"Ready-made lessons, and your own ({spelt(actions['gallery'])})")
        self.present = text_button(
            "Present",
            f"Show these views or this lesson full screen, on the projector if any ({spelt(actions['present'])})",
        )
        self.lessons.clicked.connect(actions["gallery"].trigger)
        self.present.clicked.connect(actions["present"].trigger)
        self.setObjectName("corner")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, _MARGIN, 0)
        row.setSpacing(_GAP)
        row.addWidget(self.tab_bar, 1)
        row.addStretch()
        row.addWidget(self.lessons)
        row.addWidget(self.present)
        bar.setCornerWidget(self)
        bar.installEventFilter(self)

    def show_tabs(self, is_shown: bool) -> None:
        self.tab_bar.setVisible(is_shown)
        self.fit()

    def fit(self) -> None:
        bar = self._bar
        bar.ensurePolished()
        menus = bar.actionGeometry(bar.actions()[-1]).right() + bar.fontMetrics().horizontalAdvance("mm")
        self._width = width = max(0, bar.width() - menus)
        room = width - _MARGIN - self.present.sizeHint().width() - _GAP
        # The Lessons menu does the same as the button, so that is the first to go.
        has_room = self.tab_bar.fit(room - self.lessons.sizeHint().width() - _GAP)
        if not has_room:
            self.tab_bar.fit(room)
        self.lessons.setVisible(has_room or self.tab_bar.isHidden())
        self.updateGeometry()
        bar.setCornerWidget(self)  # a menu bar does not notice that its corner has shrunk

    def sizeHint(self) -> QSize:
        return QSize(self._width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.fit()
        return False
