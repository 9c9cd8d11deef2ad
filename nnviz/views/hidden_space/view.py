"""The data as a layer represents it, with the grid of the inputs bent through the layers before."""

from html import escape

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from nnviz.messages.arrays import Floats
from nnviz.messages.description import Rect
from nnviz.messages.hidden_space import Space, SpaceRequest
from nnviz.spec.address import Neuron
from nnviz.spec.scene import Scene
from nnviz.views.boundary.picture import map_strength, shades
from nnviz.views.colouring import as_image, prediction_pixels, signed_target
from nnviz.views.data_canvas import DataView, outline
from nnviz.views.hidden_space.input_grid import draw_grid, grid_colour
from nnviz.views.holding import scales_hold
from nnviz.views.notation import number, pretty, shortened, unit_symbol
from nnviz.views.plotting.markers import Marker, class_markers, draw_points, marker_entry, value_marker
from nnviz.views.plotting.plot import Mapping, Plot
from nnviz.views.plotting.scales import Scale
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import Choice, text_button
from nnviz.views.widgets.legend import Entry, Legend, line_entry, ramp_entry

_SHADES = 9
_BOUNDS = {"tanh": (-1, 1), "sine": (-1, 1), "sigmoid": (0, 1), "softmax": (0, 1)}


class SpacePlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Hidden space")
        self.space: Space | None = None
        self.with_grid = self.with_test = True
        self.scales = Scale(0, 0), Scale(0, 0)
        self._signs: Floats = np.ones(2)

    def show_space(self, space: Space) -> None:
        old, self.space = self.space, space
        is_same = old is not None and (old.layer, old.is_sums) == (space.layer, space.is_sums) and scales_hold.get()
        if old and is_same and old.axes is not None and space.axes is not None and old.axes.shape == space.axes.shape:
            # A principal component has no sign of its own: keep the one that it had, or the picture would flip.
            self._signs = self._signs * np.where((old.axes * space.axes).sum(axis=0) < 0, -1, 1)
        else:
            self._signs = np.ones(2)
        places = (
            np.vstack([space.places, space.grid.reshape(-1, 2)] if self.with_grid else [space.places]) * self._signs
        )
        before = self.scales if is_same else (Scale(0, 0), Scale(0, 0))
        across, up = (scale.fitted("linear", values) for scale, values in zip(before, places.T, strict=True))
        names = (*space.description.activations, space.description.output)
        if space.axes is None and space.layer >= 0 and not space.is_sums and names[space.layer] in _BOUNDS:
            low, high = _BOUNDS[names[space.layer]]
            across = Scale(low - 0.04 * (high - low), high + 0.04 * (high - low))
            up = across if space.description.shape.widths[space.layer + 1] == 2 else up
        if (across, up) != self.scales:
            self.scales = across, up
            self.show_scales(across, up)
        self.redraw()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        if (space := self.space) is None:
            return
        theme, data = self.theme, space.description.data
        if space.outputs is not None and (rect := space.rect):
            corner = QPointF(float(mapping.across(rect.left)), float(mapping.down(rect.top)))
            box = QRectF(corner, QPointF(float(mapping.across(rect.right)), float(mapping.down(rect.bottom))))
            half_x, half_y = (length / (len(space.outputs) - 1) / 2 for length in (box.width(), box.height()))
            image = as_image(prediction_pixels(theme, data, space.outputs, 0, map_strength(data)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawImage(box.adjusted(-half_x, -half_y, half_x, half_y), image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.with_grid:
            draw_grid(painter, theme, mapping, space.grid * self._signs)
        count = len(space.places) if self.with_test else space.train_count
        x, y = (space.places[:count] * self._signs).T
        train, test = self.markers(space, False), self.markers(space, True)
        kinds = space.targets if data.classes else np.rint((signed_target(data, space.targets) + 1) / 2 * (_SHADES - 1))
        kinds = kinds[:count] + len(train) * (np.arange(count) >= space.train_count)
        size = float(np.clip(0.42 * np.sqrt(mapping.width * mapping.height / count), 4, 11 * theme.scale))
        centres = np.column_stack([mapping.across(x), mapping.down(y)])
        draw_points(painter, theme, centres[::-1], kinds[::-1], train + test, size)
        outline(painter, theme, mapping)

    def markers(self, space: Space, is_test: bool) -> list[Marker]:
        if classes := space.description.data.classes:
            return class_markers(self.theme, self.theme.classes[: len(classes)], is_test)
        return [value_marker(self.theme, shade, is_test) for shade in shades(self.theme, 1, _SHADES)]


class HiddenView(DataView):
    name, title, stretch = "hidden", "Hidden space", (52, 63)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.layer = Choice("Layer", "The layer whose representation is drawn", characters=11)
        self.sums = text_button(
            "Pre-activation", "Draw the layer's weighted sums, before its activation", checkable=True
        )
        self.grid = text_button("Grid", "Draw a square grid over the inputs, as the layers bend it", checkable=True)
        for control in (self.layer, self.sums, self.grid):
            self.controls.addWidget(control)
        self.layer.chosen.connect(lambda layer: self.choose(layer=layer))
        self.sums.clicked.connect(lambda on: self.choose(before_activation=on))
        self.grid.clicked.connect(lambda on: self.choose(grid=on))
        self.plot, self.legend = SpacePlot(theme), Legend(theme)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        self.space = self.subscribe(self._show)
        self._worded: object = None

    def canvases(self) -> list[QWidget]:
        return [self.plot.viewport()]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.sums.setChecked(self.options.before_activation)
        self.grid.setChecked(self.options.grid)
        self.plot.with_grid, self.plot.with_test = self.options.grid, scene.boundary.test_points
        if self.space.result:
            self._show(self.space.result)
        self._ask()

    def _ask(self) -> None:
        (across, up), space = self.plot.scales, self.space.result
        is_flat = space is not None and space.description.shape.widths[space.layer + 1] == 2
        rect = Rect(across.low, across.high, up.low, up.high) if is_flat else None
        self.space.ask(
            SpaceRequest(self.options.layer, self.options.before_activation, self.scene.boundary.inputs, rect)
        )

    def _show(self, space: Space) -> None:
        self.plot.show_space(space)
        if (
            key := (space.description, space.layer, space.is_sums, self.options.grid, self.plot.with_test)
        ) != self._worded:
            self._worded = key
            self._show_words(space)
        if space.explained:
            self.legend.show_values([f"{sum(space.explained):.0%}"])
        self._ask()

    def _show_words(self, space: Space) -> None:
        theme, description, data = self.theme, space.description, space.description.data
        widths, layer = description.shape.widths, space.layer
        layers = {-1: "Inputs", **{i: f"Layer {i + 1}" for i in range(len(widths) - 2)}, len(widths) - 2: "Output"}
        self.layer.show_choices({i: f"{name} ({widths[i + 1]})" for i, name in layers.items()}, layer)
        self.sums.setEnabled(layer >= 0)
        self.grid.setVisible(len(space.grid) > 0)
        names = [
            f"<i>z</i><sub>{unit + 1}</sub><sup>({layer + 1})</sup>"
            if space.is_sums
            else unit_symbol(Neuron(layer, unit), description)
            for unit in range(min(2, widths[layer + 1]))
        ]
        self.plot.left.categories = data.classes if len(names) == 1 else ()
        names = ["principal component 1", "component 2"] if space.explained else names
        self.plot.name_axes(*[*names, f"actual {escape(pretty(data.targets[0])[:30])}"][:2])

        entries = (
            [Entry(f"Explained variance ({widths[layer + 1]} units)", widest_value="100%")] if space.explained else []
        )
        if data.classes:
            markers = self.plot.markers(space, is_test=False)
            entries += [
                marker_entry(theme, shortened(name, 20), marker)
                for name, marker in zip(data.classes, markers, strict=True)
            ]
        else:
            low, high = map(number, data.target_range)
            entries.append(ramp_entry(f"{shortened(pretty(data.targets[0]), 20)}  {low}", high, shades(theme, 1, 3)))
        if len(space.grid) and self.options.grid:
            entries.append(line_entry(theme, "Grid of the inputs", grid_colour(theme), width=1.5))
        if widths[layer + 1] == 2 and layer < len(widths) - 2:
            entries.append(Entry("Background: the prediction"))
        self.legend.show_entries(entries)
