"""The rows behind a cell of the confusion matrix: as pictures if they are digits, else as a table."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QRegion, QWheelEvent
from PySide6.QtWidgets import QWidget

from nnviz.messages.confusion import Confusion, ConfusionRequest
from nnviz.messages.description import Description
from nnviz.messages.images import DIGIT_SIDE, has_digits
from nnviz.spec.ids import new_id
from nnviz.spec.scene import Scene
from nnviz.views.data_canvas import DataCanvas, DataView, draw_digit, font, write
from nnviz.views.images.digit import DIGIT_ROWS
from nnviz.views.intents import Show
from nnviz.views.notation import left_to_right, number, pretty, shortened
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import text_button
from nnviz.views.widgets.labels import describe
from nnviz.views.widgets.live_table import LiveTable
from nnviz.views.widgets.wheel import Notches

_MOST_COLUMNS = 12
_SIDE = 50


class MisreadDigits(DataCanvas):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Misclassified digits")
        describe(
            self,
            "Misclassified digits",
            "Actual → predicted. Click one to send it through the network; wheel for more.",
        )
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.confusion: Confusion | None = None
        self._skipped = 0  # lines
        self._wheel = Notches()

    def show_confusion(self, confusion: Confusion) -> None:
        if self.confusion and self.confusion.cell != confusion.cell:
            self._skipped = 0
        self.confusion = confusion
        self.update()

    def boxes(self) -> dict[int, QRectF]:
        """Of each picture in sight, by its place in the list."""
        caption, gap = self.theme.px(18), self.theme.px(5)
        lines = max(1, round(self.height() / (self.theme.px(_SIDE) + caption)))
        side = max(8, self.height() // lines - caption)
        across, count = max(1, (self.width() + gap) // (side + gap)), len(self.confusion.rows) if self.confusion else 0
        self._skipped = max(0, min(self._skipped, -(-count // across) - lines))
        return {
            place: QRectF(
                place % across * (side + gap), (place // across - self._skipped) * (side + caption), side, side
            )
            for place in range(self._skipped * across, min(count, (self._skipped + lines) * across))
        }

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._skipped += self._wheel.down(event)
        self.update()

    def draw(self, painter: QPainter, dirty: QRegion) -> None:
        if confusion := self.confusion:
            painter.setFont(font(self.theme, 1.0, bold=True))
            for place, box in self.boxes().items():
                draw_digit(painter, self.theme, box, confusion.inputs[place].reshape(DIGIT_SIDE, DIGIT_SIDE))
                caption = QRectF(box.left(), box.bottom(), box.width(), self.theme.px(17))
                write(painter, caption, f"{confusion.actual[place]}→{confusion.predicted[place]}", self.theme.ink)


class MistakesView(DataView):
    name, title, stretch = "mistakes", "Mistakes", (70, 37)
    needs = ("data",)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.every = text_button("All mistakes", "List the mistakes of every cell")
        self.every.clicked.connect(lambda: self.choose(cell=None))
        self.controls.addWidget(self.every)
        self.gallery, self.table = (
            MisreadDigits(theme),
            LiveTable(theme, "Rows", live=1, widest="−0.0888", zooms=(1, 1.5)),
        )
        for part in (self.gallery, self.table):
            self.body.addWidget(part, 1)
        self.gallery.hide()
        self.gallery.clicked.connect(self._follow)
        self.confusion = self.subscribe(self._show)

    @classmethod
    def applies(cls, description: Description) -> bool:
        return bool(description.data.classes)

    def canvases(self) -> list[QWidget]:
        return [self.table if self.gallery.isHidden() else self.gallery]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.every.setVisible(self.options.cell is not None)
        self.confusion.ask(ConfusionRequest(self.options.part, self.options.cell))

    def _show(self, confusion: Confusion) -> None:
        data, counts, cell = confusion.data, confusion.counts, confusion.cell
        if cell:
            actual, predicted = (shortened(data.classes[k], 20) for k in cell)
            self.heading.setText(left_to_right(actual, " predicted as ", predicted, f": {counts[cell]:,}"))
        else:
            wrong = counts.sum() - counts.trace()
            self.heading.setText(
                f"{wrong:,} mistake{'s' * int(wrong != 1)} in {counts.sum():,}" + ", by confidence" * int(wrong > 1)
            )
        self.gallery.setVisible(has_digits(data))
        self.table.setHidden(has_digits(data))
        if has_digits(data):
            self.gallery.show_confusion(confusion)
            return
        columns = [*data.telling, *(i for i in range(len(data.inputs)) if i not in data.telling)][:_MOST_COLUMNS]

        def cells(row: int) -> list[str]:
            values = [(data.inputs[column].categories, confusion.inputs[row, column]) for column in columns]
            names = data.classes[confusion.actual[row]], data.classes[confusion.predicted[row]]
            actual, predicted = self.table.fitted_into_first_column(names, " → ")
            return [
                left_to_right(actual, " → ", predicted),
                f"{confusion.outputs[row]:.2f}",
                *(kinds[int(value)] if kinds else number(value) for kinds, value in values),
            ]

        headings = ("Actual → predicted", "Output", *(pretty(data.inputs[column].name) for column in columns))
        longest = " → ".join(sorted(data.classes, key=len)[-2:])
        self.table.show_rows(headings, len(confusion.rows), cells, longest)

    def _follow(self) -> None:
        confusion, pointer, gesture = self.gallery.confusion, self.gallery.pointer, new_id()
        for place, box in self.gallery.boxes().items():
            if confusion and pointer is not None and box.contains(pointer):
                self.choose(gesture, digit=(confusion.part, int(confusion.rows[place])), handwriting=())
                self.intended.emit(
                    Show("layout", self.scene.layout.but(rows=DIGIT_ROWS, in_columns=False, enlarged=None), gesture)
                )
                return
