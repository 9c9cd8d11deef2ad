"""The list of ghosts (earlier runs kept for comparison), to rename, pin, return to or remove."""

from collections.abc import Callable

from PySide6.QtCore import QSizeF
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from nnviz.spec.comparisons import Comparisons, Ghost
from nnviz.views.comparisons.others import ghost_colour
from nnviz.views.intents import Follow, Intent, Show
from nnviz.views.plotting.strokes import blank
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import icon_button
from nnviz.views.widgets.labels import describe, plain_label
from nnviz.views.widgets.typed import Field


class GhostRow(QWidget):
    def __init__(self, theme: Theme, comparisons: Comparisons, ghost: Ghost, intend: Callable[[Intent], None]) -> None:
        super().__init__()

        def become(wanted: Comparisons) -> None:
            intend(Show("comparisons", wanted))

        swatch, self.label = QLabel(), Field()
        swatch.setPixmap(blank(theme, QSizeF(theme.px(14), theme.px(4)), 1, ghost_colour(theme, ghost.number).name()))
        describe(self.label, "Name of the ghost", f"{ghost.label}. It ran to step {ghost.step:,}. Type to rename it.")
        self.label.setMaxLength(200)  # before setting the text, as it scrolls to the end
        self.label.show_text(ghost.label)
        self.label.committed.connect(
            lambda text: become(comparisons.with_edited(ghost.number, label=text.strip() or ghost.label))
        )
        pin_tip = "Unpin" if ghost.pinned else "Pin: keep it when newer ghosts or other data come"
        self.pin = icon_button(theme, "pin" if ghost.pinned else "pin-outline", pin_tip, flat=not ghost.pinned, size=15)
        self.back = icon_button(theme, "swap-horizontal", "Carry on from this run instead", flat=True, size=15)
        self.remove = icon_button(theme, "close", "Remove this ghost", flat=True, size=15)
        self.pin.clicked.connect(lambda: become(comparisons.with_edited(ghost.number, pinned=not ghost.pinned)))
        self.back.clicked.connect(lambda: intend(Follow(ghost.name)))
        self.remove.clicked.connect(lambda: become(comparisons.without(ghost.number)))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(theme.px(2))
        for part in (swatch, self.label, self.pin, self.back, self.remove):
            row.addWidget(part)


class Ghosts(QWidget):
    def __init__(self, theme: Theme, intend: Callable[[Intent], None]) -> None:
        super().__init__()
        self._theme, self._intend = theme, intend
        self._comparisons: Comparisons | None = None
        self.rows: list[GhostRow] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, theme.px(3), 0, 0)
        self._column.setSpacing(theme.px(4))
        self._column.addWidget(plain_label("Ghosts", theme.font(1.12, bold=True)))
        self.hide()

    def show_comparisons(self, comparisons: Comparisons) -> None:
        if comparisons is self._comparisons:
            return
        self._comparisons = comparisons
        for row in self.rows:
            row.hide()
            row.deleteLater()
        self.rows = [GhostRow(self._theme, comparisons, ghost, self._intend) for ghost in comparisons.ghosts]
        for row in self.rows:
            self._column.addWidget(row)
        self.setVisible(bool(self.rows))
