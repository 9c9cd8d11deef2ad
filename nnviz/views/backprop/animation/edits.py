"""What it means to change a weight, a bias, an input or a target of the sample that is shown."""

from collections.abc import Callable
from functools import partial

from nnviz.messages.backprop_formulas import Part
from nnviz.messages.drawing import columns_of
from nnviz.messages.frames import Frame
from nnviz.spec.address import Address
from nnviz.spec.changes import edit_of
from nnviz.spec.strokes import Stroke
from nnviz.views.backprop.animation.values import StageValues
from nnviz.views.drawing.stroke_log import StrokeLog
from nnviz.views.intents import Complain, Intent, Set, changing
from nnviz.views.notation import pretty
from nnviz.views.widgets.number_editor import Editable


class Edits:
    """An input or a target is changed in the data, in its own units, so that training uses it too."""

    def __init__(self, intend: Callable[[Intent], None]) -> None:
        self._intend, self._log = intend, StrokeLog()
        self._frame: Frame | None = None
        self._drag: tuple[object, Stroke] | None = None  # the gesture, and its latest value

    def show_frame(self, frame: Frame) -> None:
        self._frame = frame
        self._log.see(frame.settings.data)

    def editable(self, values: StageValues, part: Part | None) -> Editable | None:
        """For a part that is drawn. None if it is a computed number."""
        trace, data = values.trace, values.trace.sample.description.data
        row, inputs = trace.row, len(data.inputs)
        if isinstance(part, Address):
            scale = max(1.0, values.limits.weight)
            return Editable(values.parameter(0, part).value, scale, partial(self._set_parameter, part))
        if part is None or not (part.kind == "target" or part.layer < 0):
            return None
        if part.kind == "target" and data.classes:
            is_alone = len(trace.sample.target) == 1
            return Editable(
                float(trace.sample.target[part.unit]),
                2,
                partial(self._set_class, row.index, inputs, None if is_alone else part.unit),
            )
        column = inputs + part.unit if part.kind == "target" else row.columns[part.unit]
        if column is None:
            reason = f"“{pretty(data.features[part.unit])}” is computed from a column, so it cannot be set."
            return Editable(
                float(trace.sample.layers[0].inputs[part.unit]), 1, lambda *_: self._intend(Complain(reason))
            )
        unit = float(row.units[len(data.features) + part.unit if part.kind == "target" else part.unit])
        return Editable(float(row.values[column]), unit, partial(self._set_cell, row.index, column))

    def finish(self) -> None:
        if self._drag:
            self._log.finish(self._drag[1])
        self._drag = None

    def _set_parameter(self, address: Address, value: float, gesture: object) -> None:
        self._intend(changing(gesture, edits=[edit_of(address, value)]))

    def _set_class(self, row: int, column: int, unit: int | None, value: float, gesture: object) -> None:
        """A single output's target is the class. With several, the true class has the target 1."""
        value = float(value > 0.5) if gesture else value
        if value in (0, 1) and (unit is None or value == 1):
            self._set_cell(row, column, value if unit is None else unit, gesture)
        elif not gesture:
            self._intend(
                Complain("A class’s target is 0 or 1." if unit is None else "To choose a class, set its target to 1.")
            )

    def _set_cell(self, row: int, column: int, value: float, gesture: object) -> None:
        if (frame := self._frame) is None or not frame.description.has("data"):
            return
        data, columns = frame.settings.data, columns_of(frame.description.data)
        if not (self._drag and self._drag[0] == gesture):
            self.finish()
            self._log.begin(data, columns)
        self._drag = gesture, Stroke("set", (), value, row=row, column=column)
        self._intend(Set(self._log.change(data, columns, self._drag[1], frame.playing), gesture))
        if gesture is None:
            self.finish()
