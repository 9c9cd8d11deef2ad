"""A progress bar at the bottom of the window, shown during an export."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.labels import describe, plain_label


class ProgressStrip(QStatusBar):
    def __init__(self, theme: Theme) -> None:
        super().__init__(sizeGripEnabled=False)
        self.words, self.bar = plain_label(), QProgressBar(maximum=1000, textVisible=False)
        self.words.setMinimumWidth(theme.px(280))
        self.bar.setFixedHeight(theme.px(6))
        describe(self.bar, "Progress of the export", "The window carries on meanwhile")
        self.cancel = text_button("Cancel", "Give the export up. No file is written.")
        self.setContentsMargins(theme.px(14), 0, theme.px(8), theme.px(5))
        self.setStyleSheet(
            f"QStatusBar::item {{ border: none; }} QProgressBar {{ background: {theme.border}; border: none; "
            f"margin-right: {theme.px(12)}px; }} QProgressBar::chunk {{ background: {theme.ink}; }}"
        )
        for part in (self.words, self.bar, self.cancel):
            self.addPermanentWidget(part, part is self.bar)

    def show_progress(self, doing: str, share: float, waiting: int) -> None:
        self.words.setText(f"{doing}  ({waiting} more waiting)" if waiting else doing)
        self.bar.setValue(round(share * self.bar.maximum()))
