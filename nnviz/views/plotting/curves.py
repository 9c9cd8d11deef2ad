"""Curves that grow at one end. Their settled part is painted once, and added to.

After a rewind the whole run lies underneath in a lighter tone, and is painted once for all the steps of a drag.
"""

import math
from collections.abc import Mapping as Map
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.results import Track
from nnviz.views.plotting.layers import copied, draw_layer
from nnviz.views.plotting.plot import Mapping, Plot
from nnviz.views.plotting.scales import Kind, Scale
from nnviz.views.plotting.strokes import draw_segments, joined, simplified, smooth_painter, thinned
from nnviz.views.theme import Theme

_ROWS_A_FRAME = 32  # more than this at once is a jump, after which the scales start afresh
_FEW_ROWS = _MANY = 8
_TIP = 3.5
_LATER = 0.38  # the strength of the later steps' colours
_TIME = ("steps", "log_steps")
_WILD = 20  # other runs, and later steps that diverge, run off the picture once they have grown this many times over


class Group(NamedTuple):
    """Curves that share a pen. Later groups lie on top."""

    pen: QPen
    curves: list[int]
    is_tipped: bool = False  # with a dot at the present step


class Whole(NamedTuple):
    """A rewound run's curves from end to end."""

    x: Array
    y: Floats
    reach: tuple[Array, Array]  # the values that each axis must hold


class Bundle(NamedTuple):
    """One run's curves. While `identity` stays the same, rows are only added or taken off the end."""

    identity: object
    x: Array
    y: Floats  # [row, curve]
    groups: Sequence[Group]
    whole: Whole | None = None


def bundle_of(identity: object, track: Track, groups: Sequence[Group] = (), is_plane: bool = False) -> Bundle:
    """Against steps, or in the plane: the other columns against the first."""

    def split(steps: Array, values: Floats) -> tuple[Array, Floats]:
        return (values[:, 0], values[:, 1:]) if is_plane else (steps, values)

    whole = None
    if run := track.whole:
        x, y = split(run.steps, run.values)
        extent = _extremes if run.diverges else np.ravel
        whole = Whole(x, y, (extent(x) if is_plane else np.array([run.last_step]), extent(y)))
    return Bundle(identity, *split(track.steps, track.values), groups, whole)


