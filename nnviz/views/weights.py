"""Weight trajectories: parameters against steps, or the path in the plane of two of them."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from nnviz.messages.requests import TrailsRequest
from nnviz.messages.results import Trails
from nnviz.spec.address import Address
from nnviz.spec.scene import Scene, Selection
from nnviz.views.intents import Show
from nnviz.views.notation import in_words, is_one_neuron, number, symbol
from nnviz.views.plotting.curves import CurvePlot, Group
from nnviz.views.plotting.scales import Kind
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.address_picker import PairPicker
from nnviz.views.widgets.buttons import Choice, Segments, text_button
from nnviz.views.widgets.callout import rows
from nnviz.views.widgets.legend import Entry, Legend, line_entry, ramp_entry

# More curves than this are a tangle.
_MOST_CURVES = 42
_CURVES_IN_A_RACE = 3


class WeightsView(View):
    name, title, stretch = "weights", "Weights", (44, 37)
    needs = ("data",)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.mode = Segments(
            [
                ("steps", "Over time", "Draw the weights and biases against steps"),
                ("plane", "Plane", "Draw the path of two of them. Click weights in the network to choose."),
            ]
        )
        self.layer = Choice("Layer", "The layer whose parameters are drawn", characters=5)
        self.log_steps = text_button("Log x", "Draw the steps on a logarithmic scale", checkable=True)
        self.pair = PairPicker(self)
        for control in (self.layer, self.log_steps, self.pair, self.mode):
            self.controls.addWidget(control)
        self.mode.chosen.connect(lambda mode: self.choose(mode=mode))
        self.layer.chosen.connect(lambda layer: self.choose(layer=layer))
        self.log_steps.clicked.connect(lambda on: self.choose(log_steps=on))
        self.plot, self.legend = CurvePlot(theme, self.title), Legend(theme)
        self.plot.pointed.connect(self._show_callout)
        self.plot.clicked.connect(self._select)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        self.trails = self.subscribe(self._show_trails)
        self._styled: object = None

    @property
    def is_plane(self) -> bool:
        return self.scene.weights.mode == "plane"

    def canvases(self) -> list[QWidget]:
        return [self.plot.viewport()]

    def show_scene(self, scene: Scene) -> None:
        was_plane, before = self.is_plane, self.scene
        super().show_scene(scene)
        options, selection = scene.weights, scene.selection
        self.mode.show_value(options.mode)
        self.log_steps.setChecked(options.log_steps)
        for control in (self.layer, self.log_steps, self.pair):
            control.setVisible(self.is_plane == (control is self.pair))
        if was_plane != self.is_plane:
            self.trails.ask(None)  # an answer for the other mode is of no use
        if self.is_plane:
            self.trails.ask(TrailsRequest(2, options.plane or ()))
        else:
            first = (selection.parameter,) if selection.parameter else ()
            self.trails.ask(
                TrailsRequest(
                    _CURVES_IN_A_RACE if scene.comparisons.rivals else _MOST_CURVES,
                    first,
                    options.layer,
                    selection.neuron,
                )
            )
        is_restyled = (options, selection, scene.comparisons) != (before.weights, before.selection, before.comparisons)
        if self.trails.result and is_restyled:
            self._show_trails(self.trails.result)

    def _show_trails(self, trails: Trails) -> None:
        options, track = self.scene.weights, trails.track
        style = (
            trails.addresses,
            trails.description.parameters,
            options,
            self.scene.selection,
            self.scene.comparisons.varied,
        )
        if style != self._styled:
            self._styled = style
            (self._style_plane if self.is_plane else self._style_steps)(trails)
        identity = (track.history_id, track.steps[0], style)
        if self.is_plane:
            self.plot.show_track(identity, track, ("linear", "linear"))
            self.legend.show_values([number(value) for value in track.values[-1]])
        else:
            steps: Kind = "log_steps" if options.log_steps else "steps"
            self.plot.show_track(identity, track, (steps, "linear"))
            if self.scene.selection.parameter == trails.addresses[0]:
                self.legend.show_values([number(track.values[-1, 0])])
        self._show_callout()

    def _style_plane(self, trails: Trails) -> None:
        across, up = trails.addresses
        self.pair.show_pair(trails.description.parameters, trails.addresses)
        self.plot.name_axes(*(symbol(address, trails.description.parameters) for address in (across, up)))
        self.plot.show_groups([Group(self.theme.pen(self.theme.ink, 1.8), [0], is_tipped=True)])
        is_short = is_one_neuron(trails.description.parameters)
        names = (_short_name(a, 1) if is_short else in_words(a, capital=True) for a in (across, up))
        self.legend.show_entries([Entry(name, widest_value="−0.0888") for name in names])

    def _style_steps(self, trails: Trails) -> None:
        theme, selection, layers = self.theme, self.scene.selection, trails.description.parameters.layers
        table = trails.description.parameters
        choices = {n: "All layers" if n is None else table.layer_names[n] for n in (None, *range(layers))}
        self.layer.show_choices(choices, self.scene.weights.layer if self.scene.weights.layer in choices else None)
        selected = [
            i
            for i, a in enumerate(trails.addresses)
            if a == selection.parameter or (a.is_dense and a.neuron == selection.neuron)
        ]
        owners = [table.layer_of(address) for address in trails.addresses]
        drawn = sorted(set(owners))
        colours = {layer: theme.layer_colour(layer, layers) for layer in drawn}
        if is_race := bool(self.scene.comparisons.rivals):  # colours then tell the lanes apart
            colours = dict.fromkeys(drawn, QColor(theme.ink))
        width = 1.4 if len(trails.addresses) > 12 else 2
        groups = [
            Group(
                theme.pen(theme.tint(colour, 0.35 if selected else 0.9), width),
                [i for i, owner in enumerate(owners) if owner == layer and i not in selected],
            )
            for layer, colour in colours.items()
        ]
        is_each_named = len(trails.addresses) <= len(theme.runs) and not is_race
        if is_each_named:
            groups = [Group(theme.pen(theme.runs[i], width), [i], True) for i in range(len(trails.addresses))]
        self.plot.show_groups([*groups, Group(theme.pen(theme.ink, 2.2), selected, is_tipped=True)])
        self.plot.name_axes("step", "value")

        entries = []
        if selected and selection.parameter:
            entries.append(line_entry(theme, in_words(selection.parameter, capital=True), theme.ink, "−0.0888"))
        elif selected and selection.neuron:
            entries.append(line_entry(theme, "Layer {}, unit {}".format(*(n + 1 for n in selection.neuron)), theme.ink))
        if is_each_named:
            names = [_short_name(address, layers) for address in trails.addresses]
            entries += [line_entry(theme, name, colour) for name, colour in zip(names, theme.runs, strict=False)]
        elif len(colours) > (2 if selected else 4) and not is_race:
            entries.append(
                ramp_entry(choices[drawn[0]], choices[drawn[-1]].removeprefix("Layer "), list(colours.values()))
            )
        elif not is_race:
            entries += [line_entry(theme, choices[layer], colour) for layer, colour in colours.items()]
        if len(trails.addresses) < trails.candidates:
            entries.append(Entry(f"{len(trails.addresses)} of {trails.candidates:,} parameters drawn"))
        self.legend.show_entries(entries)

    def _show_callout(self) -> None:
        nearest, trails = self.plot.nearest(along_x=not self.is_plane), self.trails.result
        self.plot.mark(nearest and (nearest[0], [nearest[1]]))
        if not (nearest and trails and self.plot.pointer is not None):
            self.callout.hide()
            return
        (step, values), curves = trails.track.row(nearest[0]), (0, 1) if self.is_plane else nearest[1:]
        pairs = [(symbol(trails.addresses[c]), number(values[c], 4)) for c in curves]
        hint = "" if self.is_plane else f"{in_words(trails.addresses[nearest[1]], capital=True)}. Click to select."
        text = rows(self.theme, f"<b>Step {step:,}</b>", pairs, hint)
        self.callout.show_beside(self.plot, self.plot.in_widget(self.plot.pointer), text)

    def _select(self) -> None:
        if not self.is_plane and (nearest := self.plot.nearest()) and self.trails.result:
            address = self.trails.result.addresses[nearest[1]]
            is_again = address == self.scene.selection.parameter
            self.intended.emit(Show("selection", Selection(parameter=None if is_again else address)))


def _short_name(address: Address, layers: int) -> str:
    if not address.is_dense:
        return str(address)
    layer = f" of layer {address.layer + 1}" if layers > 1 else ""
    unit = f", unit {address.unit + 1}" if address.unit > 0 else ""
    return ("Bias" if address.input is None else f"Weight {address.input + 1}") + layer + unit
