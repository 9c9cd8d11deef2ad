"""Ghosts and rivals in the loss, trajectory and boundary views."""

from operator import itemgetter

import numpy as np
from PySide6.QtGui import QPainter

from nnviz.messages.description import DataSummary
from nnviz.messages.frames import Frame
from nnviz.messages.requests import CurvesRequest, MapRequest, TrailsRequest
from nnviz.messages.results import Curves, DecisionMap, Trails
from nnviz.views.boundary.overlay import BoundaryOverlay
from nnviz.views.boundary.view import BoundaryView
from nnviz.views.comparisons.others import Others
from nnviz.views.loss import TRAIN_ACCURACY, TRAIN_LOSS, LossView
from nnviz.views.plotting.curves import Group, bundle_of
from nnviz.views.plotting.plot import Mapping
from nnviz.views.view import Addon
from nnviz.views.weights import WeightsView

# Of each other run: all of them, several times over, would be a tangle.
_CURVES_SHARED_OUT = 12


class OtherLosses(Addon):
    def __init__(self, view: LossView) -> None:
        super().__init__(view)
        self._view = view
        self.others: Others[Curves] = Others(view, self._show)
        self.others.ask(CurvesRequest())

    def after_frame(self) -> None:
        """Curves that are compared must be of the same rows."""
        if own := self._view.curves.result:
            self.others.ask(CurvesRequest(on_all_rows=not own.sampled))

    def _show(self) -> None:
        view = self._view
        accuracy = view.accuracies.shown[0] if view.accuracies.shown else TRAIN_ACCURACY  # as the curve in ink
        for pane, score in ((view.losses, TRAIN_LOSS), (view.accuracies, accuracy)):
            pane.plot.show_others(
                {
                    member.name: bundle_of(
                        (curves.track.history_id, score),
                        curves.track.mapped(itemgetter(np.s_[:, [score]])),
                        [Group(view.theme.pen(member.colour, 1.8), [0], is_tipped=True)],
                    )
                    for member, curves in self.others.results()
                }
            )
        view.beside = [(member.label, curves.track) for member, curves in self.others.results()]


class OtherTrails(Addon):
    def __init__(self, view: WeightsView) -> None:
        super().__init__(view)
        self._view = view
        self.others: Others[Trails] = Others(view, self._show)

    def show_frame(self, frame: Frame) -> None:
        if trails := self._view.trails.result:
            is_few = self._view.is_plane or self._view.scene.comparisons.rivals
            share = len(trails.addresses) if is_few else _CURVES_SHARED_OUT // max(1, len(self.others.members) - 1) + 1
            addresses = trails.addresses[:: max(1, len(trails.addresses) // share)][:share]
            self.others.ask(TrailsRequest(len(addresses), addresses))

    def _show(self) -> None:
        view, bundles = self._view, {}
        ours = view.trails.result.addresses if view.trails.result else ()
        for member, trails in self.others.results():
            track, shared = trails.track, [i for i, address in enumerate(trails.addresses) if address in ours]
            identity, pen = (
                (track.history_id, track.steps[0], trails.addresses, view.is_plane),
                view.theme.pen(member.colour, 1.6),
            )
            if view.is_plane and trails.addresses == ours:
                bundles[member.name] = bundle_of(identity, track, [Group(pen, [0], True)], is_plane=True)
            elif shared and not view.is_plane:
                bundles[member.name] = bundle_of(identity, track, [Group(pen, shared)])
        view.plot.show_others(bundles)


class GhostBoundaries(BoundaryOverlay):
    def __init__(self, view: BoundaryView) -> None:
        super().__init__(view)
        # A race's boundaries stand side by side in a view of their own.
        self.others: Others[DecisionMap] = Others(view, self.redraw, with_rivals=False)

    def show_frame(self, frame: Frame) -> None:
        request = self.view.map.request
        self.others.ask(request if isinstance(request, MapRequest) else None)

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        plot = self.plot
        for member, decision in self.others.results():
            if plot.points and _axis_names(decision.data, decision.axes) == _axis_names(
                plot.points.data, plot.points.axes
            ):
                plot.draw_lines(painter, decision, mapping, member.colour)


def _axis_names(data: DataSummary, axes: tuple[int, ...]) -> list[str]:
    return [data.inputs[axis].name for axis in axes]
