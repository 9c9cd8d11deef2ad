"""One sample's way forward and back as equations to work by hand. Every number is read from the real update."""

from collections.abc import Iterator
from typing import NamedTuple

from nnviz.analysis.catalogue import answer
from nnviz.messages.backprop import DerivationRequest, SampleTraceRequest
from nnviz.messages.backprop_formulas import Equation, Notation, Product, Term, derivative, times, word
from nnviz.messages.requests import VisibleUnits
from nnviz.spec.address import Address
from nnviz.spec.scene import Scene
from nnviz.training.run import Run

_MOST_UNITS = 4  # of a layer; what the others add is given
_FEW_WEIGHTS = 8
# Each function, and its slope.
_RULES = {
    "tanh": ("tanh(z)", "1 − tanh²(z)"),
    "sigmoid": ("σ(z) = 1 / (1 + exp(−z))", "σ(z) (1 − σ(z))"),
    "relu": ("max(0, z)", "1 if z > 0, else 0"),
    "leaky_relu": ("max(0.01 z, z)", "1 if z > 0, else 0.01"),
    "gelu": ("z Φ(z)", "Φ(z) + z φ(z)"),
    "silu": ("z σ(z)", "σ(z) + z σ(z) (1 − σ(z))"),
    "sine": ("sin(z)", "cos(z)"),
    "linear": ("z itself", "the slope of z"),
    "softmax": ("exp(z) / Σ exp(z)", "y (∂L/∂y − Σ y ∂L/∂y)"),
}
_LOSSES = {
    "squared": ("Σ (y − t)²", "2 (y − t)"),
    "half_squared": ("Σ ½ (y − t)²", "y − t"),
    "absolute": ("Σ |y − t|", "the sign of y − t"),
    "signed": ("Σ (y − t)", "the slope of y − t"),
    "sigmoid": ("−Σ [t ln y + (1 − t) ln(1 − y)]", ""),
    "softmax": ("−Σ t ln y", ""),
}


class ExerciseSection(NamedTuple):
    heading: str
    groups: list[list[Equation]]  # each starts a line

    @property
    def equations(self) -> list[Equation]:
        return [equation for group in self.groups for equation in group]


