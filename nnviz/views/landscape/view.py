"""The landscape's controls, legend and requests."""

import math

import numpy as np
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStackedLayout, QWidget

from nnviz.messages.frames import Frame
from nnviz.messages.landscape import Plane, Route, RouteRequest, Slice, SliceRequest
from nnviz.spec.formula import VARIABLES
from nnviz.spec.scene import Scene
from nnviz.views.comparisons.others import Others
from nnviz.views.landscape.flat import FlatPlot, height_colours, shade_of
from nnviz.views.landscape.interaction import LandscapeInteraction
from nnviz.views.landscape.routes import RunPath, arrows, draw_arrow, draw_path
from nnviz.views.landscape.solid import SHADES, Relief, Solid
from nnviz.views.notation import brief, number, percent, symbol, typeset_formula
from nnviz.views.plotting.scales import steady
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.address_picker import PairPicker
from nnviz.views.widgets.buttons import Segments
from nnviz.views.widgets.callout import rows
from nnviz.views.widgets.hint import Hint
from nnviz.views.widgets.legend import Entry, Legend, line_entry, ramp_entry

_WIDEST = "−0.00888"


class LandscapeView(View):
    name, title, stretch = "landscape", "Loss landscape", (50, 63)
    needs = ()

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.pair = PairPicker(self)
        self.planes = Segments(
            [
                ("principal", "PCA plane", "Slice along the first two principal components of the training path"),
                ("pair", "Two weights", "Slice along any two parameters, with the others held as they are now"),
            ]
        )
        self.looks = Segments([("flat", "Contours", "Look from above"), ("solid", "3-D", "Drag to turn the surface")])
        for control in (self.pair, self.planes, self.looks):
            self.controls.addWidget(control)
        self.flat, self.solid = FlatPlot(theme), Solid(theme, height_colours(theme, SHADES), self._draw_on_the_solid)
        self._pictures = QStackedLayout()
        self.body.addLayout(self._pictures, 1)  # first, or its pictures would open as windows
        self._pictures.addWidget(self.flat)
        self._pictures.addWidget(self.solid)
        self.legend, self.readout = Legend(theme), Legend(theme)
        self.hint = Hint(theme)
        self.body.addWidget(self.legend)
        self.slice, self.route = self.subscribe(self._show_slice), self.subscribe(self._show_route)
        self.others: Others[Route] = Others(self, self._show_paths)
        self.body.addWidget(self.readout)
        self.body.addWidget(self.hint)
        self.handling = LandscapeInteraction(self)
        self.formula = ""
        self._probe: int | None = None

        self.planes.chosen.connect(lambda plane: self.choose(plane=plane))
        self.looks.chosen.connect(lambda look: self.choose(solid=look == "solid"))
        self.solid.turned.connect(lambda turn, pitch: self.choose(turn=turn, pitch=pitch))
        self.flat.box.sigResized.connect(self.ask)
        self.flat.pointed.connect(self._point)

    @property
    def is_surface(self) -> bool:
        return bool(self.formula)

    def canvases(self) -> list[QWidget]:
        return [self.solid if self.solid.isVisible() else self.flat.viewport()]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.solid.turn, self.solid.pitch = scene.landscape.turn, scene.landscape.pitch
        self._show_controls()
        self.ask()

    def show_frame(self, frame: Frame) -> None:
        if frame.description.formula != self.formula:
            self.formula = frame.description.formula
            self._show_controls()
        self.solid.hurry(frame.playing and not self.is_surface)
        super().show_frame(frame)

    def ask(self) -> None:
        options, mapping = self.scene.landscape, self.flat.mapping()
        pair = None if options.plane == "principal" else self.scene.weights.plane or ()
        aspect = (
            1.0
            if self._pictures.currentWidget() is self.solid
            else float(np.clip(mapping.width / mapping.height, 0.2, 5))
        )
        self.slice.ask(None if self.handling.held else SliceRequest(pair, aspect, options.reach))

    def _show_controls(self) -> None:
        options, piece = self.scene.landscape, self.flat.piece
        is_curve = piece is not None and len(piece.values) == 1
        is_solid = options.solid and not is_curve
        self.planes.show_value(options.plane)
        self.looks.show_value("solid" if is_solid else "flat")
        self.planes.setVisible(not self.is_surface)
        self.looks.setVisible(not is_curve)
        self.pair.setVisible(options.plane == "pair" and not self.is_surface)
        self._pictures.setCurrentWidget(self.solid if is_solid else self.flat)
        self.heading.setText(typeset_formula(self.formula) if self.is_surface else self.title)
        handling = (
            "Drag to turn."
            if is_solid
            else "Drag the point." + (" Click to drop another start." if self.is_surface else "")
        )
        sample = f" On {piece.sampled:,} of the training rows." if piece and piece.sampled else ""
        caveat = "" if self.is_surface else f"This is a slice: the path is drawn as its projection.{sample}"
        self.hint.say(caveat, f"{handling} The wheel zooms.")

    def _show_slice(self, piece: Slice) -> None:
        last, plane = self.flat.piece, piece.plane
        self.solid.show_relief(
            Relief(piece.rect, piece.heights, shade_of(piece), piece.lines) if len(piece.values) > 1 else None
        )
        self.flat.show_slice(piece)
        if last is None or (last.plane.addresses, last.plane.shape, last.sampled) != (
            plane.addresses,
            plane.shape,
            piece.sampled,
        ):
            self.solid.names = self._axis_names(plane)
            self.flat.name_axes(*self.solid.names)
            self.pair.show_pair(plane.shape, plane.addresses)
            self._show_controls()
            self.ask()
        self.route.ask(RouteRequest(plane, self._probe))
        self.others.ask(RouteRequest(plane))
        if self.route.result:
            self._show_legends(self.route.result)
        self._show_paths()

    def _axis_names(self, plane: Plane) -> tuple[str, str]:
        if self.is_surface:
            return f"<i>{VARIABLES[0]}</i>", f"<i>{VARIABLES[1] if plane.shape.size == 2 else 'f'}</i>"
        across, up = [symbol(address) for address in plane.addresses] or ("component 1", "component 2")
        return across, up

    def _show_route(self, route: Route) -> None:
        longest = float(max(np.linalg.norm(route.downhill), np.linalg.norm(route.momentum)))
        self.flat.arrow_limit = steady(self.flat.arrow_limit, longest, slack=8)
        self._show_paths()
        self._show_legends(route)
        if route.probed and self.flat.pointer is not None and route.probed.step == self._probe:
            pairs = [("True loss", route.probed.true_loss), ("On the slice", route.probed.slice_loss)]
            pairs = [("<i>f</i>", route.probed.true_loss)] if self.is_surface else pairs
            text = rows(self.theme, f"<b>Step {route.probed.step:,}</b>", [(n, number(value, 4)) for n, value in pairs])
            self.callout.show_beside(self.flat, self.flat.in_widget(self.flat.pointer), text)

    def _show_paths(self) -> None:
        paths = [RunPath(route, other.colour) for other, route in self.others.results()]
        if self.route.result:
            paths.append(RunPath(self.route.result, QColor(self.theme.ink), is_current=True))
        self.flat.paths = paths
        self.flat.redraw()
        self.solid.update()

    def _draw_on_the_solid(self, painter: QPainter) -> None:
        assert self.solid.relief is not None
        longest = 0.2 * (self.solid.relief.rect.right - self.solid.relief.rect.left) / self.flat.arrow_limit
        for path in self.flat.paths:
            if (places := path.route.places).shape[1] == 2:
                pixels = self.solid.pixels(places)
                for arrow, colour in arrows(self.theme, path.route) if path.is_current else ():
                    draw_arrow(
                        painter, self.theme, pixels[-1], self.solid.pixels(places[-1:] + longest * arrow)[0], colour
                    )
                draw_path(painter, self.theme, pixels, path)

    def _show_legends(self, route: Route) -> None:
        theme, piece = self.theme, self.flat.piece
        if piece is None:
            return
        if len(piece.values) == 1:
            entries = [line_entry(theme, "Tangent", theme.gradient), line_entry(theme, "Next step", theme.muted)]
        else:
            low, high = (number(float(pick.reduce(piece.values, axis=None))) for pick in (np.fmin, np.fmax))
            name = "f" if self.is_surface else "Loss"
            entries = [
                ramp_entry(f"{name}  {low}", high + (" (log)" if piece.is_log else ""), height_colours(theme, 5))
            ]
            entries.append(line_entry(theme, f"−Gradient, to {brief(self.flat.arrow_limit)}", theme.gradient))
            entries += [line_entry(theme, "Momentum", theme.forward)] if route.momentum.any() else []
        self.legend.show_entries(entries)
        if self.is_surface:
            values = dict(zip(VARIABLES, map(number, route.places[-1]), strict=False)) | {
                "f": number(route.now.true_loss)
            }
            values |= {"Slope": number(-route.downhill[0])} if len(route.downhill) == 1 else {}
        else:
            values = {"True loss": number(route.now.true_loss), "On the slice": number(route.now.slice_loss)}
            if not math.isnan(route.plane.explained):
                values["Explained variance"] = percent(route.plane.explained)
        self.readout.show_entries([Entry(name, widest_value=_WIDEST) for name in values])
        self.readout.show_values(list(values.values()))

    def _point(self) -> None:
        route, pointer, probe, marked = self.route.result, self.flat.pointer, None, None
        if route and pointer is not None and len(route.steps) > 1 and self.flat.piece:
            distances = np.hypot(*(self.flat.pixels(route.places[:-1]) - [pointer.x(), pointer.y()]).T)
            if np.nan_to_num(distances, nan=np.inf).min() < self.theme.px(14):
                probe, marked = int(route.steps[row := np.nanargmin(distances)]), route.places[row]
        if probe != self._probe and self.flat.piece:
            self._probe, self.flat.marked = probe, marked
            self.route.ask(RouteRequest(self.flat.piece.plane, probe))
            self.flat.redraw()
        if probe is None:
            self.callout.hide()
