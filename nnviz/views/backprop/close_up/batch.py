"""The page on which the samples' gradients add up."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from nnviz.messages.arrays import Floats
from nnviz.messages.backprop import Contributions, ContributionsRequest
from nnviz.messages.backprop_formulas import decimal
from nnviz.spec.scene import Scene
from nnviz.views.backprop.close_up.page import CloseUpPage
from nnviz.views.backprop.painting import LEFT, RIGHT, arrow, plate, text_colour, write
from nnviz.views.backprop.picture import Picture
from nnviz.views.network.wires import flat_pen
from nnviz.views.notation import in_words, number
from nnviz.views.plotting.strokes import draw_segments, joined
from nnviz.views.theme import Theme
from nnviz.views.view import View

_MOST_HEADS = 60
_MOST_DRAWN = 2000


class Bars(Picture):
    chosen = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Each sample’s gradient", "Click a bar to follow that sample")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.found: Contributions | None = None
        self.decimals = 4

    def area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(self.theme.px(58), self.theme.px(46), 0, -self.theme.px(8))

    def draw(self, painter: QPainter) -> None:
        if (found := self.found) is None:
            return
        theme, area, shares = self.theme, self.area(), found.shares
        line = QRectF(0, 0, self.width(), theme.px(20))
        write(painter, line, f"Each sample’s gradient for {in_words(found.address)}", theme.muted, LEFT, cut=True)
        words = [f"{'Mean' if found.is_mean else 'Sum'} of {len(shares):,}: {decimal(found.total, self.decimals)}"]
        if found.place is not None:
            words.append(f"Sample {found.place + 1}: {decimal(float(shares[found.place]), self.decimals)}")
        painter.setFont(theme.font(1.1, bold=True))
        for text, role, side in zip(words, ("gradient", "plain"), (LEFT, RIGHT), strict=False):
            write(painter, line.translated(0, line.height()), text, text_colour(theme, role), side)
        low, high = min(0, found.total, float(shares.min())), max(0, found.total, float(shares.max()))
        zero, mean, *ends = area.bottom() - (np.r_[0, found.total, shares] - low) * area.height() / (high - low or 1)
        pitch = area.width() / len(shares)
        x = area.left() + pitch * (np.arange(len(shares)) + 0.5)
        bars, width = np.column_stack([x, np.full(len(x), zero), x, ends]), max(1, min(0.75 * pitch, theme.px(60)))
        draw_segments(painter, flat_pen(theme.tint(theme.gradient, 0.4), width), bars[:: 1 + len(x) // _MOST_DRAWN])
        if found.place is not None:
            draw_segments(painter, flat_pen(theme.ink, max(2, width)), bars[found.place][None])
        for height, pen in ((zero, theme.pen(theme.faint)), (mean, theme.pen(theme.gradient, 2.5))):
            painter.setPen(pen)
            painter.drawLine(QLineF(area.left(), height, area.right(), height))
        painter.setFont(theme.font(0.92))
        for value, height in {high: area.top(), low: area.bottom()}.items():
            write(painter, QRectF(0, height - 9, area.left() - theme.px(6), 18), number(value, 2), theme.muted, RIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.found and 0 <= (along := (event.position().x() - self.area().left()) / self.area().width()) < 1:
            self.chosen.emit(int(along * len(self.found.shares)))


def _fitted(path: Floats, area: QRectF) -> Floats:
    """Only angles and lengths mean anything, so the figure is turned where that makes it much larger."""

    def reach(points: Floats) -> float:
        return float((np.ptp(points, axis=0) / [area.width(), area.height()]).max())

    turned = np.column_stack([-path[:, 1], path[:, 0]])
    path = turned if 1.3 * reach(turned) < reach(path) else path
    pixels: Floats = (path - (path.min(axis=0) + path.max(axis=0)) / 2) / reach(path)
    pixels += [area.center().x(), area.center().y()]
    return pixels


class Arrows(Picture):
    def __init__(self, theme: Theme) -> None:
        tip = (
            "Gradients of the loss for all parameters at once, seen in the plane of the batch’s gradient and the full "
            "one. That angle is drawn true; a sample’s arrow is its projection on the plane."
        )
        super().__init__(theme, "The gradients as arrows", tip)
        self.found: Contributions | None = None

    def draw(self, painter: QPainter) -> None:
        if (found := self.found) is None:
            return
        theme, key_width = self.theme, self._draw_key(painter, found)
        area = QRectF(self.rect()).adjusted(theme.px(8), theme.px(8), -key_width - theme.px(14), -theme.px(8))
        path = np.vstack([[0, 0], found.arrows.cumsum(axis=0), [found.full_length, 0]]) * [1, -1]
        if not (np.isfinite(path).all() and path.any()):
            return
        pixels = _fitted(path, area)

        def draw(start: int, end: int, colour: str, width: float) -> None:
            arrow(painter, QPointF(*pixels[start]), QPointF(*pixels[end]), colour, width * theme.scale)

        pale, count = theme.tint(theme.gradient, 0.5).name(), len(found.arrows)
        draw(0, -1, theme.muted, 4.5)
        draw(0, -2, theme.gradient, 3.5)
        if count > _MOST_HEADS:
            draw_segments(painter, theme.pen(pale), joined(*pixels[: -1 : 1 + count // _MOST_DRAWN].T))
        for sample in range(count) if count <= _MOST_HEADS else ():
            draw(sample, sample + 1, pale, 1.8)
        if found.place is not None:
            draw(found.place, found.place + 1, theme.ink, 2.4)

    def _draw_key(self, painter: QPainter, found: Contributions) -> float:
        def off(degrees: float) -> str:
            return "no direction" if math.isnan(degrees) else f"{degrees:.1f}° off"

        theme = self.theme
        entries = [
            (f"Full gradient, on {found.sampled:,} rows" if found.sampled else "Full gradient", theme.muted),
            (f"The batch: {off(found.batch_degrees)}", theme.gradient),
            (f"This {'point' if found.place is None else 'sample'}: {off(found.sample_degrees)}", theme.ink),
            ("Samples, head to tail", theme.tint(theme.gradient, 0.5).name()),
        ]
        painter.setFont(theme.font(1.05))
        texts = ["This sample: 888.8° off", *(text for text, _ in entries)]
        width, line = max(map(painter.fontMetrics().horizontalAdvance, texts)) + theme.px(24), theme.px(24)
        for row, (text, colour) in enumerate(entries):
            box = QRectF(self.width() - width, self.height() / 2 + (row - 2) * line, width, line)
            plate(painter, QRectF(box.left(), box.center().y() - theme.px(2), theme.px(16), theme.px(4)), 1, colour)
            write(painter, box.adjusted(theme.px(22), 0, 0, 0), text, theme.ink, LEFT)
        return width


class BatchPage(CloseUpPage):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.bars, self.arrows = Bars(self.theme), Arrows(self.theme)
        self.row.addWidget(self.bars, 4)
        self.row.addWidget(self.arrows, 5)
        self.bars.chosen.connect(lambda place: view.choose(sample=place))
        self.contributions = view.subscribe(self._show)

    def canvases(self) -> list[QWidget]:
        return [self.bars, self.arrows]

    def show_scene(self, scene: Scene, is_open: bool) -> None:
        request = ContributionsRequest(scene.backprop.sample, scene.selection.dense_parameter)
        self.contributions.ask(request if is_open else None)
        if self.bars.decimals != scene.backprop.decimals:
            self.bars.decimals = scene.backprop.decimals
            self.bars.update()

    def _show(self, found: Contributions) -> None:
        self.bars.found = self.arrows.found = found
        self.bars.update()
        self.arrows.update()
