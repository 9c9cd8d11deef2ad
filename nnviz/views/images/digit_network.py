"""The network with a digit as its input: its controls, legend and requests."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QWidget

from nnviz.messages.images import Digit, WeightImages, WeightImagesRequest
from nnviz.spec.address import Neuron
from nnviz.spec.scene import Scene, Selection
from nnviz.views.boundary.picture import shades
from nnviz.views.images.digit import OfADigit
from nnviz.views.images.digit_canvas import DigitCanvas
from nnviz.views.images.digit_geometry import MOST_UNITS
from nnviz.views.intents import Show
from nnviz.views.notation import brief, number, unit_symbol
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import Segments, icon_button
from nnviz.views.widgets.callout import rows
from nnviz.views.widgets.labels import describe
from nnviz.views.widgets.legend import Entry, Legend, ramp_entry
from nnviz.views.widgets.wheel import Notches


class DigitNetworkView(OfADigit):
    name, title, stretch = "digit_network", "Network on a digit", (72, 63)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.previous = icon_button(theme, "chevron-left", "The previous digit")
        self.next = icon_button(theme, "chevron-right", "The next digit")
        self.mode = Segments(
            [
                ("weights", "Weights", "Each picture is a unit's 784 weights"),
                ("learned", "Learned", "Each picture is what training has added to a unit's initial weights"),
            ]
        )
        for control in (self.previous, self.next, self.mode):
            self.controls.addWidget(control)
        self.canvas, self.legend = DigitCanvas(theme), Legend(theme)
        self._wheel = Notches()
        describe(
            self.legend,
            "Scales",
            "A unit's bar and dot show its activation for this digit. Wires are drawn into the winning "
            "output, and for the strongest signals before it: point at a unit to see its own. The wheel pages "
            "through a wide first layer.",
        )
        self.body.addWidget(self.canvas, 1)
        self.body.addWidget(self.legend)
        self.previous.clicked.connect(partial(self._turn, -1))
        self.next.clicked.connect(partial(self._turn, 1))
        self.mode.chosen.connect(lambda mode: self.choose(learned=mode == "learned"))
        self.canvas.pointed.connect(self._point)
        self.canvas.clicked.connect(lambda: self.intended.emit(Show("selection", Selection(neuron=self._pointed_at()))))
        self.canvas.installEventFilter(self)
        self.images = self.subscribe(self._show_images)
        self._first = 0
        self._scale: object = None

    def canvases(self) -> list[QWidget]:
        return [self.canvas]

    def show_scene(self, scene: Scene) -> None:
        super().show_scene(scene)
        self.mode.show_value("learned" if self.options.learned else "weights")
        self.images.ask(WeightImagesRequest(self._first, MOST_UNITS, self.options.learned))
        self._point()

    def show_digit(self, digit: Digit) -> None:
        self.canvas.digit = digit
        self.canvas.update()
        self._point()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent) and (geometry := self.canvas.layout_of) and (rows := self._wheel.down(event)):
            self._first = geometry.first_units.start + geometry.across * rows
            self.show_scene(self.scene)
        return False

    def _turn(self, by: int) -> None:
        if digit := self.digit.result:
            (part, row), data = digit.origin or self.options.digit, digit.description.data
            count = (data.test_rows if part == "test" else 0) or data.train_rows
            self.choose("digit", digit=(part, (row + by * bool(digit.origin)) % count), handwriting=())

    def _show_images(self, images: WeightImages) -> None:
        self.canvas.show_images(images)
        if (scale := (self.canvas.weight_limit, self.options.learned)) != self._scale:
            self._scale, limit = scale, brief(scale[0])
            what = "Change in weight" if self.options.learned else "Weight"
            ramp = ramp_entry(f"{what}  −{limit}", f"+{limit}", shades(self.theme, 1.0, 3))
            self.legend.show_entries([ramp, Entry("Bars and dots: activations"), Entry("Wires: activation × weight")])

    def _pointed_at(self) -> Neuron | None:
        geometry, pointer = self.canvas.layout_of, self.canvas.pointer
        return geometry.neuron_at(pointer) if geometry and pointer is not None else None

    def _point(self) -> None:
        canvas, neuron, digit = self.canvas, self._pointed_at(), self.digit.result
        if (marked := [each for each in (self.scene.selection.neuron, neuron) if each]) != canvas.marked:
            canvas.marked = marked
            canvas.update()
        geometry, images = canvas.layout_of, canvas.images
        if (
            not (neuron and digit and geometry and images and canvas.pointer)
            or geometry.description.shape != digit.description.shape
        ):
            self.callout.hide()
            return
        value = number(float(digit.activations[neuron.layer][neuron.unit]), 4)
        text = rows(self.theme, f"{unit_symbol(neuron, digit.description)} = <b>{value}</b>", [], "for this digit")
        picture, anchor = None, canvas.pointer.toPoint()
        if neuron.layer == 0 and neuron.unit in images.units:
            side = min(self.theme.px(168), self.height() // 2)
            picture = canvas.image_of(images.units.index(neuron.unit)).scaled(
                side, side, mode=Qt.TransformationMode.FastTransformation
            )
        self.callout.show_beside(canvas, anchor, text, picture)
