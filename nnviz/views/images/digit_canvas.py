"""Paints one digit on its way through the network."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap, QRegion

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.images import DIGIT_SIDE, Digit, WeightImages
from nnviz.spec.address import Neuron
from nnviz.views.colouring import as_image, signed_pixels
from nnviz.views.data_canvas import RIGHT, DataCanvas, font, write
from nnviz.views.images.digit_geometry import DigitGeometry
from nnviz.views.images.digit_labels import DOT_LEVELS, backdrop, dot_sheet
from nnviz.views.network.wires import flat_pen, wire_pen
from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.scales import steady
from nnviz.views.plotting.strokes import draw_segments, draw_sprites
from nnviz.views.theme import Theme

_STRONGEST = 30  # wires, shared among the earlier layers
_WIRE_LEVELS = 4


class DigitCanvas(DataCanvas):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Drawing of the network")
        self.digit: Digit | None = None
        self.images: WeightImages | None = None
        self.layout_of: DigitGeometry | None = None
        self.marked: list[Neuron] = []
        self.weight_limit = 1.0
        self._pixels: Array = np.empty((0, DIGIT_SIDE, DIGIT_SIDE), np.uint32)
        self._backdrop, self._dots = QPixmap(), QPixmap()
        self._arranged: object = None  # what the geometry is for
        self._shown: object = None  # the digit on the backdrop

    def show_images(self, images: WeightImages) -> None:
        self.images, sample = images, images.values[:, 4:-4:2, 4:-4:2]
        self.weight_limit = steady(self.weight_limit, 2.2 * float(np.sqrt(np.square(sample, dtype=float).mean())), 2)
        self._pixels = signed_pixels(self.theme, images.values[:, ::-1] / np.float32(self.weight_limit), 1.0)
        self.update()

    def image_of(self, place: int) -> QPixmap:
        return QPixmap.fromImage(as_image(self._pixels[place]))

    def draw(self, painter: QPainter, dirty: QRegion) -> None:
        digit, images = self.digit, self.images
        # The two results may be a frame apart while the network changes shape.
        if digit is None or images is None or images.units.stop > digit.description.shape.widths[1]:
            return
        geometry = self._arrange(digit, images)
        draw_layer(painter, self._backdrop)
        layers = geometry.columns[1:]
        values = [a[units.start : units.stop] for a, units in zip(digit.activations, layers, strict=True)]
        shares = [shown / max(1, float(np.abs(a).max())) for shown, a in zip(values, digit.activations, strict=True)]
        self._draw_tiles(painter, geometry, shares[0])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for layer, weights in enumerate(digit.weights):
            sources, units = layers[layer : layer + 2]
            self._draw_wires(
                painter, geometry, layer, weights[: units.stop, sources.start : sources.stop] * values[layer]
            )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for centres, share in zip(geometry.centres_by_column[1:-1], shares, strict=False):
            cell = self._dots.height()
            kinds = np.rint((share + 1) * DOT_LEVELS) * cell
            draw_sprites(
                painter, self.theme, self._dots, centres.round(), (kinds, 0, cell, cell), 1 / self.devicePixelRatioF()
            )
        self._draw_bars(painter, geometry, digit)
        self._draw_marks(painter, geometry)

    def _arrange(self, digit: Digit, images: WeightImages) -> DigitGeometry:
        ratio, theme = self.devicePixelRatioF(), self.theme
        key = (self.size(), ratio, digit.description, images.units)
        if self.layout_of is None or key != self._arranged:
            self._arranged, self._shown = key, None
            self.layout_of = DigitGeometry(theme, self.size(), digit.description, images.units)
            self._dots = dot_sheet(theme, self.layout_of.dot, ratio)
        if (shown := (digit.origin, digit.pixels.tobytes())) != self._shown:
            self._shown, self._backdrop = shown, backdrop(theme, self.layout_of, digit, ratio)
        return self.layout_of

    def _draw_tiles(self, painter: QPainter, geometry: DigitGeometry, shares: Floats) -> None:
        """Each unit's weights, over a bar of its activation."""
        count, side, gap = len(shares), geometry.side, geometry.line - geometry.side
        row, column = np.divmod(np.arange(count), geometry.across)
        corner = geometry.mosaic.topLeft()
        centres = np.column_stack([corner.x() + column * geometry.pitch, corner.y() + row * geometry.line]) + side / 2
        sheet = QPixmap.fromImage(as_image(self._pixels.reshape(-1, DIGIT_SIDE)))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        tops = DIGIT_SIDE * np.arange(count)[::-1]
        draw_sprites(painter, self.theme, sheet, centres, (0, tops, DIGIT_SIDE, DIGIT_SIDE), side / DIGIT_SIDE)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        starts = centres + np.array([-side / 2, side / 2 + 0.35 * gap])
        bars = np.hstack([starts, starts])
        bars[:, 2] += np.abs(shares) * side
        for colour, chosen in ((self.theme.negative, shares < 0), (self.theme.positive, shares > 0)):
            draw_segments(painter, flat_pen(colour, max(2, 0.45 * gap)), bars[chosen])

    def _draw_wires(self, painter: QPainter, geometry: DigitGeometry, layer: int, terms: Floats) -> None:
        """`terms` is [unit, input] of weight × activation: a marked unit's are drawn, else the winning
        output's, else the largest."""
        sizes, own = np.abs(terms), np.zeros(terms.shape, bool)
        layers = geometry.description.shape.layers
        for neuron in self.marked:
            if neuron.layer in (layer, layer + 1) and neuron in geometry.neurons:
                place = geometry.columns[neuron.layer + 1].index(neuron.unit)
                (own.T if neuron.layer == layer else own)[place] = True
        if not own.any() and self.digit and layer == layers - 2:
            own[self.digit.activations[-1].argmax()] = True
        strongest = np.argsort(sizes, axis=None)[-_STRONGEST // max(1, layers - 2) :]
        unit, source = np.nonzero(own) if own.any() else np.unravel_index(strongest, terms.shape)
        levels = np.ceil(sizes[unit, source] / (sizes.max() or 1) * _WIRE_LEVELS) * np.sign(terms[unit, source])
        wires = geometry.edges_by_layer[layer + 1].reshape(*terms.shape, 4)[unit, source]
        for level in sorted(set(levels.tolist()) - {0}, key=abs):
            draw_segments(
                painter, wire_pen(self.theme, level / _WIRE_LEVELS, 3 * self.theme.scale), wires[levels == level]
            )

    def _draw_bars(self, painter: QPainter, geometry: DigitGeometry, digit: Digit) -> None:
        theme, outputs = self.theme, digit.activations[-1]
        best = int(outputs.argmax())
        for k, value in enumerate(outputs.tolist()):
            track = geometry.track(k)
            colour = theme.warning if k == best and digit.label not in (None, k) else theme.forward
            painter.fillRect(
                QRectF(track.topLeft(), QSizeF(min(max(value, 0), 1) * track.width(), track.height())), QColor(colour)
            )
            painter.setFont(font(theme, 1.05, k == best))
            box = QRectF(track.right(), track.top(), geometry.bars.right() - track.right(), track.height())
            write(painter, box, f"{value:.2f}".replace("-", "−"), theme.ink if k == best else theme.muted, RIGHT)

    def _draw_marks(self, painter: QPainter, geometry: DigitGeometry) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self.theme.pen(self.theme.ink, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for neuron in self.marked:
            if neuron not in geometry.neurons:
                continue
            place = geometry.columns[neuron.layer + 1].index(neuron.unit)
            if neuron.layer == 0:
                painter.drawRect(geometry.tile(place))
            if geometry.is_output(neuron):
                painter.drawRect(geometry.track(place))
            else:
                radius = geometry.dot / 2 + 1
                painter.drawEllipse(geometry.centre(neuron), radius, radius)
