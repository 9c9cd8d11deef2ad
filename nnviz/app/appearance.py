"""The current theme and its scale."""

from PySide6.QtCore import QObject, QSize, Signal

from nnviz.app.preferences import TEXT_SIZES, Preferences
from nnviz.views.theme import DARK, LIGHT, Theme

_SMALL_WINDOW = QSize(1280, 720)
# Text grows with the window, but more slowly, so that a larger window also shows more.
_GROWTH = ((2.6, 2.4), (1.8, 1.6), (1.3, 1.22), (0, 1.0))
# The largest scale at which the controls still fit, as a multiple of the window's size over _SMALL_WINDOW.
_ROOM = 1.22


class Appearance(QObject):
    changed = Signal()

    def __init__(self, preferences: Preferences, size: QSize, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences, self._size = preferences, size
        self.theme = self._wanted()

    @property
    def text_size(self) -> float:
        return self._preferences.text_size

    def fit(self, size: QSize) -> None:
        self._size = size
        self._update()

    def toggle_theme(self) -> None:
        self._preferences.theme = LIGHT if self._preferences.theme is DARK else DARK
        self._update()

    def resize_text(self, notches: int) -> None:
        """Steps through the sizes until the theme changes, because a small window caps some of them."""
        before, position = self._preferences.text_size, TEXT_SIZES.index(self._preferences.text_size)
        for size in TEXT_SIZES[position::notches]:
            self._preferences.text_size = size
            if self._wanted() != self.theme:
                self._update()
                return
        self._preferences.text_size = before

    def _wanted(self) -> Theme:
        times = min(self._size.width() / _SMALL_WINDOW.width(), self._size.height() / _SMALL_WINDOW.height())
        natural = next(scale for least, scale in _GROWTH if times >= least)
        most = max(0.8, int(10 * _ROOM * times) / 10)
        return self._preferences.theme.scaled(round(min(natural * self._preferences.text_size, most), 2))

    def _update(self) -> None:
        if (theme := self._wanted()) != self.theme:
            self.theme = theme
            self.changed.emit()
