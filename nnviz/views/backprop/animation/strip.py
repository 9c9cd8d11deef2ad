"""The caption of the present stage, over a bar with a piece for every stage."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnviz.views.backprop.ink import LEFT, plate, text_colour, write
from nnviz.views.backprop.stages import Stage
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import describe


class Strip(QWidget):
    chosen = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        describe(self, "Stages", "Forward, backward, then the update. Click to jump to a stage.")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(theme.px(33))
        self._theme, self._place, self.caption = theme, 0, ("", "")
        self._stages: list[Stage] = []

    def show_stage(self, stages: list[Stage], place: int, caption: tuple[str, str]) -> None:
        if (stages, place, caption) != (self._stages, self._place, self.caption):
            self._stages, self._place, self.caption = stages, place, caption
            self.setAccessibleDescription(": ".join(caption))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.surface))
            if not self._stages:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pitch, hues = self.width() / len(self._stages), {"value": theme.forward, "gradient": theme.gradient}
            for place, stage in enumerate(self._stages):
                colour = theme.tint(hues.get(_role(stage), theme.ink), 1 if place <= self._place else 0.2)
                plate(painter, QRectF(place * pitch, theme.px(2), pitch - 2, theme.px(6)), theme.px(3), colour)
            line, (headline, rule) = QRectF(0, theme.px(10), self.width(), theme.px(23)), self.caption
            painter.setFont(theme.font(1.2, bold=True))
            write(painter, line, headline, text_colour(theme, _role(self._stages[self._place])), LEFT, cut=True)
            line.setLeft(painter.fontMetrics().horizontalAdvance(headline) + theme.px(14))
            painter.setFont(theme.font(1.12))
            write(painter, line, rule, theme.ink, LEFT, cut=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if count := len(self._stages):
            self.chosen.emit(max(0, min(count - 1, int(event.position().x() / self.width() * count))))


def _role(stage: Stage) -> str:
    return "value" if stage.is_forward else "plain" if stage.kind == "update" else "gradient"
