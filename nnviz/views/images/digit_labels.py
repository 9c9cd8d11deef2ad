"""The parts of the digit network that stand still while it trains."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from nnviz.messages.images import Digit
from nnviz.spec.names import label
from nnviz.views.boundary.picture import shades
from nnviz.views.data_canvas import draw_digit, font, write
from nnviz.views.images.digit_geometry import DigitGeometry
from nnviz.views.plotting.strokes import blank, smooth_painter
from nnviz.views.theme import Theme

DOT_LEVELS = 8  # of each sign


def backdrop(theme: Theme, geometry: DigitGeometry, digit: Digit, ratio: float) -> QPixmap:
    pixmap = blank(theme, QSizeF(geometry.size), ratio, theme.surface)
    picture, mosaic = geometry.picture, geometry.mosaic
    with smooth_painter(pixmap) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.tint(theme.forward, 0.13))
        painter.drawPolygon([picture.topRight(), mosaic.topLeft(), mosaic.bottomLeft(), picture.bottomRight()])
        draw_digit(painter, theme, picture, digit.pixels)
        for place in range(len(geometry.first_units)):
            painter.fillRect(geometry.tile(place).adjusted(-1, -1, 1, 1), QColor(theme.border))
        for k in geometry.columns[-1]:
            track = geometry.track(k)
            painter.fillRect(track, QColor(theme.window))
            painter.setFont(font(theme, min(1.4, round(track.height() / theme.px(13), 1)), bold=True))
            box = QRectF(geometry.bars.left(), track.top(), track.left() - geometry.bars.left(), track.height())
            write(painter, box, str(k), theme.ink)
        _caption(painter, theme, geometry, digit)
    return pixmap


def _caption(painter: QPainter, theme: Theme, geometry: DigitGeometry, digit: Digit) -> None:
    description, units, line = digit.description, geometry.first_units, theme.px(19)
    widths = description.shape.widths

    def above(left: float, right: float, *texts: str) -> None:
        fitting = (text for text in texts if painter.fontMetrics().horizontalAdvance(text) <= right - left)
        write(painter, QRectF(left, 0, right - left, line), next(fitting, ""), theme.muted)

    painter.setFont(font(theme, 0.95))
    above(0, geometry.picture.right(), "784 inputs")
    kind = label(description.activations[0]) if description.activations else "output"
    which = f"{units.start + 1}–{units.stop} of {widths[1]}" if len(units) < widths[1] else f"{widths[1]}"
    above(geometry.mosaic.left(), geometry.mosaic.right(), f"Weights of {which} {kind} units", f"{which} units")
    reach = min(theme.px(30), (geometry.xs[-1] - geometry.xs[1]) / description.shape.layers / 2)
    for x, shown, width in zip(geometry.xs[2:-1], geometry.columns[2:], widths[2:], strict=False):
        above(x - reach, x + reach, f"{len(shown)} of {width}" if len(shown) < width else f"{width}", f"{len(shown)}…")
    above(geometry.bars.left(), geometry.bars.right(), f"{label(description.output)} output")
    painter.setFont(font(theme))
    below = QRectF(0, geometry.picture.bottom() + theme.px(4), geometry.picture.width(), line)
    if digit.origin:
        write(painter, below, f"{digit.origin[0].capitalize()} {digit.origin[1] + 1:,}", theme.muted)
    write(
        painter,
        below.translated(0, line * bool(digit.origin)),
        "Yours" if digit.label is None else f"Label {digit.label}",
        theme.ink,
    )


def dot_sheet(theme: Theme, diameter: float, ratio: float) -> QPixmap:
    """A dot for each level of activation, from −1 to 1."""
    cell, colours = 2 * int(diameter / 2) + 4, shades(theme, 1.0, 2 * DOT_LEVELS + 1)
    sheet = blank(theme, QSizeF(cell * len(colours), cell), ratio)
    with smooth_painter(sheet) as painter:
        painter.setPen(theme.pen(theme.muted, 0.8))
        for level, colour in enumerate(colours):
            painter.setBrush(colour)
            painter.drawEllipse(QPointF((level + 0.5) * cell, cell / 2), diameter / 2, diameter / 2)
    sheet.setDevicePixelRatio(1)
    return sheet
