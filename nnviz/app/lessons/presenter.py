"""Keeps the audience's window on the right screen, as projectors come and go."""

from collections.abc import Iterable

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QAction, QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from nnviz.app.lessons.audience import Audience
from nnviz.app.lessons.slide_capture import SlideCapture

# Plugging a projector in makes several changes in quick succession.
_SETTLING_MS = 250


def other_screen(own: QScreen) -> QScreen | None:
    """A screen that mirrors the lecturer's own does not count."""
    return next((each for each in QGuiApplication.screens() if not each.geometry().intersects(own.geometry())), None)


class Presenter(QObject):
    """Exists for the length of one presentation."""

    rearranged = Signal()

    def __init__(self, window: QWidget, page: QWidget, actions: Iterable[QAction]) -> None:
        super().__init__(window)
        self._window, self._page = window, page
        self.audience = Audience(page, actions)
        self.audience.setWindowIcon(window.windowIcon())
        self.slide_capture = SlideCapture(self)
        self.clock = QElapsedTimer()
        self.clock.start()
        self.has_console = False
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(self.place)
        if isinstance(app := QGuiApplication.instance(), QGuiApplication):
            for signal in (app.screenAdded, app.screenRemoved):
                signal.connect(self._place_soon)
        self.place()

    def place(self) -> None:
        own = self._window.screen()
        projector = other_screen(own)
        for screen in QGuiApplication.screens():
            screen.geometryChanged.connect(self._place_soon, Qt.ConnectionType.UniqueConnection)
        self.has_console = projector is not None
        self.audience.fill(projector or own)
        self.rearranged.emit()

    def swap_screens(self) -> None:
        """Moves the lecturer's window to the audience's screen, which makes the other one the audience's."""
        if projector := other_screen(self._window.screen()):
            self._window.showNormal()
            self._window.setGeometry(projector.availableGeometry())
            self._window.showMaximized()
            self._settling.start()

    def close(self) -> None:
        self._settling.stop()
        self.blockSignals(True)
        self.slide_capture.close()
        self._page.setParent(self._window)
        self.audience.hide()
        self.audience.deleteLater()
        self.deleteLater()
        self._window.activateWindow()

    @Slot()
    def _place_soon(self) -> None:
        self._settling.start()
