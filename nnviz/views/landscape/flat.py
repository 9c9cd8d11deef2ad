"""A slice from above, as shades and contours; or a curve of one parameter, from the side."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from nnviz.messages.arrays import Array, Floats
from nnviz.messages.landscape import Slice
from nnviz.views.colouring import as_image
from nnviz.views.landscape.routes import RunPath, arrows, draw_arrow, draw_dot, draw_path
from nnviz.views.plotting.layers import draw_layer
from nnviz.views.plotting.plot import Mapping, Plot
from nnviz.views.plotting.scales import Scale
from nnviz.views.plotting.strokes import blank, draw_segments, joined, smooth_painter
from nnviz.views.theme import Theme

LONGEST_ARROW = 130


def height_colours(theme: Theme, count: int) -> list[QColor]:
    """From the valley to the heights."""
    return [theme.ramp(theme.terrain, share) for share in np.linspace(0, 1, count)]


def shade_of(piece: Slice) -> Floats:
    """From 0 to 1, in step with the contours."""
    return piece.heights if piece.is_log else np.sqrt(piece.heights)


def terrain_image(theme: Theme, piece: Slice) -> QImage:
    table: Array = np.array([colour.rgb() for colour in height_colours(theme, 128)], np.uint32)
    return as_image(table[(shade_of(piece) * 127).astype(int)])


class FlatPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Loss landscape")
        self.piece: Slice | None = None
        self.paths: list[RunPath] = []
        self.arrow_limit = 1.0
        self.marked: Floats | None = None
        self._terrain = QPixmap()
        self._painted: object = None

    def show_slice(self, piece: Slice) -> None:
        last, self.piece = self.piece, piece
        across, up = Scale(piece.rect.left, piece.rect.right), Scale(piece.rect.bottom, piece.rect.top)
        if len(piece.values) == 1:
            self.show_scales(across, Scale().fitted("linear", piece.values))
        elif last is None or last.rect != piece.rect or len(last.values) == 1:
            self.show_scales(across, up)
        self.redraw()

    def pixels(self, places: Floats) -> Floats:
        """On a curve, a place lies at the curve's height, or beyond the picture."""
        mapping, piece = self.mapping(), self.piece
        assert piece is not None
        if places.shape[1] == 2:
            return mapping.pixels(places)
        xs = np.linspace(piece.rect.left, piece.rect.right, piece.values.shape[1])
        return np.column_stack(
            [mapping.across(places[:, 0]), mapping.down(np.interp(places[:, 0], xs, piece.values[0]))]
        )

    def draw(self, painter: QPainter, mapping: Mapping) -> None:
        if (piece := self.piece) is None:
            return
        if (piece, mapping) != self._painted:
            self._terrain, self._painted = self._paint_terrain(piece, mapping), (piece, mapping)
        draw_layer(painter, self._terrain)
        for path in self.paths:
            if path.route.places.shape[1] != len(piece.plane.basis):
                continue
            pixels = self.pixels(path.route.places)
            if path.is_current:
                (self._draw_arrows if len(piece.values) > 1 else self._draw_tangent)(painter, mapping, path, pixels[-1])
            draw_path(painter, self.theme, pixels, path)
        if self.marked is not None:
            draw_dot(
                painter,
                self.theme,
                self.pixels(self.marked[None])[0],
                QColor(self.theme.surface),
                5,
                QColor(self.theme.ink),
            )

    def _draw_arrows(self, painter: QPainter, mapping: Mapping, path: RunPath, here: Floats) -> None:
        theme, route = self.theme, path.route
        for arrow, colour in arrows(theme, route):
            draw_arrow(
                painter, theme, here, here + arrow * [1, -1] * theme.px(LONGEST_ARROW) / self.arrow_limit, colour
            )
        self._draw_step(painter, here, self.pixels(route.next_place[None])[0])

    def _draw_tangent(self, painter: QPainter, mapping: Mapping, path: RunPath, here: Floats) -> None:
        theme, route = self.theme, path.route
        x, height, slope = route.places[-1, 0], route.now.true_loss, -route.downhill[0]
        run = np.array([mapping.across(x + 1) - mapping.across(x), mapping.down(height + slope) - mapping.down(height)])
        if np.isfinite(run).all() and np.abs(here).max() < 1e4:
            reach = run / np.hypot(*run) * theme.px(LONGEST_ARROW)
            painter.setPen(theme.pen(theme.gradient, 2.4))
            painter.drawLine(QLineF(*(here - reach), *(here + reach)))
            there = np.array([mapping.across(route.next_place[0]), mapping.down(route.next_loss)])
            draw_arrow(painter, theme, here, np.array([there[0], here[1]]), theme.muted)
            self._draw_step(painter, np.array([there[0], here[1]]), there)

    def _draw_step(self, painter: QPainter, start: Floats, end: Floats) -> None:
        if np.abs([start, end]).max() < 1e4:
            painter.setPen(self.theme.pen(self.theme.muted, 1.2))
            painter.drawLine(QLineF(*start, *end))
            draw_dot(painter, self.theme, end, QColor(self.theme.surface), 4, QColor(self.theme.muted))

    def _paint_terrain(self, piece: Slice, mapping: Mapping) -> QPixmap:
        theme, rows = self.theme, len(piece.values)
        pixmap = blank(theme, mapping.size, mapping.ratio, theme.surface)
        with smooth_painter(pixmap) as painter:
            if rows == 1:
                curve = self.pixels(np.linspace(piece.rect.left, piece.rect.right, piece.values.shape[1])[:, None])
                outline = [QPointF(x, mapping.height if np.isnan(y) else y) for x, y in curve.tolist()]
                painter.setPen(theme.pen(theme.surface, 0))
                painter.setBrush(theme.ramp(theme.terrain, 0.3))
                painter.drawPolygon([QPointF(0, mapping.height), *outline, QPointF(mapping.width, mapping.height)])
                segments = joined(curve[:, 0], curve[:, 1])
                draw_segments(painter, theme.pen(theme.muted, 2.4), segments[~np.isnan(segments).any(axis=1)])
            else:
                whole = QRectF(0.5, 0.5, piece.values.shape[1] - 1, rows - 1)
                painter.drawImage(QRectF(0, 0, mapping.width, mapping.height), terrain_image(theme, piece), whole)
                lines = mapping.segments(piece.lines)
                draw_segments(painter, theme.pen(theme.tint(theme.muted, 0.75), 1 / theme.scale), lines)
        return pixmap
