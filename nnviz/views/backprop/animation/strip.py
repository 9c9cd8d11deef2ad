"""The caption of the present stage, over a bar with a piece for every stage."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from nnviz.messages.backprop_stages import AnimationStage
from nnviz.views.backprop.painting import LEFT, plate, text_colour, write
from nnviz.views.backprop.picture import Picture
from nnviz.views.theme import Theme


class Strip(Picture):
    chosen = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Stages", "Forward, backward, then the update. Click to jump to a stage.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(theme.px(33))
        self._place, self.caption = 0, ("", "")
        self._stages: Sequence[AnimationStage] = ()

    def show_stage(self, stages: Sequence[AnimationStage], place: int, caption: tuple[str, str]) -> None:
        if (stages, place, caption) != (self._stages, self._place, self.caption):
            self._stages, self._place, self.caption = stages, place, caption
            self.setAccessibleDescription(": ".join(caption))
            self.update()

    def draw(self, painter: QPainter) -> None:
        if not self._stages:
            return
        theme = self.theme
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


def _role(stage: AnimationStage) -> str:
    return "value" if stage.is_forward else "plain" if stage.kind == "update" else "gradient"
