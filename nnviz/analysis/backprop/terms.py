"""The numbers of one sample's recorded pass, each with its symbol and its place in the network."""

from nnviz.analysis.backprop.inspection import UpdateInspection
from nnviz.messages.backprop_formulas import Notation, Quantity, QuantityKind, Role, Term, derivative, word
from nnviz.spec.address import Address


class Terms:
    def __init__(self, inspection: UpdateInspection, notation: Notation) -> None:
        self._inspection, self._names = inspection, notation
        self._layers, self._shape = inspection.sample.layers, inspection.problem.shape
        self._last = self._shape.layers - 1

    def parameter(self, address: Address) -> Term:
        value = float(self._inspection.snapshot.state.parameters[self._shape.index(address)])
        return Term(self._names.parameter(address), value, link=address, part=address)

    def gradient(self, address: Address) -> Term:
        """Of the sample's own loss."""
        value = float(self._inspection.alone.network.gradient[self._shape.index(address)])
        return Term(derivative(self._names.loss, self._names.parameter(address)), value, "gradient", address, address)

    def z(self, layer: int, unit: int) -> Term:
        return self._term("z", layer, unit, self._layers[layer].sums[unit], "value")

    def a(self, layer: int, unit: int) -> Term:
        """What a unit passes on, after any dropout."""
        values = self._layers[layer].outputs if layer == self._last else self._layers[layer + 1].inputs
        return self._term("a", layer, unit, values[unit], "value")

    def dz(self, layer: int, unit: int) -> Term:
        term = self._term("dz", layer, unit, self._layers[layer].sum_gradients[unit], "gradient")
        return term._replace(link=Address.in_layer(layer, unit))

    def da(self, layer: int, unit: int) -> Term:
        values = self._layers[0].input_gradients if layer < 0 else self._layers[layer].output_gradients
        assert values is not None
        return self._term("da", layer, unit, values[unit], "gradient")

    def slope(self, layer: int, unit: int) -> Term:
        return self._term("slope", layer, unit, self._layers[layer].slopes[unit], "plain")

    def dropout(self, layer: int, unit: int) -> list[Term]:
        """The mask's factor, if the layer has one."""
        mask = self._layers[layer].mask
        return [] if mask is None else [Term(word("dropout"), float(mask[unit]))]

    def target(self, unit: int) -> Term:
        return self._term("target", self._last, unit, self._inspection.sample.target[unit], "plain")

    def output_loss(self, unit: int) -> Term:
        return self._term("loss", self._last, unit, self._inspection.sample.losses[unit], "value")

    def loss(self) -> Term:
        return self._term("total", 0, 0, self._inspection.sample.loss, "value")

    def _term(self, kind: QuantityKind, layer: int, unit: int, value: float, role: Role) -> Term:
        part = Quantity(kind, layer, unit)
        return Term(self._names.of(part), float(value), role, part=part)
