"""A timeline of the run, with its changes marked. Drag it to go to any step."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from nnviz.messages.frames import Frame
from nnviz.spec.changes import Change
from nnviz.views.comparisons.wording import describe_change
from nnviz.views.notation import tooltip
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import describe
from nnviz.views.widgets.typed import Field

_SNAP = 4  # pixels


class Timeline(QWidget):
    sought = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumSize(theme.px(60), theme.px(32))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        describe(self, "Timeline", "Drag to any step, or double-click to type one. Marks are changes.")
        self._theme, self._radius = theme, theme.px(7)
        self._step = self._furthest = 0
        self._end = 1
        self._changes: tuple[Change, ...] = ()
        self.marks = np.empty(0, int)
        self._dragged: int | None = None
        self._painted: object = None
        self.field = Field(self)
        describe(self.field, "Go to step")
        self.field.setPlaceholderText("Go to step")
        self.field.left.connect(self.field.hide)
        self.field.hide()

    def show_frame(self, frame: Frame) -> None:
        if frame.experiment.changes != self._changes:
            self._changes = frame.experiment.changes
            self.marks = np.array([change.step for change in self._changes], int)
        self._step, self._furthest = frame.step, frame.furthest
        if self._dragged is None:
            self._end = max(1, frame.furthest, *self.marks[-1:].tolist())
        if self._picture() != self._painted:
            self.update()

    def ask_for_a_step(self) -> None:
        self.field.setGeometry(0, 0, min(self.width(), self._theme.px(130)), self.height())
        self.field.show()
        self.field.setFocus()

    def x_of(self, step: float) -> int:
        return self._radius + round((self.width() - 2 * self._radius) * step / self._end)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (near := self._changes_near(event.x())):
            words = "".join(tooltip(f"Step {change.step:,}: {describe_change(change)}") for change in near[-5:])
            QToolTip.showText(event.globalPos(), words, self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag_to(event.position().x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged is not None:
            self._drag_to(event.position().x())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.ask_for_a_step()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, middle = self._theme, self.height() / 2
        here, furthest, marks = self._painted = self._picture()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.surface))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for right, colour in ((self.x_of(self._end), theme.well), (furthest, theme.faint), (here, theme.muted)):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(self._radius, middle - 2, right - self._radius, 4), 2, 2)
            painter.setBrush(QColor(theme.test))
            side, tip = theme.px(4), middle - self._radius
            for x in marks:
                painter.drawPolygon(
                    [QPointF(x, tip), QPointF(x - side, tip - 1.7 * side), QPointF(x + side, tip - 1.7 * side)]
                )
            painter.setBrush(QColor(theme.ink))
            painter.drawEllipse(QPointF(here, middle), self._radius, self._radius)

    def _picture(self) -> tuple[int, int, list[int]]:
        marks = self._radius + np.rint((self.width() - 2 * self._radius) * self.marks / self._end).astype(int)
        here = self._step if self._dragged is None else self._dragged
        return self.x_of(here), self.x_of(self._furthest), marks[np.diff(marks // 3, prepend=-1) != 0].tolist()

    def _changes_near(self, x: float) -> list[Change]:
        return [change for change in self._changes if abs(self.x_of(change.step) - x) <= _SNAP]

    def _drag_to(self, x: float) -> None:
        step = round(self._end * min(1, max(0, (x - self._radius) / (self.width() - 2 * self._radius))))
        if 0 < step < self._end:
            step = min((change.step for change in self._changes_near(x)), key=lambda at: abs(at - step), default=step)
        if step != self._dragged:
            self._dragged = step
            self.sought.emit(step)
            self.update()
