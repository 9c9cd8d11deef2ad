"""The posterior in the plane of two parameters: true contours, Laplace's ellipses, samples, and one proposal."""

import math
from typing import get_args

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from nnviz.messages.arrays import Floats
from nnviz.messages.bayes import Attempt, ChainRequest, SamplerChain, WeightSpace, WeightSpaceRequest
from nnviz.messages.commands import Step
from nnviz.messages.frames import Frame
from nnviz.messages.unavailable import Unavailable
from nnviz.spec.scene import Scene
from nnviz.spec.view_options import ProposalStage
from nnviz.views.landscape.routes import draw_arrow, draw_dot
from nnviz.views.notation import percent, symbol
from nnviz.views.plotting.chips import draw_chip, draw_notice
from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.markers import Marker, draw_points, marker_entry
from nnviz.views.plotting.plot import Mapping, Plot
from nnviz.views.plotting.scales import Scale
from nnviz.views.plotting.strokes import draw_segments, joined
from nnviz.views.theme import Theme
from nnviz.views.view import View
from nnviz.views.widgets.address_picker import PairPicker
from nnviz.views.widgets.buttons import icon_button, text_button
from nnviz.views.widgets.legend import Entry, Legend, line_entry

STAGES: tuple[ProposalStage, ...] = get_args(ProposalStage)


def _sample_marker(theme: Theme) -> Marker:
    return Marker(0, QColor(theme.gradient), QColor(theme.surface))


class PosteriorPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Posterior of two parameters")
        self.space: WeightSpace | Unavailable | None = None
        self.chain: SamplerChain | None = None
        self.stage: ProposalStage | None = None
        self.with_laplace = True
        self._scales = Scale(), Scale()

    def refresh(self) -> None:
        """Takes in the posterior and the chain, or in slow motion just the proposal."""
        chain, space = self.chain, self.space
        if chain and chain.attempt and self.stage:
            places = np.vstack([chain.attempt.path, chain.here + chain.attempt.drift])
            middle, reach = (places.min(axis=0) + places.max(axis=0)) / 2, 0.8 * np.ptp(places, axis=0).max() or 1.0
            scales = (
                Scale(middle[0] - 1.5 * reach, middle[0] + 1.5 * reach),
                Scale(middle[1] - reach, middle[1] + reach),
            )
        else:
            corners = [np.reshape(space.rect, (2, 2)).T] if isinstance(space, WeightSpace) else []
            places = np.vstack([np.empty((0, 2)), *corners, *([chain.here, chain.samples] if chain else [])])
            if not len(places):
                return
            scales = self._scales[0].fitted("linear", places[:, 0]), self._scales[1].fitted("linear", places[:, 1])
        if scales != self._scales:
            self._scales = scales
            self.show_scales(*scales)
        self.redraw()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        theme, space, chain = self.theme, self.space, self.chain
        draw_layer(painter, self.grid(mapping))
        if isinstance(space, WeightSpace):
            if self.with_laplace:
                draw_segments(painter, theme.pen(theme.forward, 1.6), mapping.segments(space.ellipses))
            draw_segments(painter, theme.pen(theme.muted, 1.6), mapping.segments(space.contours))
            draw_dot(painter, theme, mapping.pixels(space.optimum), QColor(theme.forward), 4)
        if chain:
            size = theme.px(9 if len(chain.samples) < 100 else 5)
            draw_points(
                painter,
                theme,
                mapping.pixels(chain.samples),
                np.zeros(len(chain.samples), int),
                [_sample_marker(theme)],
                size,
            )
            if chain.attempt and self.stage:
                self._draw_attempt(painter, mapping, chain.here, chain.attempt, STAGES.index(self.stage))
            draw_dot(painter, theme, mapping.pixels(chain.here), QColor(theme.ink), 6, QColor(theme.surface))
        if isinstance(space, Unavailable) and not (chain and (chain.kept or self.stage)):
            draw_notice(painter, theme, space.reason, QRectF(0, 0, mapping.width, mapping.height / 2))

    def _draw_attempt(self, painter: QPainter, mapping: Mapping, here: Floats, attempt: Attempt, stage: int) -> None:
        theme = self.theme
        start, drifted, shaken = mapping.pixels(
            np.array([here, here + attempt.drift, here + attempt.drift + attempt.noise])
        )
        path = mapping.pixels(attempt.path)
        arrows = [("drift", start, drifted, shaken, theme.gradient), ("noise", drifted, shaken, start, theme.penalty)]
        for name, tail, tip, corner, colour in arrows[: stage + 1]:
            draw_arrow(painter, theme, tail, tip, colour)
            middle, across = (tail + tip) / 2, (tip - tail)[::-1] * [1, -1]
            outwards = across * np.sign(across @ (middle - corner))
            draw_chip(painter, theme, name, QPointF(*middle), mapping, 1.2, away=outwards, colour=colour)
        if stage >= 2:
            draw_segments(painter, theme.pen(theme.faint, 1.5), joined(path[:, 0], path[:, 1]))
            fill = theme.surface if stage == 2 else theme.runs[0] if attempt.is_accepted else theme.warning
            draw_dot(painter, theme, path[-1], QColor(fill), 7, QColor(theme.ink))
        leaps = f" after {len(path) - 1} leapfrog steps" if len(path) > 2 else ""
        words = (
            "Drift: −learning rate × gradient",
            "Add noise: √(2 × learning rate) × N(0, 1)",
            f"Proposal{leaps}: {attempt.odds:.0%} chance of acceptance",
            "Accepted: move there" if attempt.is_accepted else "Rejected: stay here",
        )
        draw_chip(painter, theme, words[stage], QPointF(0, 0), mapping, 1.3)


