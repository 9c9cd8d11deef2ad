"""The chain rule for one parameter and one sample, from the numbers of the real backward pass."""

import torch

from nnviz.analysis.backprop.inspection import UpdateInspection
from nnviz.messages.backprop_formulas import (
    Equation,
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

_MOST_TERMS = 4
# Paths are written out in full while they need no more factors than this, in all.
_MOST_FACTORS = 8


def abridged(products: list[Product], role: Role = "gradient") -> tuple[Product, ...]:
    """A long sum keeps its largest terms, in order, and gathers the rest into one."""
    if len(products) <= _MOST_TERMS:
        return tuple(products)
    ranked = sorted(range(len(products)), key=lambda place: -abs(products[place].value))
    kept, rest = sorted(ranked[: _MOST_TERMS - 1]), ranked[_MOST_TERMS - 1 :]
    words = f"{len(rest)} more"
    total = sum(products[place].value for place in rest)
    gathered = Term(word(words), total, role)
    return (*(products[place] for place in kept), times(gathered))


class ChainRule:
    def __init__(self, inspection: UpdateInspection, notation: Notation) -> None:
        self._inspection, self._names = inspection, notation
        self._layers, self._shape = inspection.sample.layers, inspection.problem.shape
        self._last = self._shape.layers - 1
        self._is_fused = inspection.problem.loss.fused_with_output
        self._is_softmax = inspection.snapshot.description.output == "softmax"

    def equations(self, address: Address) -> tuple[Equation, ...]:
        """The product along the path, then where its first factor comes from."""
        layer, unit, source = address.place
        names, value = self._names, 1.0 if source is None else self._layers[layer].inputs[source]
        factors, head = self._path(layer, unit)
        local = Term(derivative(names.sum(layer, unit), names.parameter(address)), value, "value")
        gradient = self._inspection.alone.network.gradient[self._shape.index(address)]
        result = Term(derivative(names.loss, names.parameter(address)), float(gradient), "gradient")
        return Equation("The chain rule", result, (times(*factors, local),)), self._origin(factors[0], *head)

    def _path(self, layer: int, unit: int) -> tuple[list[Term], tuple[int, int]]:
        """Factors whose product is the gradient at a unit's sum. They start where the path branches or ends."""
        names, here = self._names, self._layers[layer]
        if layer == self._last and (self._is_fused or self._is_softmax):
            return [self._sum_gradient(layer, unit)], (layer, unit)
        activation = names.activation(layer, unit)
        own = [Term(derivative(activation, names.sum(layer, unit)), here.slopes[unit])]
        if here.mask is not None:
            own.insert(0, Term(word("dropout"), here.mask[unit]))
        if layer < self._last and self._shape.widths[layer + 2] == 1:
            onward, head = self._path(layer + 1, 0)
            return [*onward, self._weight(layer + 1, 0, unit), *own], head
        assert here.output_gradients is not None
        return [Term(derivative(names.loss, activation), here.output_gradients[unit], "gradient"), *own], (layer, unit)

    def _origin(self, result: Term, layer: int, unit: int) -> Equation:
        result = result._replace(link=None)
        if layer == self._last:
            is_mixed = self._is_softmax and not self._is_fused
            return self._through_softmax(result, unit) if is_mixed else self._at_the_loss(result, unit)
        onward = range(self._shape.widths[layer + 2])
        is_short = len(onward) * (len(self._path(layer + 1, 0)[0]) + 1) <= _MOST_FACTORS
        products = [
            times(
                *(self._path(layer + 1, to)[0] if is_short else [self._sum_gradient(layer + 1, to)]),
                self._weight(layer + 1, to, unit),
            )
            for to in onward
        ]
        return Equation(f"where the {len(onward)} paths onward add up", result, abridged(products))

    def _at_the_loss(self, result: Term, unit: int) -> Equation:
        description, names = self._inspection.snapshot.description, self._names
        y = Term(names.activation(self._last, unit), self._layers[-1].activations[unit], "value")
        t = Term(names.target(unit), self._inspection.sample.target[unit])
        if self._is_fused:
            title = f"where {description.output} and cross-entropy cancel to"
            return Equation(title, result, (times(y), times(t, sign=-1)))
        products: tuple[Product, ...] = ()
        if description.loss in ("squared", "half_squared"):
            two = [Term(letter("2"), 2)] if description.loss == "squared" else []
            products = (times(*two, y), times(*two, t, sign=-1))
        elif description.loss == "absolute":
            symbol = Symbol(
                rf"\mathrm{{sign}}({y.symbol.tex} - {t.symbol.tex})", f"sign({y.symbol.text} − {t.symbol.text})"
            )
            products = (times(Term(symbol, result.value)),)
        return Equation("where the loss starts it", result, products)

    def _through_softmax(self, result: Term, unit: int) -> Equation:
        names, here, recorded = self._names, self._layers[-1], self._inspection.alone
        assert here.output_gradients is not None
        each_output = torch.eye(len(here.sums), dtype=recorded.x.dtype)
        slopes = (
            recorded.trace.chain[-1]
            .backward(recorded.trace.sums, recorded.trace.prediction, each_output)[:, unit]
            .tolist()
        )
        products = []
        for output, slope in enumerate(slopes):
            y = names.activation(self._last, output)
            arriving = Term(derivative(names.loss, y), here.output_gradients[output], "gradient")
            products.append(times(arriving, Term(derivative(y, names.sum(self._last, unit)), slope)))
        return Equation("where one logit moves every probability", result, abridged(products))

    def _sum_gradient(self, layer: int, unit: int) -> Term:
        symbol = derivative(self._names.loss, self._names.sum(layer, unit))
        return Term(symbol, self._layers[layer].sum_gradients[unit], "gradient", Address.in_layer(layer, unit))

    def _weight(self, layer: int, unit: int, source: int) -> Term:
        address = Address.in_layer(layer, unit, source)
        value = float(self._inspection.snapshot.state.parameters[self._shape.index(address)])
        return Term(self._names.parameter(address), value, link=address)
