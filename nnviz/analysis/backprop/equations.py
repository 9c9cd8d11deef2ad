"""The equation behind each number of one sample's pass. The animation, close-up and worksheet share them."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from nnviz.analysis.backprop.inspection import UpdateInspection
from nnviz.analysis.backprop.terms import Terms
from nnviz.messages.arrays import Floats
from nnviz.messages.backprop_formulas import (
    Equation,
    Formula,
    Notation,
    Product,
    Role,
    Symbol,
    Term,
    derivative,
    letter,
    times,
    word,
)
from nnviz.spec.address import Address
from nnviz.spec.names import label

MOST_TERMS = 4
_LARGEST_LOGIT = 12  # past this, an exponential is too long to write
_FUNCTIONS = {"tanh": "tanh({})", "sigmoid": "σ({})", "relu": "max(0, {})", "sine": "sin({})", "linear": "{}"}
# In terms of the activation.
_SLOPES = {"tanh": "1 − ({})²", "sigmoid": "{} × (1 − {})"}
# In terms of the prediction and the target: the loss, and its gradient.
_LOSSES = {
    "squared": ("({} − {})²", "2({} − {})"),
    "half_squared": ("½({} − {})²", "{} − {}"),
    "absolute": ("|{} − {}|", "sign({} − {})"),
    "signed": ("{} − {}", ""),
}


def abridged(
    values: Floats,
    product: Callable[[int], Product],
    role: Role,
    among: Sequence[int] | None = None,
    keep: int | None = None,
    most: int = MOST_TERMS,
) -> tuple[Product, ...]:
    """A long sum of `values` keeps its largest terms `among` some, and the one to `keep`. The rest become one."""
    if len(values) <= most:
        return tuple(map(product, range(len(values))))
    candidates = {*(range(len(values)) if among is None else among), *([] if keep is None else [keep])}
    kept = sorted(sorted(candidates, key=lambda i: (i != keep, -abs(values[i]), i))[: MOST_TERMS - 1])
    rest = Term(word(f"{len(values) - len(kept)} more"), float(np.delete(values, kept).sum()), role)
    return (*map(product, kept), times(rest))


class PassEquations:
    def __init__(self, inspection: UpdateInspection, notation: Notation) -> None:
        self.terms, self._inspection, self._names = Terms(inspection, notation), inspection, notation
        self._layers, self._shape = inspection.sample.layers, inspection.problem.shape
        self._description = description = inspection.snapshot.description
        self._functions, self._last = (*description.activations, description.output), self._shape.layers - 1

    def weighted_sum(
        self, layer: int, unit: int, among: Sequence[int] | None = None, keep: int | None = None, most: int = MOST_TERMS
    ) -> Equation:
        terms = self.terms

        def product(source: int) -> Product:
            return times(terms.a(layer - 1, source), terms.parameter(Address.in_layer(layer, unit, source)))

        values = self._weights(layer)[unit] * self._layers[layer].inputs
        products = abridged(values, product, "value", among, keep, most)
        bias = times(terms.parameter(Address.in_layer(layer, unit)))
        return Equation("Weighted sum", terms.z(layer, unit), (*products, bias))

    def activation(self, layer: int, unit: int) -> Equation:
        name, terms, sums = self._functions[layer], self.terms, self._layers[layer].sums
        z, dropout = terms.z(layer, unit), terms.dropout(layer, unit)
        if name != "softmax":
            template = _FUNCTIONS.get(name, f"{label(name)}({{}})") + (" × {}" if dropout else "")
            return Equation(label(name), terms.a(layer, unit), written=Formula(template, (z, *dropout)))
        if np.abs(sums).max() <= _LARGEST_LOGIT:
            total = Term(Symbol(r"\Sigma \exp(z)", "Σ exp(z)"), float(np.exp(sums).sum()), "value")
            return Equation("Softmax", terms.a(layer, unit), written=Formula("exp({}) / {}", (z, total)))
        log_total = Term(Symbol(r"\ln \Sigma \exp(z)", "ln Σ exp(z)"), float(np.logaddexp.reduce(sums)), "value")
        return Equation("Softmax", terms.a(layer, unit), written=Formula("exp({} − {})", (z, log_total)))

    def losses(self, units: Sequence[int]) -> tuple[Equation, ...]:
        """Those outputs' losses and the total. One term alone is the total."""
        sample, terms = self._inspection.sample, self.terms
        is_softmax_loss = (self._description.loss, self._description.output) == ("cross_entropy", "softmax")
        counted = np.flatnonzero(sample.target).tolist() if is_softmax_loss else range(len(sample.losses))
        if len(counted) == 1:
            return (self._output_loss(counted[0])._replace(result=terms.loss()),)
        parts = abridged(sample.losses, lambda unit: times(terms.output_loss(unit)), "value", units)
        return (*map(self._output_loss, units), Equation("Total loss", terms.loss(), parts))

    def output_gradient(self, unit: int) -> Equation:
        """Where the backward pass starts: at the output, or for cross-entropy at its sum."""
        y, t = self.terms.a(self._last, unit), self.terms.target(unit)
        difference = times(y), times(t, sign=-1)
        if self._inspection.problem.loss.fused_with_output:
            title = f"{label(self._description.output)} and cross-entropy together"
            return Equation(title, self.terms.dz(self._last, unit), difference)
        result, template = self.terms.da(self._last, unit), _LOSSES[self._description.loss][1]
        two = Term(letter("2"), 2)
        products = {"squared": (times(two, y), times(two, t, sign=-1)), "half_squared": difference}
        written = Formula(template, (y, t)) if template else None
        return Equation("Gradient at the output", result, products.get(self._description.loss, ()), written=written)

    def sum_gradient(self, layer: int, unit: int) -> Equation:
        terms = self.terms
        if self._layers[layer].output_gradients is None:
            return self.output_gradient(unit)
        if self._functions[layer] == "softmax":
            return self._through_softmax(unit)
        product = times(terms.da(layer, unit), *terms.dropout(layer, unit), terms.slope(layer, unit))
        return Equation("Back through the activation", terms.dz(layer, unit), (product,))

    def slope(self, layer: int, unit: int) -> Equation:
        """It has a formula where the unit's output alone gives it."""
        name, terms = self._functions[layer], self.terms
        template = "" if self._layers[layer].mask is not None else _SLOPES.get(name, "")
        written = Formula(template, (terms.a(layer, unit),) * template.count("{}")) if template else None
        return Equation(f"Slope of {label(name)}", terms.slope(layer, unit), written=written)

    def gradient(self, address: Address) -> Equation:
        layer, unit, source = address.place
        factors = self.terms.dz(layer, unit), *([] if source is None else [self.terms.a(layer - 1, source)])
        title = "Gradient of a bias" if source is None else "Gradient of a weight"
        return Equation(title, self.terms.gradient(address), (times(*factors),))

    def input_gradient(
        self, layer: int, source: int, among: Sequence[int] | None = None, keep: int | None = None
    ) -> Equation:
        """At one input of a layer: a term for each unit that it feeds."""
        terms = self.terms

        def product(unit: int) -> Product:
            return times(terms.dz(layer, unit), terms.parameter(Address.in_layer(layer, unit, source)))

        values = self._weights(layer)[:, source] * self._layers[layer].sum_gradients
        products = abridged(values, product, "gradient", among, keep)
        return Equation("Back along the weights", terms.da(layer - 1, source), products)

    def _weights(self, layer: int) -> Floats:
        return self._shape.weights(self._inspection.snapshot.state.parameters, layer)

    def _output_loss(self, unit: int) -> Equation:
        y, t, name = self.terms.a(self._last, unit), self.terms.target(unit), self._description.loss
        formula: Formula | None
        if name != "cross_entropy":
            formula = Formula(_LOSSES[name][0], (y, t))
        elif not 1e-12 < y.value < 1 - 1e-12 and abs(y.value - t.value) > 1e-6:
            formula = None  # y has rounded to 0 or 1, and the loss was computed from z
        elif t.value == 1:
            formula = Formula("−ln({})", (y,))
        elif self._description.output == "softmax":
            formula = Formula("−{} × ln({})", (t, y))
        elif t.value == 0:
            formula = Formula("−ln(1 − {})", (y,))
        else:
            formula = Formula("−{} × ln({}) − (1 − {}) × ln(1 − {})", (t, y, t, y))
        return Equation(f"{label(name)} loss", self.terms.output_loss(unit), written=formula)

    def _through_softmax(self, unit: int) -> Equation:
        names, here, trace = self._names, self._layers[-1], self._inspection.alone.trace
        assert here.output_gradients is not None
        each_output = torch.eye(len(here.sums), dtype=trace.sums.dtype)
        slopes = trace.chain[-1].backward(trace.sums, trace.prediction, each_output)[:, unit].double().numpy()

        def product(output: int) -> Product:
            slope = derivative(names.activation(self._last, output), names.sum(self._last, unit))
            return times(self.terms.da(self._last, output), Term(slope, float(slopes[output])))

        products = abridged(here.output_gradients * slopes, product, "gradient")
        return Equation("One logit moves every probability", self.terms.dz(self._last, unit), products)
