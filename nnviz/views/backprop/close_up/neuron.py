"""The page that looks inside one unit."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from nnviz.messages.backprop import Inside, InsideRequest
from nnviz.messages.backprop_formulas import decimal
from nnviz.spec.address import Neuron
from nnviz.spec.names import label
from nnviz.spec.scene import Scene
from nnviz.views.backprop.close_up.page import CloseUpPage
from nnviz.views.backprop.close_up.sheet import EquationSheet
from nnviz.views.backprop.close_up.softmax import SoftmaxTable
from nnviz.views.backprop.painting import LEFT, text_colour, write
from nnviz.views.plotting.plot import Mapping, Plot
from nnviz.views.plotting.scales import Scale
from nnviz.views.plotting.strokes import draw_segments, joined
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.labels import describe


class Curve(Plot):
    dragged = Signal(float)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Activation curve")
        describe(self, "Activation curve", "Drag to try another z. The network does not change.")
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        self.inside: Inside | None = None
        self._decimals, self._scales = 4, (Scale(), Scale())

    def show_inside(self, inside: Inside, decimals: int) -> None:
        self.inside, self._decimals, (z, a) = inside, decimals, inside.curve
        low, high = np.floor(2 * a.min() + 0.02) / 2, max(1, np.ceil(2 * a.max() - 0.02) / 2)
        scales = Scale(z[0], z[-1]), Scale(low - 0.1 * (high - low), high + 0.1 * (high - low))
        if scales != self._scales:
            self._scales = scales
            self.show_scales(*scales)
        self.name_axes("<i>z</i>", label(inside.activation))
        self.redraw()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        theme, inside = self.theme, self.inside
        painter.fillRect(QRectF(0, 0, mapping.width, mapping.height), QColor(theme.surface))
        if inside is None:
            return

        def at(z: float, a: float) -> QPointF:
            return QPointF(float(mapping.across(z)), float(mapping.down(a)))

        origin, point = at(0, 0), at(inside.z, inside.a)
        painter.setPen(theme.pen(theme.border))
        painter.drawLines([QLineF(0, origin.y(), mapping.width, origin.y()), QLineF(origin.x(), 0, origin.x(), 1e4)])
        draw_segments(
            painter, theme.pen(theme.ink, 2.4), joined(mapping.across(inside.curve[0]), mapping.down(inside.curve[1]))
        )
        painter.setPen(theme.pen(theme.forward))
        painter.drawLines([QLineF(point, QPointF(point.x(), mapping.height)), QLineF(point, QPointF(0, point.y()))])
        reach = (mapping.x.high - mapping.x.low) / 5
        painter.setPen(theme.pen(theme.gradient, 2.6))
        painter.drawLine(*(at(inside.z + run, inside.a + run * inside.slope) for run in (-reach, reach)))
        for centre, fill, edge in (
            (at(*inside.own), theme.surface, theme.forward),
            (point, theme.forward, theme.surface),
        ):
            painter.setPen(theme.pen(edge, 1.5))
            painter.setBrush(QColor(fill))
            painter.drawEllipse(centre, theme.px(7), theme.px(7))
        painter.setFont(theme.font(1.1, bold=True))
        line = QRectF(theme.px(8), 0, mapping.width, theme.px(18))
        for name, value, role in (("z", inside.z, "value"), ("slope", inside.slope, "gradient")):
            text = f"{name} = {decimal(value, self._decimals)}"
            line.setWidth(painter.fontMetrics().horizontalAdvance(text))
            painter.fillRect(line, theme.tint(theme.surface, 0))
            write(painter, line, text, text_colour(theme, role), LEFT)
            line.translate(0, line.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            mapping = self.mapping()
            z, _ = mapping.place(event.position() - QPointF(self.in_widget(QPointF())))
            # In twentieths, so that a round number can be hit.
            self.dragged.emit(round(20 * min(max(z, mapping.x.low), mapping.x.high)) / 20)


class NeuronPage(CloseUpPage):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.sheet, self.curve = (
            EquationSheet(self.theme, "The unit’s sum", "Click a weight for its chain rule"),
            Curve(self.theme),
        )
        self.softmax = SoftmaxTable(self.theme)
        for part, share in ((self.sheet, 7), (self.softmax, 6), (self.curve, 4)):
            self.row.addWidget(part, share)
        self.softmax.hide()
        self.own_z = text_button("The sample’s z", "Go back to the sum that this sample really gives")
        self.controls = [self.own_z]
        self._z: float | None = None
        self._subject: object = None
        self.curve.dragged.connect(self._try)
        self.own_z.clicked.connect(lambda: self._try(None))
        self.sheet.followed.connect(self.explain)
        self.inside = view.subscribe(self._show)

    def canvases(self) -> list[QWidget]:
        return [self.sheet]

    def show_scene(self, scene: Scene, is_open: bool) -> None:
        options, parameter = scene.backprop, scene.selection.dense_parameter
        neuron = scene.selection.neuron or (parameter and Neuron(parameter.layer, parameter.unit))
        if (neuron, options.sample) != self._subject:
            self._subject, self._z = (neuron, options.sample), None
        self.own_z.setVisible(is_open and self._z is not None)
        self.inside.ask(InsideRequest(options.sample, neuron, options.notation, self._z) if is_open else None)
        if self.inside.result:
            self._show(self.inside.result)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._z = None  # a slide that is come back to is as its lesson has it

    def _try(self, z: float | None) -> None:
        self._z = z
        self.show_scene(self.view.scene, True)

    def _show(self, inside: Inside) -> None:
        decimals = self.view.scene.backprop.decimals
        self.sheet.show_equations(inside.equations, decimals)
        self.curve.show_inside(inside, decimals)
        self.softmax.show_inside(inside, decimals)
        self.softmax.setVisible(inside.softmax is not None)
