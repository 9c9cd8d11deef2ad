"""Radial bases on the plane: a ring at each radius, round a dot whose colour and size are the weight."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QMenu

from nnviz.messages.arrays import Floats
from nnviz.messages.frames import Frame
from nnviz.messages.radial import BasesRequest, BasesShown
from nnviz.messages.unavailable import Unavailable
from nnviz.spec.address import Address
from nnviz.spec.changes import edit_of
from nnviz.spec.scene import Scene
from nnviz.views.boundary.overlay import BoundaryOverlay
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.intents import changing
from nnviz.views.landscape.routes import draw_dot
from nnviz.views.notation import number
from nnviz.views.plotting.chips import draw_chip
from nnviz.views.plotting.drag_handles import DragHandles
from nnviz.views.plotting.markers import Marker, draw_points
from nnviz.views.plotting.plot import Mapping
from nnviz.views.plotting.strokes import draw_segments, joined
from nnviz.views.widgets.hint import Hint
from nnviz.views.widgets.legend import Legend, ramp_entry

_FIT_SHADES = 12
_WEIGHT_A_NOTCH = 0.25
_HINT = "Drag a centre or a rim's handle; the wheel changes the weight. Double-click adds; right-click removes."
# Qt 6.12 strokes these many short lines far faster than one large ellipse.
_TURN = np.linspace(0, 2 * np.pi, 73)
_CIRCLE, _SQUARE = (
    np.column_stack([np.cos(_TURN), np.sin(_TURN)]),
    np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]),
)


class BasesOverlay(BoundaryOverlay):
    part = "theory"

    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        theme = view.theme
        self._fit_colours = [theme.tint(theme.forward, share) for share in np.linspace(0, 1, _FIT_SHADES)]
        self.legend, self.hint = Legend(theme), Hint(theme, handling=_HINT)
        self._fit_entry = ramp_entry("Each sample's fit to the chosen basis  0", "1", self._fit_colours)
        for part in (self.legend, self.hint):
            view.body.addWidget(part)
            part.hide()
        self.bases = view.subscribe(self._show_bases)
        self.grips = DragHandles(view.plot, self._places, can_add=True, has_wheel=True)
        self.grips.pressed.connect(lambda grip: self._choose_basis(self._basis_of(grip)))
        self.grips.dragged.connect(self._drag)
        self.grips.wheeled.connect(self._weigh)
        self.grips.added.connect(self._add)
        self.grips.menu_wanted.connect(self._offer_menu)
        view.plot.clicked.connect(lambda: self._choose_basis(None))

    @property
    def _shown(self) -> BasesShown | None:
        return self.bases.result if isinstance(self.bases.result, BasesShown) else None

    def show_scene(self, scene: Scene) -> None:
        self._ask()

    def show_frame(self, frame: Frame) -> None:
        if (applies := frame.description.has("radial bases")) == self.hint.isHidden():
            self.hint.setVisible(applies)
            self.legend.setVisible(applies)
            self._ask()

    def _ask(self) -> None:
        scene = self.view.scene
        self.bases.ask(None if self.hint.isHidden() else BasesRequest(scene.boundary.inputs, scene.theory.basis_fit))
        has_a_basis = not self.hint.isHidden() and scene.theory.basis_fit is not None
        self.legend.show_entries([self._fit_entry] if has_a_basis else [])  # it keeps its room, so a drag moves no axes

    def _show_bases(self, bases: BasesShown | Unavailable) -> None:
        self.hint.say(*((bases.reason, "") if isinstance(bases, Unavailable) else ("", _HINT)))
        self.redraw()

    def _places(self) -> Floats | None:
        """The centres, then a handle on each rim."""
        if (bases := self._shown) is None:
            return None
        return np.vstack([bases.centres, bases.centres + np.outer(bases.radii, [bases.unit[0], 0])])

    def _basis_of(self, grip: int) -> int:
        return grip % len(self._shown.radii) if self._shown else 0

    def _choose_basis(self, basis: int | None) -> None:
        if self._shown and basis != self.view.scene.theory.basis_fit:
            self.choose("basis", basis_fit=basis)

    def _drag(self, grip: int, x: float, y: float) -> None:
        if bases := self._shown:
            basis = self._basis_of(grip)
            radius = max(abs(x - bases.centres[basis, 0]) / bases.unit[0], 1e-3)
            edits = (
                _centre_edits(bases, basis, x, y) if grip == basis else [edit_of(Address("radii", (basis,)), radius)]
            )
            self._change(self.grips.gesture, edits=edits)

    def _weigh(self, grip: int, notches: float) -> None:
        if bases := self._shown:
            weights = bases.weights[basis := self._basis_of(grip)]
            edit = edit_of(
                Address("weights", (int(weights.argmax()), basis)), weights.max() + _WEIGHT_A_NOTCH * notches
            )
            self._change("weight", edits=[edit])

    def _add(self, x: float, y: float) -> None:
        if bases := self._shown:
            new = len(bases.radii)
            radius = edit_of(Address("radii", (new,)), float(np.median(bases.radii)))
            self._change(None, model={"bases": new + 1}, edits=[*_centre_edits(bases, new, x, y), radius])

    def _offer_menu(self, grip: int, at: QPoint) -> None:
        menu, basis = QMenu(self.view), self._basis_of(grip)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Remove this basis", lambda: self.remove(basis))
        menu.popup(at)

    def remove(self, basis: int) -> None:
        self._choose_basis(None)
        self._change(None, remove={"layer": 0, "unit": basis})

    def _change(self, gesture: object, **change: object) -> None:
        self.view.intended.emit(changing(gesture, **change))

    def draw_on_top(self, painter: QPainter, mapping: Mapping) -> None:
        if (bases := self._shown) is None:
            return
        theme, chosen = self.theme, self.view.scene.theory.basis_fit
        if len(bases.fits):
            markers = [Marker(0, colour, QColor(theme.muted)) for colour in self._fit_colours]
            shades = np.rint(np.nan_to_num(bases.fits) * (_FIT_SHADES - 1)).astype(int)
            draw_points(painter, theme, mapping.pixels(bases.fit_places), shades, markers, theme.px(11))
        centres, heaviest = mapping.pixels(bases.centres), max(1.0, float(np.abs(bases.weights).max()))
        reaches = np.abs(mapping.pixels(bases.centres + np.outer(bases.radii, bases.unit)) - centres)
        for basis, (centre, reach, weights) in enumerate(zip(centres, reaches, bases.weights, strict=True)):
            weight, is_marked = weights.max(), basis == chosen or basis in bases.moving
            colour = QColor(
                theme.classes[int(weights.argmax()) if len(weights) > 1 else int(weight > 0)]
                if weights.any()
                else theme.muted
            )
            outline = centre + reach * (_SQUARE if bases.is_square else _CIRCLE[:: 1 if reach.max() > 60 else 3])
            pen = theme.pen(theme.ink if is_marked else colour, 2.2 if is_marked else 1.4)
            draw_segments(painter, pen, joined(*outline.T))
            draw_dot(painter, theme, centre + np.array([reach[0], 0]), QColor(theme.surface), 3.2, colour)
            draw_dot(painter, theme, centre, colour, 4 + 6 * (abs(weight) / heaviest) ** 0.5, QColor(theme.ink))
        if chosen is not None and chosen < len(centres):
            text = f"w = {number(bases.weights[chosen].max())}, r = {number(bases.radii[chosen])}"
            draw_chip(
                painter,
                theme,
                text,
                QPointF(centres[chosen, 0], centres[chosen, 1] - reaches[chosen, 1] - theme.px(14)),
                mapping,
            )


def _centre_edits(bases: BasesShown, basis: int, x: float, y: float) -> list[dict[str, object]]:
    values = (np.array([x, y]) - bases.shift) / bases.unit
    return [
        edit_of(Address("centres", (basis, column)), value) for column, value in zip(bases.columns, values, strict=True)
    ]
