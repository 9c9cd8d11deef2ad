"""The part of the drawing that stands still: names, counts and buttons."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from nnviz.spec.address import Neuron
from nnviz.spec.names import label
from nnviz.views.network.geometry import Geometry
from nnviz.views.plotting.strokes import blank, smooth_painter

_ALIGN = Qt.AlignmentFlag


def lettering(geometry: Geometry, ratio: float, with_buttons: bool = True) -> QPixmap:
    theme = geometry.theme
    pixmap = blank(theme, QSizeF(geometry.size), ratio, theme.surface)
    with smooth_painter(pixmap) as painter:
        painter.setFont(theme.font())
        painter.setPen(QColor(theme.ink))
        _name_the_ends(painter, geometry)
        painter.setFont(theme.font(0.92))
        painter.setPen(QColor(theme.muted))
        for column in range(len(geometry.columns)):
            _caption(painter, geometry, column, 0, _headings(geometry, column))
            if geometry.is_elided[column]:
                units, width = geometry.columns[column], geometry.description.shape.widths[column]
                texts = [
                    f"{units.start + 1}–{units.stop} of {width} drawn",
                    f"{units.start + 1}–{units.stop} of {width}",
                    f"{len(units)} of {width}",
                    f"+{width - len(units)}",
                ]
                _caption(painter, geometry, column, geometry.size.height() - theme.px(18), texts)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.well))
        for button in geometry.buttons() if with_buttons else ():
            box = geometry.button(button)
            painter.drawRoundedRect(box, theme.px(5), theme.px(5))
            theme.icon("plus" if button.by > 0 else "minus").paint(painter, box.adjusted(2, 2, -2, -2).toRect())
        for neuron in geometry.neurons[geometry.first_biased :]:
            painter.drawRect(geometry.bias(neuron))
    return pixmap


def _headings(geometry: Geometry, column: int) -> list[str]:
    """From the fullest to the shortest."""
    description, width = geometry.description, geometry.description.shape.widths[column]
    if column == 0:
        return [f"{width} input{'s' * (width > 1)}", "In"]
    if column == len(geometry.columns) - 1:
        return [f"{label(description.output)} output", label(description.output), "Out"]
    return [f"{width} × {label(description.activations[column - 1])}", str(width)]


def _caption(painter: QPainter, geometry: Geometry, column: int, top: int, texts: list[str]) -> None:
    """Draws the first text that fits over its column."""
    x, advance = geometry.xs[column], painter.fontMetrics().horizontalAdvance
    room = min(geometry.spacing - geometry.theme.px(6), 2 * x, 2 * (geometry.size.width() - x))
    text = next((text for text in texts if advance(text) <= room), texts[-1])
    box = QRectF(x - room / 2, top, room, geometry.theme.px(18))
    painter.drawText(box, _ALIGN.AlignCenter | Qt.TextFlag.TextDontClip, text)


def _name_the_ends(painter: QPainter, geometry: Geometry) -> None:
    gap = geometry.theme.px(6)
    for column, names in ((0, geometry.input_names), (len(geometry.columns) - 1, geometry.output_names)):
        for unit, name in zip(geometry.columns[column], names, strict=True):
            box = geometry.tile(Neuron(column - 1, unit))
            left, right = (box.right() + gap, geometry.size.width()) if column else (0, box.left() - gap)
            text = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, int(right - left))
            flags = (_ALIGN.AlignLeft if column else _ALIGN.AlignRight) | _ALIGN.AlignVCenter
            painter.drawText(QRectF(left, box.top() - gap, right - left, box.height() + 2 * gap), flags, text)
