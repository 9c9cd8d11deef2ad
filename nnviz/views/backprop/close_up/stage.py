"""The page with the calculation that is lit in the animation, and nothing from later."""

from PySide6.QtWidgets import QWidget

from nnviz.messages.backprop import SampleTrace, SampleTraceRequest
from nnviz.messages.backprop_formulas import Equation, trimmed
from nnviz.messages.requests import VisibleUnits
from nnviz.spec.address import Address
from nnviz.spec.scene import Scene
from nnviz.views.backprop.close_up.page import CloseUpPage
from nnviz.views.backprop.close_up.sheet import EquationSheet
from nnviz.views.backprop.close_up.typeset import Typesetter
from nnviz.views.view import View

_MOST_AHEAD = 6  # stages whose symbols are typeset before they are needed


class StagePage(CloseUpPage):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.sheet = EquationSheet(self.theme, "This stage’s calculation", "Click a weight for its whole derivation")
        self.row.addWidget(self.sheet)
        self.sheet.followed.connect(self.explain)
        self._ahead = Typesetter(self)
        self.trace = view.subscribe(self._show)

    def canvases(self) -> list[QWidget]:
        return [self.sheet]

    def show_scene(self, scene: Scene, is_open: bool) -> None:
        options = scene.backprop
        request = SampleTraceRequest(options.sample, VisibleUnits(1), scene.selection.dense_part, options.notation)
        self.trace.ask(request if is_open else None)
        if self.trace.result:
            self._show(self.trace.result)

    def _show(self, trace: SampleTrace) -> None:
        options = self.view.scene.backprop
        place = min(options.stage, len(trace.stages) - 1)
        self.sheet.show_equations(self._equations(trace, place), options.decimals)
        coming = (self._equations(trace, later) for later in range(place, len(trace.stages))[1:_MOST_AHEAD])
        self._ahead.has(
            [term.symbol.tex for each in coming for equation in each for _, term in equation.signed_terms()]
        )

    def _equations(self, trace: SampleTrace, place: int) -> tuple[Equation, ...]:
        (kind, layer), equations = trace.stages[place], trace.equations[place]
        if kind == "update":
            *earlier, last = equations
            old, new = (
                trimmed(term.value, self.view.scene.backprop.decimals)
                for term in (last.formula.operands[0], last.result)
            )
            return (*earlier, last._replace(title=f"{last.title}:  {old} → {new}"))
        if kind != "weights":
            return equations
        # A layer has too many weights for large type: the selected one, or else those of one unit.
        selected, parts = self.view.scene.selection.dense_parameter, [each.result.part for each in equations]
        unit = trace.chosen[layer + 1]
        wanted = [selected] if selected in parts else [p for p in parts if isinstance(p, Address) and p.unit == unit]
        return tuple(each for each in equations if each.result.part in wanted)
