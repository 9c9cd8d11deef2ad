"""Which units have their arithmetic shown, and the equations of each stage."""

from collections.abc import Sequence

import numpy as np

from nnviz.analysis.backprop.equations import MOST_TERMS, PassEquations
from nnviz.analysis.backprop.inspection import UpdateInspection
from nnviz.analysis.backprop.update import UpdateRule
from nnviz.messages.backprop_formulas import Equation, Notation
from nnviz.messages.backprop_stages import AnimationStage
from nnviz.messages.images import has_digits
from nnviz.spec.address import Address, Neuron

_NARROW = 3  # a layer with no more units and inputs than this is worked out in full
_FIRST_UNITS = 6  # the terms of a long sum are chosen among these, which are on screen
_PIXELS_SHOWN = 12


def inked_pixels(inspection: UpdateInspection) -> list[int]:
    """The first pixels are always blank, and would carry nothing: take some from along the stroke."""
    pixels = inspection.sample.layers[0].inputs
    inked = np.flatnonzero(pixels >= pixels.max() / 2)
    return np.unique(inked[np.linspace(0, len(inked) - 1, _PIXELS_SHOWN).astype(int)]).tolist()  # type: ignore[no-any-return]


class StageEquations:
    def __init__(self, inspection: UpdateInspection, selected: Address | Neuron | None) -> None:
        self._inspection, self._shape = inspection, inspection.problem.shape
        address = Address.in_layer(*selected) if isinstance(selected, Neuron) else selected
        address = address if address and self._shape.has(address) else None
        self._parameter = address if isinstance(selected, Address) else None
        # By column, which counts from the inputs.
        self.selected: dict[int, int] = {address.layer + 1: address.unit} if address else {}
        if address and address.input is not None:
            self.selected[address.layer] = address.input
        self._first: list[Sequence[int]] = [range(min(width, _FIRST_UNITS)) for width in self._shape.widths]
        if has_digits(inspection.snapshot.description.data):
            self._first[0] = inked_pixels(inspection)
        self.chosen = [self.selected.get(column, self._usual(column)) for column in range(len(self._first))]

    def equations(self, stages: Sequence[AnimationStage], notation: Notation) -> tuple[tuple[Equation, ...], ...]:
        equations, last = PassEquations(self._inspection, notation), self._shape.layers - 1
        # With nothing selected, the update shown is that of the chosen output's weight from the chosen unit.
        column = max(self.selected, default=last + 1)
        address = self._parameter or Address.in_layer(column - 1, self.chosen[column], self.chosen[column - 1])
        batch, update = UpdateRule(self._inspection, notation, address, equations.terms.gradient(address)).by_stage()
        given = {"batch": batch, "update": update}
        return tuple(given.get(stage.kind) or tuple(self._of_the_pass(equations, *stage)) for stage in stages)

    def _of_the_pass(self, equations: PassEquations, kind: str, layer: int) -> Sequence[Equation]:
        terms, last, first, keep = equations.terms, self._shape.layers - 1, self._first, self.selected.get
        units, outputs = self._units(layer + 1, layer), self._units(last + 1, last + 1)
        match kind:
            case "sample":
                inputs = [terms.a(-1, unit) for unit in first[0][:MOST_TERMS]]
                return [
                    *(Equation("Input", x) for x in inputs),
                    *(Equation("Target", terms.target(u)) for u in outputs),
                ]
            case "sum":
                return [equations.weighted_sum(layer, unit, first[layer], keep(layer)) for unit in units]
            case "activation":
                return [equations.activation(layer, unit) for unit in self._units(layer + 1, layer + 1)]
            case "loss":
                return equations.losses(outputs)
            case "seed":
                return [equations.output_gradient(unit) for unit in outputs]
            case "slope":
                found = [equations.sum_gradient(layer, unit) for unit in self._units(layer + 1, layer + 1)]
                slope = equations.slope(layer, self.chosen[layer + 1])
                is_used = any(slope.result in equation.formula.operands for equation in found)
                return [*found, slope] if is_used and slope.written else found
            case "weights":
                sums = (equations.weighted_sum(layer, unit, first[layer], keep(layer)) for unit in units)
                parts = (term.part for each in sums for term in each.formula.operands)
                with_biases = self._inspection.problem.settings.model.train_biases
                addresses = (part for part in parts if isinstance(part, Address))
                return [equations.gradient(a) for a in addresses if with_biases or a.input is not None]
        sources = self._units(layer, layer + 1)
        return [equations.input_gradient(layer, source, first[layer + 1], keep(layer + 1)) for source in sources]

    def _units(self, column: int, beside: int) -> Sequence[int]:
        """All of a narrow column whose wires come from a narrow one, or else the chosen unit."""
        widths = self._shape.widths
        return range(widths[column]) if max(widths[column], widths[beside]) <= _NARROW else [self.chosen[column]]

    def _usual(self, column: int) -> int:
        """The true class; or the first unit that has a gradient, as a dead or dropped one shows only zeros."""
        sample, first = self._inspection.sample, self._first[column]
        if column == len(sample.layers) and sample.description.data.classes:
            return int(sample.target.argmax())
        values = sample.layers[column - 1].sum_gradients if column else sample.layers[0].inputs
        return next((unit for unit in first if values[unit]), first[0])
