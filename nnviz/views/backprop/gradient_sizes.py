"""How large each layer's gradient is, update after update."""

import numpy as np
from PySide6.QtWidgets import QWidget

from nnviz.messages.arrays import Floats
from nnviz.messages.backprop import GradientSizesRequest
from nnviz.messages.results import Track
from nnviz.spec.scene import Scene
from nnviz.views.notation import number
from nnviz.views.plotting.curves import CurvePlot, Group
from nnviz.views.plotting.scales import Kind
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.callout import rows
from nnviz.views.widgets.labels import describe
from nnviz.views.widgets.legend import Entry, Legend, line_entry

_SMOOTHED = 10
_ALWAYS_SHOWN = (1e-4, 0.5)


def _trailing_mean(values: Floats) -> Floats:
    """It looks only back, so a point once drawn never moves."""
    total = values.copy()
    for lag in range(1, _SMOOTHED):
        total[lag:] += values[:-lag]
    return np.asarray(total / np.minimum(np.arange(1, len(values) + 1), _SMOOTHED)[:, None])


def _with_bounds(values: Floats) -> Floats:
    """Two curves that are never drawn hold the axis open, so that a healthy network's layers look close."""
    return np.hstack([values, np.broadcast_to(_ALWAYS_SHOWN, (len(values), 2))])


class GradientSizesView(View):
    name, title, part, stretch = "gradient_sizes", "Gradient by layer", "backprop", (80, 55)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.log_steps = text_button("Log x", "Draw the steps on a logarithmic scale", checkable=True)
        self.log_steps.clicked.connect(lambda on: self.choose(log_steps=on))
        self.smooth = text_button("Smooth", f"A moving average over {_SMOOTHED} points", checkable=True)
        self.smooth.clicked.connect(lambda on: self.choose(smooth=on))
        self.controls.addWidget(self.smooth)
        self.controls.addWidget(self.log_steps)
        self.plot, self.legend = CurvePlot(theme, self.title), Legend(theme)
        describe(self.legend, "Layers", "The root mean square of each layer’s weight gradients, during training")
        self.plot.name_axes("step", "gradient RMS")
        self.plot.pointed.connect(self._show_callout)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        self._layers = 0
        self.drawn: Track | None = None
        self.sizes = self.subscribe(self._show_sizes)
        self.sizes.ask(GradientSizesRequest())

    def canvases(self) -> list[QWidget]:
        return [self.plot.viewport()]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.log_steps.setChecked(scene.backprop.log_steps)
        self.smooth.setChecked(scene.backprop.smooth)
        if self.sizes.result:
            self._show_sizes(self.sizes.result)

    def _show_sizes(self, track: Track) -> None:
        theme, layers = self.theme, track.values.shape[1]
        if layers != self._layers:
            self._layers, colours = layers, [theme.layer_colour(layer, layers) for layer in range(layers)]
            self.plot.show_groups([Group(theme.pen(colour, 2.2), [i], True) for i, colour in enumerate(colours)])
            entries = [line_entry(theme, f"{'Layer ' * (i == 0)}{i + 1}", colour) for i, colour in enumerate(colours)]
            self.legend.show_entries([*entries, Entry("Last ÷ first", widest_value="888,888")])
        kinds: tuple[Kind, Kind] = ("log_steps" if self.scene.backprop.log_steps else "steps", "log")
        is_smooth = self.scene.backprop.smooth
        self.drawn = track.mapped(_trailing_mean) if is_smooth else track
        self.plot.show_track((track.history_id, kinds, is_smooth), self.drawn.mapped(_with_bounds), kinds)
        first, last = self.drawn.values[-1, [0, -1]].tolist()
        self.legend.show_values([*[""] * layers, number(last / first) if first else "–"])
        self._show_callout()

    def _show_callout(self) -> None:
        nearest, track, pointer = self.plot.nearest(), self.drawn, self.plot.pointer
        self.plot.mark(nearest and (nearest[0], list(range(self._layers))))
        if nearest is None or track is None or pointer is None:
            self.callout.hide()
            return
        step, sizes = track.row(nearest[0])
        pairs = [(f"Layer {layer + 1}", number(size)) for layer, size in enumerate(sizes)]
        text = rows(self.theme, f"<b>Step {step:,}</b>", pairs)
        self.callout.show_beside(self.plot, self.plot.in_widget(pointer), text)