class PosteriorView(View):
    name, title, stretch, part = "posterior", "Posterior", (50, 50), "theory"
    needs = ("posterior",)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.pair = PairPicker(self)
        self.slow = text_button("Slow motion", "Show the sampler's next step, one stage at a time", checkable=True)
        self.next = icon_button(theme, "chevron-right", "Next stage: drift, noise, proposal, then accept or reject")
        self.laplace = text_button(
            "Laplace", "Show the Laplace approximation: a Gaussian at the posterior's peak", checkable=True
        )
        self.laplace.clicked.connect(lambda on: self.choose(laplace=on))
        for control in (self.pair, self.laplace, self.slow, self.next):
            self.controls.addWidget(control)
        self.plot, self.legend, self.readout = PosteriorPlot(theme), Legend(theme), Legend(theme)
        for part in (self.plot, self.legend, self.readout):
            self.body.addWidget(part, part is self.plot)
        self.slow.clicked.connect(lambda on: self.choose(stage=STAGES[0] if on else None))
        self.next.clicked.connect(self.next_stage)
        self.space, self.chain = self.subscribe(self._show_space), self.subscribe(self._show_chain)
        self._pair: object = None
        self._is_sampler = False

    def canvases(self) -> list[QWidget]:
        return [self.plot.viewport()]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        stage, self.plot.stage, pair = self.plot.stage, scene.theory.stage, scene.weights.plane or ()
        self.slow.setChecked(scene.theory.stage is not None)
        self.space.ask(WeightSpaceRequest(pair))
        self.chain.ask(ChainRequest(pair, with_attempt=scene.theory.stage is not None))
        self.laplace.setChecked(scene.theory.laplace)
        had_laplace, self.plot.with_laplace = self.plot.with_laplace, scene.theory.laplace
        if had_laplace != scene.theory.laplace and self.space.result:
            self._show_space(self.space.result)
        if stage != self.plot.stage:
            self.plot.refresh()

    def show_frame(self, frame: Frame) -> None:
        was_sampler, self._is_sampler = self._is_sampler, frame.settings.training.is_sampler
        if was_sampler != self._is_sampler and self.space.result:
            self._show_space(self.space.result)
        for part, is_wanted in ((self.slow, True), (self.readout, True), (self.next, self.slow.isChecked())):
            part.setVisible(self._is_sampler and is_wanted)
        super().show_frame(frame)

    def next_stage(self) -> None:
        stage = STAGES.index(self.scene.theory.stage or STAGES[-1]) + 1
        if stage == len(STAGES):
            self.intended.emit(Step())
        self.choose("stage", stage=STAGES[stage % len(STAGES)])

    def _show_space(self, space: WeightSpace | Unavailable) -> None:
        theme, self.plot.space = self.theme, space
        entries = [marker_entry(theme, "Samples", _sample_marker(theme))] if self._is_sampler else []
        if isinstance(space, WeightSpace):
            entries.append(
                line_entry(theme, "Exact posterior" if space.is_marginal else "Posterior slice", theme.muted)
            )
            entries += [line_entry(theme, "Laplace", theme.forward)] * self.plot.with_laplace
            entries.append(Entry("at 1, 2, 3 σ"))
        self.legend.show_entries(entries)
        self.plot.refresh()

    def _show_chain(self, chain: SamplerChain) -> None:
        self.plot.chain = chain
        if (chain.addresses, chain.shape) != self._pair:
            self._pair = chain.addresses, chain.shape
            self.plot.name_axes(*(symbol(address, chain.shape) for address in chain.addresses))
            self.pair.show_pair(chain.shape, chain.addresses)
        self.readout.show_entries(
            [Entry(name, widest_value="88,888") for name in ("Accepted", "Samples", "Effective samples")]
        )
        effective = "–" if math.isnan(chain.effective) else f"{chain.effective:,.0f}"
        self.readout.show_values([percent(chain.acceptance), f"{chain.kept:,}", effective])
        self.plot.refresh()
