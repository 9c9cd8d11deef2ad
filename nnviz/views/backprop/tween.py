"""A clock for one movement. It stands still, and costs nothing, when the movement is over."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

_TICK_MS = 15


class Tween(QObject):
    ticked = Signal()
    finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.phase = 1.0
        self._began, self._seconds = 0.0, 1.0
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    @property
    def eased(self) -> float:
        return self.phase**2 * (3 - 2 * self.phase)

    def start(self, seconds: float) -> None:
        self.phase, self._began, self._seconds = 0.0, time.perf_counter(), seconds
        self._timer.start()

    def stop(self) -> None:
        self.phase = 1.0
        self._timer.stop()

    def _tick(self) -> None:
        self.phase = (time.perf_counter() - self._began) / self._seconds
        if self.phase >= 1:
            self.stop()
        self.ticked.emit()
        if not self.is_running:
            self.finished.emit()
