"""The chain rule for one parameter and one sample, from the numbers of the real backward pass."""

from nnviz.analysis.backprop.equations import PassEquations, abridged
from nnviz.analysis.backprop.inspection import UpdateInspection
from nnviz.messages.backprop_formulas import Equation, Notation, Product, Term, derivative, times
from nnviz.spec.address import Address

# Paths are written out in full while they need no more factors than this, in all.
_MOST_FACTORS = 8


class ChainRule:
    def __init__(self, inspection: UpdateInspection, notation: Notation) -> None:
        self._inspection, self._names, self._shape = inspection, notation, inspection.problem.shape
        self._equations = PassEquations(inspection, notation)
        self._terms, self._last = self._equations.terms, self._shape.layers - 1
        self._starts_at_the_sums = (
            inspection.problem.loss.fused_with_output or inspection.snapshot.description.output == "softmax"
        )

    def equations(self, address: Address) -> tuple[Equation, ...]:
        """The product along the path, then where its first factor comes from."""
        layer, unit, source = address.place
        factors, head = self._path(layer, unit)
        symbol = derivative(self._names.sum(layer, unit), self._names.parameter(address))
        local = (
            Term(symbol, 1.0, "value") if source is None else self._terms.a(layer - 1, source)._replace(symbol=symbol)
        )
        chain = Equation("The chain rule", self._terms.gradient(address)._replace(link=None), (times(*factors, local),))
        origin = self._origin(*head)
        return chain, origin._replace(result=origin.result._replace(link=None))

    def _path(self, layer: int, unit: int) -> tuple[list[Term], tuple[int, int]]:
        """Factors whose product is the gradient at a unit's sum. They start where the path branches or ends."""
        terms = self._terms
        if layer == self._last and self._starts_at_the_sums:
            return [terms.dz(layer, unit)], (layer, unit)
        own = [*terms.dropout(layer, unit), terms.slope(layer, unit)]
        if layer < self._last and self._shape.widths[layer + 2] == 1:
            onward, head = self._path(layer + 1, 0)
            return [*onward, terms.parameter(Address.in_layer(layer + 1, 0, unit)), *own], head
        return [terms.da(layer, unit), *own], (layer, unit)

    def _origin(self, layer: int, unit: int) -> Equation:
        if layer == self._last:
            equations = self._equations
            return equations.sum_gradient(layer, unit) if self._starts_at_the_sums else equations.output_gradient(unit)
        onward = self._shape.widths[layer + 2]
        is_short = onward * (len(self._path(layer + 1, 0)[0]) + 1) <= _MOST_FACTORS

        def product(to: int) -> Product:
            factors = self._path(layer + 1, to)[0] if is_short else [self._terms.dz(layer + 1, to)]
            return times(*factors, self._terms.parameter(Address.in_layer(layer + 1, to, unit)))

        weights = self._shape.weights(self._inspection.snapshot.state.parameters, layer + 1)[:, unit]
        values = weights * self._inspection.sample.layers[layer + 1].sum_gradients
        return Equation(
            f"The {onward} paths add up", self._terms.da(layer, unit), abridged(values, product, "gradient")
        )
