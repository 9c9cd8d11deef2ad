"""What nnviz remembers from one launch to the next."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

from nnviz.views.theme import LIGHT, THEMES, Theme

TEXT_SIZES = (0.8, 0.9, 1.0, 1.1, 1.2, 1.35, 1.5, 1.75)
_MOST_RECENT = 8


class Preferences:
    def __init__(self, file: Path | None = None) -> None:
        self._store = QSettings(str(file), QSettings.Format.IniFormat) if file else QSettings("nnviz", "nnviz")
        data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
        folder = file.parent if file else Path(data, "nnviz")
        self.unsaved_folder, self.log_file = folder / "unsaved", folder / "faults.log"

    @property
    def theme(self) -> Theme:
        return THEMES.get(str(self._store.value("theme")), LIGHT)

    @theme.setter
    def theme(self, theme: Theme) -> None:
        self._store.setValue("theme", theme.name)

    @property
    def text_size(self) -> float:
        return next((size for size in TEXT_SIZES if str(size) == self._store.value("text_size")), 1.0)

    @text_size.setter
    def text_size(self, size: float) -> None:
        self._store.setValue("text_size", str(size))

    @property
    def has_offered_the_tour(self) -> bool:
        return str(self._store.value("offered_the_tour")) == "yes"

    @has_offered_the_tour.setter
    def has_offered_the_tour(self, has_offered: bool) -> None:
        self._store.setValue("offered_the_tour", "yes" if has_offered else "no")

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in str(self._store.value("recent", "")).splitlines()]

    def is_news(self, what: str) -> bool:
        """Whether `what` differs from the last value passed here, even in an earlier launch."""
        last = self._store.value("news")
        self._store.setValue("news", what)
        return bool(last != what)

    def add_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self._store.setValue("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))
