"""A titled group of rows, with the rare ones folded away."""

from collections.abc import Callable

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from nnviz.app.panel.rows import Row
from nnviz.messages.frames import Frame
from nnviz.spec.fields import Control
from nnviz.spec.settings import SECTIONS
from nnviz.views.intents import Intent
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.labels import plain_label


class Section(QWidget):
    def __init__(
        self,
        theme: Theme,
        title: str,
        sections: tuple[str, ...],
        intend: Callable[[Intent], None],
        *extras: QWidget,
    ) -> None:
        super().__init__()
        self._frame: Frame | None = None
        self.is_unfolded = False
        self.more = text_button("More", f"Show or hide the advanced settings under {title}")
        self.more.setObjectName("flat")
        self.more.clicked.connect(self.toggle)
        header = QHBoxLayout()
        self.title = plain_label(title, theme.font(1.12, bold=True))
        header.addWidget(self.title, 1)
        header.addWidget(self.more)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(theme.px(5))
        column.addLayout(header)
        rows = [
            Row(theme, f"{section}.{name}", control, intend)
            for section in sections
            for name in SECTIONS[section].model_fields
            if (control := SECTIONS[section].mark(name, Control))
        ]
        self.rows = sorted(rows, key=lambda row: row.control.rare)
        for part in (*extras, *self.rows):
            column.addWidget(part)
        for row in self.rows:
            row.hide()

    def toggle(self) -> None:
        self.is_unfolded = not self.is_unfolded
        self.more.setText("Less" if self.is_unfolded else "More")
        if self._frame:
            self.show_frame(self._frame)

    def show_frame(self, frame: Frame) -> None:
        self._frame = frame
        applying = [row for row in self.rows if frame.settings.has_control(row.key)]
        self.more.setVisible(any(row.control.rare for row in applying))
        for row in self.rows:
            # A rare setting stays visible while it differs from its default, so that it has no hidden effect.
            is_shown = row in applying and (self.is_unfolded or not row.control.rare or row.is_unusual(frame))
            if is_shown:
                row.show_frame(frame)
            if is_shown == row.isHidden():
                row.setVisible(is_shown)
