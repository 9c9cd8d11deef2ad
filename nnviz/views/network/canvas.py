"""Paints the network."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from nnviz.messages.arrays import Floats
from nnviz.messages.results import Parameters, UnitMaps
from nnviz.spec.address import Address, Neuron
from nnviz.spec.scene import NetworkOptions, Selection
from nnviz.views.network.dropout import DropoutMarks
from nnviz.views.network.geometry import Geometry, Remove, Resize, Target
from nnviz.views.network.labels import lettering
from nnviz.views.network.pulses import GradientPulses
from nnviz.views.network.tiles import Tiles
from nnviz.views.network.wires import BiasBars, Wires, flat_pen, widest_wire, wire_pen
from nnviz.views.notation import output_names
from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.scales import steady
from nnviz.views.theme import Theme

# Frames move the pulses on. This is for when frames have stopped and a pulse has not.
_PULSE_MS = 20


class NetworkCanvas(QWidget):
    resized = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Drawing of the network")
        self.theme = theme
        self.parameters: Parameters | None = None
        self.layout_of: Geometry | None = None
        self.options, self.selection = NetworkOptions(), Selection()
        self.has_buttons = True
        self.hovered: Target | None = None
        self.pulses = GradientPulses()
        self.weight_limit = self.bias_limit = 1.0
        self._maps: UnitMaps | None = None
        self._weights: Floats = np.empty(0)
        self._biases: Floats = np.empty(0)
        self._arranged: object = None
        self._next_paint = QTimer(self, singleShot=True, interval=_PULSE_MS)
        self._next_paint.timeout.connect(self.update)

    def show_parameters(self, parameters: Parameters, is_playing: bool) -> None:
        has_stepped = self.parameters is not None and parameters.step > self.parameters.step
        self.parameters = parameters
        self._arrange()
        self._weights, self._biases = _flat([block.values for block in parameters.layers])
        sizes = np.sort(np.abs(self._weights))
        self.weight_limit = steady(self.weight_limit, float(sizes[int(0.9 * len(sizes))]), slack=3)
        self.bias_limit = steady(self.bias_limit, max(0.8, float(np.abs(self._biases).max())), slack=3)
        self.pulses.show_gradients(*_flat([block.gradients for block in parameters.layers]), is_playing, has_stepped)
        self.update()

    def show_maps(self, maps: UnitMaps) -> None:
        self._maps = maps
        if self.layout_of:
            self._tiles.show_maps(maps)
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._arrange()
        with QPainter(self) as painter:
            if (geometry := self.layout_of) is None:
                painter.fillRect(self.rect(), QColor(self.theme.surface))
                return
            weights = None if self.options.edges == "gradients" else self._weights
            if not self._wires.paint(weights, self.weight_limit, is_hurried=self.pulses.is_playing):
                self._next_paint.start()
            draw_layer(painter, self._wires.backdrop)
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            marked = [t for t in (self.selection.parameter, self.selection.neuron, self.hovered) if geometry.shows(t)]
            for target in marked:
                if isinstance(target, Address) and target.input is not None:
                    self._mark_edge(painter, geometry, target)
            if self.options.edges != "weights":
                self.pulses.draw(painter, geometry)
                self._bars.draw_bias_gradients(painter, self.pulses.biases, self.pulses.limit)
                if self.pulses.are_moving:
                    self._next_paint.start()
            self._tiles.draw(painter)
            if self.parameters and self.parameters.dropped:
                self._dropout.draw(painter, self.parameters.dropped)
            self._bars.draw_biases(painter, self._biases, self.bias_limit)
            for target in marked:
                self._mark_part(painter, geometry, target)

    def _arrange(self) -> None:
        if (parameters := self.parameters) is None:
            return
        ratio, description = self.devicePixelRatioF(), parameters.description
        # A drag on the data gives every frame a new description, and changes none of this.
        names = description.data.features, output_names(description), description.activations, description.output
        if (
            key := (self.size(), ratio, description.shape, names, parameters.columns, self.has_buttons)
        ) == self._arranged:
            return
        self._arranged = key
        self.layout_of = geometry = Geometry(self.theme, self.size(), description, parameters.columns)
        self._wires: Wires = Wires(geometry, lettering(geometry, ratio, self.has_buttons))
        self._bars: BiasBars = BiasBars(geometry)
        self._tiles: Tiles = Tiles(geometry, ratio)
        self._dropout: DropoutMarks = DropoutMarks(geometry, ratio)
        if self._maps:
            self._tiles.show_maps(self._maps)

    def _mark_edge(self, painter: QPainter, geometry: Geometry, address: Address) -> None:
        edge = geometry.addresses.index(address)
        share = float(np.clip(self._weights[edge] / self.weight_limit, -1, 1))
        pen = wire_pen(self.theme, share, widest_wire(geometry))
        for layer in (flat_pen(self.theme.ink, pen.widthF() + 4 * self.theme.scale), pen):
            painter.setPen(layer)
            painter.drawLine(QLineF(*geometry.edges[edge]))

    def _mark_part(self, painter: QPainter, geometry: Geometry, target: Target | None) -> None:
        def outline(box: QRectF, radius: float) -> None:
            painter.setPen(self.theme.pen(self.theme.ink, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, radius, radius)

        match target:
            case Address(input=None, neuron=neuron):
                outline(geometry.bias(neuron).adjusted(-2, -2, 2, 2), 2)
            case Resize():
                outline(geometry.button(target), self.theme.px(5))
            case Remove(neuron) | (Neuron() as neuron):
                outline(geometry.tile(neuron), min(geometry.side / 7, self.theme.px(8)))
                if target is self.hovered and geometry.is_hidden(neuron):
                    badge = geometry.badge(neuron)
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(self.theme.warning if isinstance(target, Remove) else self.theme.ink))
                    painter.drawEllipse(badge)
                    self.theme.icon("close", self.theme.surface).paint(painter, badge.adjusted(2, 2, -2, -2).toRect())


def _flat(blocks: list[Floats]) -> tuple[Floats, Floats]:
    """In the order of the geometry's edges, and of its neurons."""
    return np.concatenate([block[:, 1:].ravel() for block in blocks]), np.concatenate([block[:, 0] for block in blocks])
