"""A placeholder for a view that raised an exception."""

from functools import cache

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from nnviz.spec.scene import ViewName
from nnviz.stage.registry import VIEWS
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.labels import plain_label


class BrokenView(View):
    retried = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        words = plain_label("This view has met a fault in nnviz.", theme.font(1.08), muted=True, wrap=True)
        words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.retry = text_button("Try again", "Build this view anew")
        self.retry.clicked.connect(self.retried)
        self.body.addStretch()
        self.body.addWidget(words)
        self.body.addSpacing(theme.px(8))
        self.body.addWidget(self.retry, alignment=Qt.AlignmentFlag.AlignHCenter)
        self.body.addStretch()

    def canvases(self) -> list[QWidget]:
        return []


@cache
def broken_view_for(name: ViewName) -> type[BrokenView]:
    kind = VIEWS[name]
    return type("Placard", (BrokenView,), {"name": kind.name, "title": kind.title, "stretch": kind.stretch})
