"""Asks how a figure or a clip should look."""

from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QHBoxLayout, QSpinBox, QVBoxLayout, QWidget

from nnviz.export.options import HEIGHTS, MOST_GIF_FPS, USUAL_STEPS, WIDTHS, ExportOptions
from nnviz.messages.frames import Frame
from nnviz.spec.refusal import Refusal
from nnviz.stage.registry import VIEWS
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import Choice, Segments, text_button
from nnviz.views.widgets.labels import describe, plain_label

_LAST_STEP = 10**9
_FORMATS = {
    ".png": "Pixels, at any scale",
    ".svg": "Vectors, for the web and for drawing programs",
    ".pdf": "Vectors, for LaTeX and for print",
    ".mp4": "Video, for slides",
    ".gif": "Loops by itself, on any web page",
}


def _number(name: str, low: int, high: int, value: int, suffix: str = "") -> QSpinBox:
    box = QSpinBox(minimum=low, maximum=high, value=value, suffix=suffix)
    describe(box, name)
    return box


def _chosen(segments: Segments) -> str:
    return next(value for value, button in segments.buttons.items() if button.isChecked())


class PictureDialog(QDialog):
    """Its signals carry the values for ExportOptions, except the path."""

    ordered = Signal(object)

    def __init__(self, parent: QWidget, theme: Theme, frame: Frame, title: str, endings: tuple[str, ...]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._frame = frame
        self._views = {None: "The whole layout"} | {n: v.title for n, v in VIEWS.items() if v.suits(frame.description)}
        self.view = Choice("What to show", characters=22)
        self.view.show_choices(self._views, None)
        self.format = Segments((ending, ending[1:].upper(), _FORMATS[ending]) for ending in endings)
        self.colours = Segments([("light", "Light", "For paper and bright rooms"), ("dark", "Dark", "For dark slides")])
        self.format.show_value(endings[0])
        self.colours.show_value(theme.name)
        self.across, self.down = _number("Width in pixels", *WIDTHS, 0), _number("Height in pixels", *HEIGHTS, 0)
        self.summary = plain_label(muted=True, wrap=True)
        self.save, cancel = text_button("Save…", "Choose a name for the file"), text_button("Cancel", "Export nothing")
        self.save.setObjectName("primary")
        self.save.setDefault(True)
        self.form, self.buttons, column = QFormLayout(), QHBoxLayout(), QVBoxLayout(self)
        self.form.setHorizontalSpacing(theme.px(16))
        self.form.setVerticalSpacing(theme.px(9))
        self.buttons.addStretch()
        for button in (cancel, self.save):
            self.buttons.addWidget(button)
        column.setContentsMargins(*[theme.px(18)] * 4)
        column.setSpacing(theme.px(14))
        column.addWidget(plain_label(title, theme.font(1.3, bold=True)))
        column.addLayout(self.form)
        column.addWidget(self.summary)
        column.addLayout(self.buttons)
        self.setStyleSheet(f"QDialog {{ background: {theme.surface}; }}")
        self.setMinimumSize(QSize(theme.px(400), 0))
        self.add("Show", self.view)
        self.add("Format", self.format)
        self.add("Theme", self.colours)
        self.add("Size", self.across, plain_label("×"), self.down)
        self.view.chosen.connect(self._suggest_a_size)
        self.format.chosen.connect(self._suggest_a_size)
        self._suggested = self.across.value(), self.down.value()
        cancel.clicked.connect(self.reject)
        self.save.clicked.connect(self._order)

    @property
    def ending(self) -> str:
        return _chosen(self.format)

    def add(self, name: str, *controls: QWidget) -> None:
        row = QHBoxLayout()
        for control in controls:
            row.addWidget(control, not control.inherits("QLabel"))
            if isinstance(control, QSpinBox):
                control.valueChanged.connect(self.refresh)
        self.form.addRow(name, row)

    def values(self) -> dict[str, Any]:
        view = list(self._views)[self.view.currentIndex()]
        return {"view": view, "theme": _chosen(self.colours), "width": self.across.value(), "height": self.down.value()}

    def describe(self, job: ExportOptions) -> str:
        raise NotImplementedError

    def refresh(self) -> None:
        try:
            self.summary.setText(self.describe(ExportOptions.read({"path": f"file{self.ending}", **self.values()})))
            self.save.setEnabled(True)
        except Refusal as refusal:
            self.summary.setText(str(refusal)[0].upper() + str(refusal)[1:])
            self.save.setEnabled(False)

    def _suggest_a_size(self) -> None:
        """Fills in the default size, unless the user has chosen one."""
        if (self.across.value(), self.down.value()) == self._suggested:
            self._suggested = ExportOptions.read({"path": f"file{self.ending}", "view": self.values()["view"]}).size
            self.across.setValue(self._suggested[0])
            self.down.setValue(self._suggested[1])
        self.refresh()

    def _order(self) -> None:
        self.accept()
        self.ordered.emit(self.values())


class FigureDialog(PictureDialog):
    copied = Signal(object)

    def __init__(self, parent: QWidget, theme: Theme, frame: Frame) -> None:
        super().__init__(parent, theme, frame, "Export a figure", (".png", ".svg", ".pdf"))
        self.scale = _number("Pixels of the PNG for each of the layout’s", 1, 32, 2, " ×")
        self.add("Scale", self.scale)
        self.copy = text_button("Copy", "Put it on the clipboard, as pixels")
        self.buttons.insertWidget(0, self.copy)
        self.copy.clicked.connect(self._copy)
        self._suggest_a_size()

    def values(self) -> dict[str, Any]:
        return super().values() | {"what": "figure", "steps": self._frame.step, "scale": self.scale.value()}

    def describe(self, job: ExportOptions) -> str:
        self.scale.setEnabled(job.ending == ".png")
        width, height = (round(side * job.scale) for side in job.size)
        made = f"{width:,} × {height:,} pixels" if job.ending == ".png" else "as vectors, sharp at any size"
        return f"Step {job.steps:,}, {made}."

    def _copy(self) -> None:
        self.accept()
        self.copied.emit(self.values())


class ClipDialog(PictureDialog):
    def __init__(self, parent: QWidget, theme: Theme, frame: Frame, is_slow_motion: bool) -> None:
        super().__init__(parent, theme, frame, "Export a clip", (".mp4", ".gif"))
        self.what = Segments(
            [
                ("training", "Training", "A stretch of training, or of the race"),
                ("update", "One update", "The next update, in slow motion"),
            ]
        )
        self.what.buttons["update"].setEnabled(frame.description.has("dense layers"))
        self.what.show_value("update" if is_slow_motion and frame.description.has("dense layers") else "training")
        self.first = _number("The first step", 0, _LAST_STEP, 0)
        self.last = _number("The last step", 1, _LAST_STEP, frame.step or frame.furthest or USUAL_STEPS)
        self.seconds = _number("Length in seconds", 1, 600, 20 if is_slow_motion else 10, " s")
        self.fps = _number(f"Frames a second; at most {MOST_GIF_FPS} in a GIF", 1, 120, 25, " a second")
        self.log_time = QCheckBox("Logarithmic time")
        describe(self.log_time, "Logarithmic time", "Gives the early steps, where most happens, more of the clip")
        self.form.insertRow(0, "Clip of", self.what)
        self.add("Steps", self.first, plain_label("to"), self.last)
        self.add("", self.log_time)
        self.add("Length", self.seconds)
        self.add("Frames", self.fps)
        self.what.chosen.connect(self.refresh)
        self._suggest_a_size()

    def values(self) -> dict[str, Any]:
        what = _chosen(self.what)
        stretch = {"start": self.first.value(), "steps": self.last.value(), "log_time": self.log_time.isChecked()}
        length = {"what": what, "seconds": self.seconds.value(), "fps": self.fps.value()}
        return super().values() | length | (stretch if what == "training" else {"steps": self._frame.step})

    def describe(self, job: ExportOptions) -> str:
        for control in (self.first, self.last, self.log_time):
            control.setEnabled(job.kind == "training")
        if job.kind == "update":
            return f"{job.frames(0):,} frames of the update that follows step {job.steps:,}."
        return f"{job.frames(0):,} frames, each drawn from the run at its own step."
