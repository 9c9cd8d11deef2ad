"""Moves the point about the landscape, drops starting points, and zooms."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from nnviz.messages.arrays import Floats
from nnviz.messages.landscape import Route
from nnviz.spec.changes import edit_of
from nnviz.spec.comparisons import MAX_LANES
from nnviz.spec.ids import new_id
from nnviz.views.intents import Complain, StartRace, changing

if TYPE_CHECKING:
    from nnviz.views.landscape.view import LandscapeView

_GRIP = 16
# A move in the principal plane edits every parameter, and each edit is a line of the experiment.
MOST_EDITS = 1000


class LandscapeInteraction(QObject):
    def __init__(self, view: LandscapeView) -> None:
        super().__init__(view)
        self._view = view
        self.held: Route | None = None  # as it was when the point was picked up
        self._gesture = new_id()
        view.flat.viewport().installEventFilter(self)
        view.solid.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        view = self._view
        if isinstance(event, QWheelEvent):
            reach = view.scene.landscape.reach * 2 ** (-event.angleDelta().y() / 480)
            view.choose("reach", reach=float(np.clip(reach, 1 / 64, 64)))
            return True
        if watched is view.solid or not isinstance(event, QMouseEvent) or (route := view.route.result) is None:
            return False
        pixel = view.flat.in_picture(event.position())
        place = np.array(view.flat.mapping().place(pixel))[: route.places.shape[1]]
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and event.type() == QEvent.Type.MouseButtonPress and view.flat.contains(pixel):
            distance = np.hypot(*(view.flat.pixels(route.places[-1:])[0] - [pixel.x(), pixel.y()]))
            if distance < view.theme.px(_GRIP):
                self._pick_up(route)
            elif view.is_surface:
                self._drop(place)
        elif event.type() == QEvent.Type.MouseMove and self.held:
            self._move(self.held, place)
        elif is_left and event.type() == QEvent.Type.MouseButtonRelease and self.held:
            self.held = None
            view.ask()
        return False

    def _pick_up(self, route: Route) -> None:
        if not route.plane.addresses and route.plane.shape.size > MOST_EDITS:
            reason = f"With over {MOST_EDITS:,} parameters, the point can be dragged only in the plane of two weights."
            self._view.intended.emit(Complain(reason))
            return
        self.held, self._gesture = route, new_id()
        self._view.ask()  # the ground holds still under the pointer

    def _move(self, route: Route, place: Floats) -> None:
        plane = route.plane
        if plane.addresses:
            values = dict(zip(plane.addresses, place, strict=True))
        else:
            moved = route.parameters + (place - route.places[-1]) @ plane.basis
            values = {
                plane.shape.address(index): moved[index] for index in np.flatnonzero(plane.basis.any(axis=0)).tolist()
            }
        edits = [edit_of(address, np.clip(value, -1e15, 1e15)) for address, value in values.items()]
        self._view.intended.emit(changing(self._gesture, edits=edits))

    def _drop(self, place: Floats) -> None:
        """Earlier starts race on beside the new one. In a race of something else, all lanes move to it."""
        view = self._view
        rivals, route = view.scene.comparisons.rivals, view.route.result
        if route and view.scene.comparisons.varied in ((), ("model.start",)):
            earlier = view.scene.experiment.model.start or tuple(_rounded(route.places[0]))
            rivals = (*rivals, {"model.start": earlier})[1 - MAX_LANES :]
        view.intended.emit(StartRace({"model.start": _rounded(place)}, rivals))


def _rounded(place: Floats) -> list[float]:
    return [float(f"{coordinate:.3g}") for coordinate in place]
