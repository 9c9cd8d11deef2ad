"""The network's controls, legend and requests."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nnviz.messages.frames import Frame
from nnviz.messages.requests import ParametersRequest, UnitMapsRequest, VisibleUnits
from nnviz.messages.results import Parameters, UnitMaps
from nnviz.spec.address import Address, Neuron
from nnviz.spec.names import MAX_LAYERS
from nnviz.spec.scene import Scene
from nnviz.views.intents import Set
from nnviz.views.network.canvas import NetworkCanvas
from nnviz.views.network.dropout import dropped_entry
from nnviz.views.network.geometry import Remove, Resize, most_units
from nnviz.views.network.interaction import NetworkInteraction
from nnviz.views.network.pulses import draw_legend_pulse, widest_pulse
from nnviz.views.network.tiles import enlarged
from nnviz.views.network.wires import bias_entry, widest_wire
from nnviz.views.network.words import about_neuron, about_parameter
from nnviz.views.notation import brief
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.buttons import Segments, icon_button
from nnviz.views.widgets.labels import describe, plain_label
from nnviz.views.widgets.legend import Entry, Legend, line_entry, ramp_entry

_CLOSE_UP_CELLS = 64


class NetworkView(View):
    name, title, stretch = "network", "Network", (58, 63)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.fewer_layers = icon_button(theme, "minus", "Remove the last hidden layer", size=15)
        self.more_layers = icon_button(theme, "plus", "Add a hidden layer. Right-click the drawing for more.", size=15)
        self.layer_count = plain_label(muted=True)
        self.edges = Segments(
            [
                ("weights", "Weights", "Edges show the weights"),
                ("both", "Both", "Edges show the weights, and pulses the gradients"),
                ("gradients", "Gradients", "Pulses show the gradients of the next update, flowing backwards"),
            ]
        )
        for control in (self.fewer_layers, self.layer_count, self.more_layers, self.edges):
            self.controls.addWidget(control)
        self.canvas, self.legend = NetworkCanvas(theme), Legend(theme)
        describe(
            self.legend,
            "Scales",
            "A weight's line is this thick at the size given, and no thicker beyond it. The bar under a unit is its "
            "bias. A pulse's area is in proportion to the gradient of the next batch, penalties included.",
        )
        self.body.addWidget(self.canvas, 1)
        self.body.addWidget(self.legend)
        self.handling = NetworkInteraction(self.canvas, self.intended.emit)

        self.fewer_layers.clicked.connect(lambda: self.intended.emit(Set({"model.hidden": self._hidden[:-1]})))
        self.more_layers.clicked.connect(
            lambda: self.intended.emit(Set({"model.hidden": self._hidden + (self._hidden[-1:] or (4,))}))
        )
        self.edges.chosen.connect(lambda edges: self.choose(edges=edges))
        self.canvas.resized.connect(self._ask)
        self.handling.pointed.connect(self._show_callout)
        self.handling.scrolled.connect(self._scroll)
        self.parameters, self.maps = (
            self.subscribe(self._show_parameters),
            self.subscribe(self.canvas.show_maps),
        )
        self.close_up = self.subscribe(self._show_close_up)
        self._hidden: tuple[int, ...] = ()
        self._firsts: tuple[int, ...] = ()
        self._is_playing = False
        self._scales: object = None

    def canvases(self) -> list[QWidget]:
        return [self.canvas]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.edges.show_value(scene.network.edges)
        self.canvas.options, self.canvas.selection = scene.network, scene.selection
        self.canvas.update()
        self._show_legend()
        self._ask()

    def show_frame(self, frame: Frame) -> None:
        if frame.playing != self._is_playing:
            self._is_playing = frame.playing
            self.canvas.pulses.set_playing(frame.playing)
            self.canvas.update()
        super().show_frame(frame)
        self._show_legend()

    def _ask(self) -> None:
        window, geometry = (
            VisibleUnits(most_units(self.theme, self.canvas.height()), self._firsts),
            self.canvas.layout_of,
        )
        cells = max(12, min(32, geometry.side // 2)) if geometry else 16
        cells *= 3 if self.theme.is_figure else 1  # a figure may be enlarged
        self.parameters.ask(ParametersRequest(window))
        self.maps.ask(UnitMapsRequest(self.scene.boundary.inputs, window, cells))

    def _scroll(self, column: int, by: int) -> None:
        if parameters := self.canvas.parameters:
            self._firsts = tuple(units.start + by * (i == column) for i, units in enumerate(parameters.columns))
            self._ask()

    def _show_parameters(self, parameters: Parameters) -> None:
        geometry = self.canvas.layout_of
        self.canvas.show_parameters(parameters, self._is_playing)
        self._show_legend()
        if self.canvas.layout_of is geometry:
            self._show_callout()
            return
        self._hidden = hidden = parameters.description.shape.widths[1:-1]
        self.layer_count.setText(f"{len(hidden)} hidden layer{'s' * (len(hidden) != 1)}")
        self.fewer_layers.setEnabled(bool(hidden))
        self.more_layers.setEnabled(len(hidden) < MAX_LAYERS)
        self.handling.point_again()
        self._ask()

    def _show_legend(self) -> None:
        theme, canvas, geometry, edges = (
            self.theme,
            self.canvas,
            self.canvas.layout_of,
            self.scene.network.edges,
        )
        has_dropout = canvas.parameters is not None and canvas.parameters.dropped is not None
        scales = (geometry, edges, canvas.weight_limit, canvas.bias_limit, canvas.pulses.limit, has_dropout)
        if geometry is None or scales == self._scales:
            return
        self._scales, entries = scales, []
        if edges != "gradients":
            width = widest_wire(geometry) / theme.scale
            entries.append(line_entry(theme, f"Weight {brief(-canvas.weight_limit)}", theme.negative, width=width))
            entries.append(line_entry(theme, f"+{brief(canvas.weight_limit)}", theme.positive, width=width))
        colours = [theme.tint(colour, 1) for colour in (theme.negative, theme.surface, theme.positive)]
        entries.append(ramp_entry("Activation −", "+", colours))
        entries.append(bias_entry(theme, canvas.bias_limit))
        if edges != "weights":
            head = widest_pulse(geometry)
            swatch = partial(draw_legend_pulse, theme=theme, head=head)
            entries.append(
                Entry(f"Gradient {brief(canvas.pulses.limit)}, flowing back", swatch, head, 3 * head / theme.scale)
            )
        if has_dropout:
            entries.append(dropped_entry(theme))
        self.legend.show_entries(entries)

    def _show_close_up(self, maps: UnitMaps) -> None:
        self._show_callout()

    def _show_callout(self) -> None:
        canvas, pointer = self.canvas, self.handling.pointer
        target, geometry, parameters = canvas.hovered, canvas.layout_of, canvas.parameters
        self.close_up.ask(
            UnitMapsRequest(self.scene.boundary.inputs, target, _CLOSE_UP_CELLS) if isinstance(target, Neuron) else None
        )
        if pointer is None or geometry is None or parameters is None or not geometry.shows(target):
            self.callout.hide()
        elif isinstance(target, Address):
            self.callout.show_beside(canvas, pointer.toPoint(), about_parameter(self.theme, parameters, target))
        elif isinstance(target, Remove):
            self.callout.show_beside(canvas, geometry.tile(target.neuron).toRect(), "Remove this unit")
        elif isinstance(target, Resize):
            text = "Add a unit" if target.by > 0 else "Remove the last unit"
            self.callout.show_beside(canvas, geometry.button(target).toRect().adjusted(-20, 0, 20, 0), text)
        elif isinstance(target, Neuron) and (maps := self.close_up.result) and maps.neurons == (target,):
            side = min(self.theme.px(220), self.height() - self.theme.px(150))
            picture = enlarged(self.theme, maps, max(side, geometry.side), self.devicePixelRatioF())
            text = about_neuron(self.theme, parameters, target, maps)
            self.callout.show_beside(canvas, geometry.tile(target).toRect(), text, picture)
