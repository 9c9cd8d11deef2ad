"""Each layer's activations as a histogram, over a square for each of its units."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from nnviz.messages.backprop import Health, HealthRequest, LayerHealth
from nnviz.spec.names import label
from nnviz.views.backprop.painting import LEFT, RIGHT, write
from nnviz.views.backprop.picture import Picture
from nnviz.views.network.wires import flat_pen
from nnviz.views.notation import brief
from nnviz.views.plotting.strokes import draw_segments
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.legend import Entry, Legend, line_entry

_ABOUT = (
    "A dead ReLU is off for every row. A saturated sigmoid or tanh has under a tenth of its steepest slope "
    "for nine rows in ten. Each histogram is scaled to its tallest bar."
)


def verdict(layer: LayerHealth) -> str:
    dead, saturated, units = int(layer.dead.sum()), int(layer.saturated.sum()), len(layer.dead)
    return f"{dead} dead" if dead else f"{saturated} saturated" if saturated else f"{units} unit{'s' * (units > 1)}"


class Histograms(Picture):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Activations by layer", _ABOUT)
        self.health: Health | None = None

    def draw(self, painter: QPainter) -> None:
        layers, gap = self.health.layers if self.health else (), self.theme.px(14)
        for place, layer in enumerate(layers):
            width = min((self.width() + gap) / len(layers), 2.2 * self.height())
            left = (self.width() + gap - width * len(layers)) / 2 + place * width
            self._draw_layer(painter, QRectF(left, 0, width - gap, self.height()), place, len(layers), layer)

    def _draw_layer(self, painter: QPainter, area: QRectF, place: int, count: int, layer: LayerHealth) -> None:
        theme, line = self.theme, self.theme.px(18)
        text = QRectF(area.left(), 0, area.width(), line)
        name = f"{place + 1}  {label(layer.activation)}"
        write(painter, text, f"Layer {name}" if area.width() > theme.px(115) else name, theme.ink, LEFT, cut=True)
        chart = area.adjusted(0, line + theme.px(4), 0, -2 * line - theme.px(22))
        pitch = chart.width() / len(layer.shares)
        x, floor = (
            chart.left() + pitch * (np.arange(len(layer.shares)) + 0.5),
            np.full(len(layer.shares), chart.bottom()),
        )
        painter.fillRect(chart, theme.tint(theme.well, 0.45))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for shares, colour in ((layer.shares, theme.layer_colour(place, count)), (layer.flat_shares, theme.warning)):
            tops = floor - np.ceil(0.88 * shares / (layer.shares.max() or 1) * chart.height())
            draw_segments(painter, flat_pen(colour, math.ceil(pitch)), np.column_stack([x, floor, x, tops])[shares > 0])
        if layer.off_share:
            corner = QRectF(chart.left(), chart.top(), chart.width() - theme.px(3), line)
            write(painter, corner, f"{layer.off_share:.0%} at 0", theme.muted, RIGHT)
        text.moveTop(chart.bottom())
        for end, side in zip(layer.span, (LEFT, RIGHT), strict=True):
            write(painter, text, brief(float(f"{end:.3g}")), theme.muted, side)
        self._draw_units(painter, QRectF(area.left(), text.bottom() + 1, area.width(), theme.px(19)), layer)
        text.moveBottom(area.bottom())
        is_ill = layer.dead.any() or layer.saturated.any()
        write(painter, text, verdict(layer), theme.warning if is_ill else theme.muted, LEFT, cut=True)

    def _draw_units(self, painter: QPainter, area: QRectF, layer: LayerHealth) -> None:
        theme, units = self.theme, len(layer.dead)
        rows = max(1, math.ceil((units * area.height() / area.width()) ** 0.5 - 0.4))
        across = math.ceil(units / rows)
        side = min(area.height() / rows, area.width() / across)
        row, column = np.divmod(np.arange(units), across)
        x, y, solid = area.left() + column * side, area.top() + (row + 0.5) * side, max(1, side - max(1, side // 6))
        squares = np.column_stack([x, y, x + solid, y])
        for colour, chosen in ((theme.border, slice(None)), (theme.warning, layer.saturated), (theme.ink, layer.dead)):
            draw_segments(painter, flat_pen(colour, solid), squares[chosen])


class ActivationsView(View):
    name, title, part, stretch = "activations", "Activations", "backprop", (100, 45)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.histograms, self.legend = Histograms(theme), Legend(theme)
        self.body.addWidget(self.histograms, 1)
        self.body.addWidget(self.legend)
        self.health = self.subscribe(self._show_health)
        self.health.ask(HealthRequest())

    def canvases(self) -> list[QWidget]:
        return [self.histograms]

    def _show_health(self, health: Health) -> None:
        theme, self.histograms.health = self.theme, health
        self.histograms.update()
        keys = (("Working unit", theme.border), ("Dead unit", theme.ink), ("Saturated: almost no slope", theme.warning))
        entries = [line_entry(theme, text, colour, width=11) for text, colour in keys]
        self.legend.show_entries([*entries, Entry(f"On {health.rows:,} training rows")])
