"""Lets things on a plot be dragged, ahead of the plot's own panning."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QWheelEvent

from nnviz.messages.arrays import Floats
from nnviz.spec.ids import new_id
from nnviz.views.plotting.plot import Plot

_REACH = 13


class DragHandles(QObject):
    """Places are in the plot's units; grips are told apart by their position in the list."""

    pressed = Signal(int)
    dragged = Signal(int, float, float)
    wheeled = Signal(int, float)  # by notches
    menu_wanted = Signal(int, object)
    added = Signal(float, float)  # by a double click on no grip

    def __init__(
        self, plot: Plot, places: Callable[[], Floats | None], can_add: bool = False, has_wheel: bool = False
    ) -> None:
        super().__init__(plot)
        self._plot, self._places, self._can_add, self._has_wheel = plot, places, can_add, has_wheel
        self.held: int | None = None
        self.gesture = new_id()
        plot.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent | QWheelEvent | QContextMenuEvent) or (places := self._places()) is None:
            return False
        mapping, kind = self._plot.mapping(), event.type()
        pixel = self._plot.in_picture(
            event.pos().toPointF() if isinstance(event, QContextMenuEvent) else event.position()
        )
        if self.held is not None and kind in (QEvent.Type.MouseMove, QEvent.Type.MouseButtonRelease):
            pixel.setX(min(max(0, pixel.x()), mapping.width))
            pixel.setY(min(max(0, pixel.y()), mapping.height))
            if kind == QEvent.Type.MouseMove and self.held < len(places):
                self.dragged.emit(self.held, *mapping.place(pixel))
            else:
                self.held = None
            return True
        distances = np.hypot(mapping.across(places[:, 0]) - pixel.x(), mapping.down(places[:, 1]) - pixel.y())
        grip = int(distances.argmin()) if distances.size and distances.min() <= self._plot.theme.px(_REACH) else None
        is_left = isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.LeftButton
        if grip is None:
            if is_added := is_left and kind == QEvent.Type.MouseButtonDblClick and self._can_add:
                self.added.emit(*mapping.place(pixel))
            return is_added
        if isinstance(event, QWheelEvent) and self._has_wheel:
            self.wheeled.emit(grip, event.angleDelta().y() / 120)
        elif isinstance(event, QContextMenuEvent):
            self.menu_wanted.emit(grip, event.globalPos())
        elif is_left and kind != QEvent.Type.MouseButtonRelease:
            self.held, self.gesture = grip, new_id()
            self.pressed.emit(grip)
        else:
            return False
        return True