class Exercises:
    def __init__(self, run: Run, scene: Scene) -> None:
        self._run, self._options, shape = run, scene.backprop, run.problem.shape
        chosen = scene.selection.dense_parameter
        self._chosen = chosen if chosen and shape.has(chosen) else None
        self.journey = answer(SampleTraceRequest(self._options.sample, VisibleUnits(_MOST_UNITS), self._chosen), run)
        self._layers, self._columns = self.journey.sample.layers, self.journey.columns
        self._names, self._vector = Notation(self._options.notation, shape), run.trainer.state().parameters
        self._functions = (*run.problem.description.activations, run.problem.description.output)
        description = run.problem.description
        self._loss = _LOSSES[description.output if description.loss == "cross_entropy" else description.loss]

    def sections(self) -> list[ExerciseSection]:
        layers, asked = range(len(self._layers)), self._asked()
        units = [(layer, unit) for layer in layers for unit in self._columns[layer + 1]]
        updated = asked if self._run.problem.shape.weight_count <= _FEW_WEIGHTS else asked[:1]
        return [
            ExerciseSection("Forward", [*([*self._forward(*unit)] for unit in units), [self._total()]]),
            ExerciseSection(
                "Backward", [[*self._backward(*unit)] for unit in sorted(units, key=lambda unit: -unit[0])]
            ),
            ExerciseSection("The gradients of the parameters", [[self._gradient(address) for address in asked]]),
            ExerciseSection("The update", [[*self._update(address)] for address in updated]),
        ]

    def _asked(self) -> list[Address]:
        """Every weight of a tiny network. Else the selected parameter, and a weight and a bias of each layer."""
        shape, asked = self._run.problem.shape, [self._chosen] if self._chosen else []
        for layer in reversed(range(shape.layers)):
            units, sources = self._columns[layer + 1], self._columns[layer]
            weights = [Address.in_layer(layer, unit, source) for unit in units for source in sources]
            asked += weights if shape.weight_count <= _FEW_WEIGHTS else weights[:1]
            asked += [Address.in_layer(layer, units[0])] * self._run.problem.settings.model.train_biases
        return list(dict.fromkeys(asked))

    def _forward(self, layer: int, unit: int) -> Iterator[Equation]:
        total, bias = self._sum(layer, unit), self._parameter(Address.in_layer(layer, unit))
        parts = [
            times(self._parameter(Address.in_layer(layer, unit, i)), self._input(layer, i))
            for i in self._columns[layer]
        ]
        count = len(self._layers[layer].inputs) + 1
        yield Equation("Weighted sum", total, _with_the_rest([*parts, times(bias)], total, count))
        output = Term(self._names.activation(layer, unit), float(self._layers[layer].outputs[unit]), "value")
        yield Equation(_RULES[self._functions[layer]][0] + self._dropout(layer, unit), output)

    def _total(self) -> Equation:
        targets = ", ".join(f"{value:.6g}" for value in self.journey.sample.target)
        return Equation(
            f"{self._loss[0]}, with t = {targets}", Term(self._names.loss, self.journey.sample.loss, "value")
        )

    def _backward(self, layer: int, unit: int) -> Iterator[Equation]:
        here, names, function = self._layers[layer], self._names, self._functions[layer]
        output, delta = names.activation(layer, unit), self._delta(layer, unit)
        if here.output_gradients is None:
            y, t = Term(output, float(here.outputs[unit]), "value"), float(self.journey.sample.target[unit])
            parts = (times(y), times(Term(names.target(unit), t), sign=-1))
            yield Equation(f"Cross-entropy and {function} together", delta, parts)
            return
        arriving = Term(derivative(names.loss, output), float(here.output_gradients[unit]), "gradient")
        if layer == len(self._layers) - 1:
            yield Equation(self._loss[1], arriving)
        else:
            onward = self._columns[layer + 2]
            paths = [
                times(self._delta(layer + 1, u), self._parameter(Address.in_layer(layer + 1, u, unit))) for u in onward
            ]
            yield Equation(
                "Back along the weights", arriving, _with_the_rest(paths, arriving, len(self._layers[layer + 1].sums))
            )
        if function == "softmax":
            yield Equation(_RULES[function][1], delta)
            return
        kept = 1.0 if here.mask is None else float(here.mask[unit])
        slope = Term(derivative(output, names.sum(layer, unit)), float(here.slopes[unit]) * kept)
        yield Equation(_RULES[function][1] + self._dropout(layer, unit), slope)
        yield Equation("Through the activation", delta, (times(arriving, slope),))

    def _gradient(self, address: Address) -> Equation:
        layer, unit, source = address.place
        factors = times(self._delta(layer, unit), *([] if source is None else [self._input(layer, source)]))
        result = Term(derivative(self._names.loss, self._names.parameter(address)), factors.value, "gradient")
        return Equation("A bias" if source is None else "What came back × what came in", result, (factors,))

    def _update(self, address: Address) -> tuple[Equation, ...]:
        return answer(DerivationRequest(self._options.sample, address, self._options.notation), self._run).update

    def _dropout(self, layer: int, unit: int) -> str:
        mask = self._layers[layer].mask
        return "" if mask is None else f", times {mask[unit]:.4g} for dropout"

    def _parameter(self, address: Address) -> Term:
        return Term(self._names.parameter(address), float(self._vector[self._run.problem.shape.index(address)]))

    def _input(self, layer: int, source: int) -> Term:
        return Term(self._names.activation(layer - 1, source), float(self._layers[layer].inputs[source]), "value")

    def _sum(self, layer: int, unit: int) -> Term:
        return Term(self._names.sum(layer, unit), float(self._layers[layer].sums[unit]), "value")

    def _delta(self, layer: int, unit: int) -> Term:
        symbol = derivative(self._names.loss, self._names.sum(layer, unit))
        return Term(symbol, float(self._layers[layer].sum_gradients[unit]), "gradient")


def _with_the_rest(parts: list[Product], total: Term, count: int) -> tuple[Product, ...]:
    rest = Term(word(f"{count - len(parts)} more"), total.value - sum(part.value for part in parts))
    return (*parts, times(rest)) if len(parts) < count else tuple(parts)