class CurvePlot(Plot):
    is_opaque = True

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self._own = Bundle(None, np.zeros(1), np.zeros((1, 0)), ())
        self._others: Map[str, Bundle] = {}
        self._reach: tuple[Array, Array] = (np.empty(0), np.empty(0))  # the others' extremes
        self._kinds: tuple[Kind, Kind] = ("linear", "linear")
        self._with_zero = False
        self._compared_at = math.nan  # where its own curves ended when the others last came
        self._scales = Scale(), Scale()
        self._backdrop = QPixmap()
        self._painted: object = None  # what is on the backdrop, and how it is mapped
        self._underlay: tuple[object, QPixmap] = None, QPixmap()  # the grid and the whole runs, by the same key
        self._painted_rows: list[int] = []
        self._marked: tuple[int, list[int]] | None = None
        self._loose = math.inf, -math.inf  # from where to where the last picture had more than the backdrop

    def show_groups(self, groups: Sequence[Group]) -> None:
        self._own, self._painted = self._own._replace(groups=groups), None
        self._underlay = None, QPixmap()
        self.redraw()

    def show_curves(self, identity: object, x: Array, y: Floats, kinds: tuple[Kind, Kind], with_zero: bool) -> None:
        self._show(Bundle(identity, x, y, self._own.groups), kinds, with_zero)

    def show_track(self, identity: object, track: Track, kinds: tuple[Kind, Kind], with_zero: bool = False) -> None:
        self._show(bundle_of(identity, track, self._own.groups, is_plane=kinds[0] not in _TIME), kinds, with_zero)

    def show_others(self, others: Map[str, Bundle]) -> None:
        """Curves of other runs, on the same scales and underneath."""
        if not (others or self._others):
            return
        afresh, self._others = others.keys() != self._others.keys(), others
        parts: list[Bundle | Whole] = [*others.values(), *(each.whole for each in others.values() if each.whole)]
        xs = [part.x[[0, -1]] if self._kinds[0] in _TIME else _extremes(part.x) for part in parts]
        self._reach = np.concatenate([[], *xs]), np.concatenate([[], *(_extremes(part.y) for part in parts)])
        if self._own.x[-1] == self._compared_at:  # they are catching up, and would be added on top of it
            self._painted = None
        self._compared_at = self._own.x[-1]
        if self._own.y.size:
            self._rescale(afresh)

    def nearest(self, along_x: bool = True) -> tuple[int, int] | None:
        """The row, as `Track.row` counts them, and the curve under the pointer."""
        if self.pointer is None or not self._own.y.size:
            return None
        x, y = self._pixels(_with_later_rows(self._own), slice(None), self.mapping())
        across, down = np.abs(x - self.pointer.x()), np.nan_to_num(np.abs(y - self.pointer.y()), nan=1e9)
        row = int((across if along_x else np.hypot(across, down[:, 0])).argmin())
        return row, int(down[row].argmin())

    def mark(self, marked: tuple[int, list[int]] | None) -> None:
        """Rings some curves at a row."""
        if marked != self._marked:
            self._marked = marked
            self.redraw()

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        bundles = [*self._others.values(), self._own]
        self._paint_settled(bundles, mapping)
        draw_layer(painter, self._backdrop)
        self._loose = self._unsettled(bundles, mapping)
        if self._own.whole and mapping.x.kind in _TIME:
            self._mark_the_present(painter, mapping)
        for bundle in bundles:
            x, y = self._pixels(bundle, slice(-2, None), mapping)
            if len(x) > 1:
                _stroke(painter, bundle.groups, x, y)
            for pen, curves, is_tipped in bundle.groups:
                for curve in curves if is_tipped or len(x) == 1 else ():
                    self._dot(painter, x[-1], y[-1, curve], pen.color(), _TIP)
        if self._marked and (row := self._marked[0]) < len((rows := _with_later_rows(self._own)).x):
            x, y = self._pixels(rows, slice(row, row + 1), mapping)
            painter.setPen(self.theme.pen(self.theme.faint))
            painter.drawLine(QLineF(x[0], 0, x[0], mapping.height))
            for down in y[0, [curve for curve in self._marked[1] if curve < y.shape[1]]]:
                self._dot(painter, x[0], down, QColor(self.theme.ink), 5)
                self._dot(painter, x[0], down, QColor(self.theme.surface), 3)

    def _show(self, own: Bundle, kinds: tuple[Kind, Kind], with_zero: bool) -> None:
        before, self._own, self._kinds, self._with_zero = self._own, own, kinds, with_zero
        is_within_the_run = bool(own.whole or before.whole)
        is_growing = 0 <= len(own.x) - len(before.x) <= _ROWS_A_FRAME
        self._rescale(afresh=own.identity != before.identity or not (is_growing or is_within_the_run))

    def _mark_the_present(self, painter: QPainter, mapping: Mapping) -> None:
        theme, x = self.theme, float(self._pixels(self._own, slice(-1, None), mapping)[0][0])
        painter.setPen(theme.pen(theme.muted))
        painter.drawLine(QLineF(x, 0, x, mapping.height))
        painter.setFont(theme.font(0.9))
        width, height = painter.fontMetrics().horizontalAdvance("now") + theme.px(8), painter.fontMetrics().height()
        left = x + 1 if x + width < mapping.width else x - width - 1
        top = mapping.height - height if mapping.y.kind == "percent" else 0  # accuracies end up at the top
        painter.drawText(QRectF(left, top, width, height), Qt.AlignmentFlag.AlignCenter, "now")

    def _rescale(self, afresh: bool) -> None:
        own, (more_x, more_y) = self._own, self._reach
        if own.whole:
            more_x, more_y = np.append(more_x, own.whole.reach[0]), np.append(more_y, own.whole.reach[1])
        x, y = (Scale(0, 0), Scale(0, 0)) if afresh else self._scales
        # Painting many curves anew takes a good part of a frame, so they do it a few frames after the other plots.
        lateness = 1.025 if own.y.shape[1] >= _MANY and self._kinds[0] == "steps" else 1
        scales = (
            x.fitted(self._kinds[0], np.append(own.x, more_x) / lateness),
            y.fitted(self._kinds[1], np.append(own.y, more_y), self._with_zero),
        )
        if scales != self._scales:
            self._scales = scales
            self.show_scales(*scales)
        bundles, mapping = [*self._others.values(), own], self.mapping()
        if afresh or self._marked or own.whole or not self._can_add_to_backdrop(bundles, mapping):
            self.redraw()
        else:
            left, right = self._unsettled(bundles, mapping)
            margin = self.theme.px(_TIP + 2)
            self.redraw_between(min(left, self._loose[0]) - margin, max(right, self._loose[1]) + margin)

    def _can_add_to_backdrop(self, bundles: list[Bundle], mapping: Mapping) -> bool:
        return _key(bundles, mapping) == self._painted and all(
            rows < len(bundle.x) for rows, bundle in zip(self._painted_rows, bundles, strict=True)
        )

    def _unsettled(self, bundles: list[Bundle], mapping: Mapping) -> tuple[float, float]:
        """How far left and right the curves reach where they are not on the backdrop."""
        ends = [bundle.x[max(0, rows - 1) :] for rows, bundle in zip(self._painted_rows, bundles, strict=True)]
        across = mapping.across(mapping.x.position(np.concatenate(ends))).tolist()
        return min(across), max(across)

    def _pixels(self, bundle: Bundle | Whole, rows: slice, mapping: Mapping) -> tuple[Floats, Floats]:
        return mapping.across(mapping.x.position(bundle.x[rows])), mapping.down(mapping.y.position(bundle.y[rows]))

    def _dot(self, painter: QPainter, x: float, y: float, colour: QColor, radius: float) -> None:
        if math.hypot(x, y) < 1e5:  # nor NaN
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(x, y), radius * self.theme.scale, radius * self.theme.scale)

    def _paint_settled(self, bundles: list[Bundle], mapping: Mapping) -> None:
        settled = [len(bundle.x) - 1 for bundle in bundles]
        if not self._can_add_to_backdrop(bundles, mapping):
            self._backdrop, self._painted_rows = self._copy_of_underlay(bundles, mapping), [0] * len(bundles)
            self._painted = _key(bundles, mapping)
        for bundle, old, new in zip(bundles, self._painted_rows, settled, strict=True):
            if old != new:
                x, y = self._pixels(bundle, slice(max(0, old - 1), new), mapping)
                self._paint_on(self._backdrop, bundle.groups, x, y, mapping)
        self._painted_rows = settled

    def _copy_of_underlay(self, bundles: list[Bundle], mapping: Mapping) -> QPixmap:
        """A copy to paint on: the grid, and the whole of each rewound run."""
        if not (wholes := [(bundle.whole, bundle.groups) for bundle in bundles if bundle.whole]):
            return self.grid(mapping)
        if (key := _key(bundles, mapping)) != self._underlay[0]:
            self._underlay = key, self.grid(mapping)
            for whole, groups in wholes:
                lighter = [group._replace(pen=self._lighter(group.pen)) for group in groups]
                self._paint_on(self._underlay[1], lighter, *self._pixels(whole, slice(None), mapping), mapping)
        return copied(self._underlay[1])

    def _lighter(self, pen: QPen) -> QPen:
        lighter = QPen(pen)
        lighter.setColor(self.theme.tint(pen.color(), _LATER))
        return lighter

    def _paint_on(self, pixmap: QPixmap, groups: Sequence[Group], x: Floats, y: Floats, mapping: Mapping) -> None:
        if is_long := mapping.x.kind in _TIME and len(x) > _FEW_ROWS:
            x, y = thinned(x, y, 1 if y.shape[1] < _MANY else 3 * self.theme.scale)
        with smooth_painter(pixmap) as painter:
            _stroke(painter, groups, x, y, may_simplify=is_long and not self.theme.is_figure)


def _key(bundles: list[Bundle], mapping: Mapping) -> object:
    return mapping, [(bundle.identity, bundle.whole and len(bundle.whole.x)) for bundle in bundles]


def _with_later_rows(bundle: Bundle) -> Bundle:
    if (whole := bundle.whole) is None:
        return bundle
    later = slice(len(bundle.x) - 1, None)
    return bundle._replace(x=np.append(bundle.x, whole.x[later]), y=np.vstack([bundle.y, whole.y[later]]))


def _stroke(painter: QPainter, groups: Sequence[Group], x: Floats, y: Floats, may_simplify: bool = False) -> None:
    every, has_gaps = None if may_simplify else joined(x, y.T), np.isnan(y).any()
    for pen, curves, _ in groups:
        segments = simplified(x, y.T[curves]) if every is None else every[curves].reshape(-1, 4)
        draw_segments(painter, pen, segments[~np.isnan(segments).any(axis=1)] if has_gaps else segments)


def _extremes(values: Array) -> Array:
    tame = values[np.abs(values) <= _WILD * (np.abs(values[0]).max() + 1)]
    above_zero = tame[tame > 0]  # for a log scale
    return np.array([pick(part) for part in (tame, above_zero) if part.size for pick in (np.min, np.max)])
