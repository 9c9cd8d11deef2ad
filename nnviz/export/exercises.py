"""One sample's way forward and back as equations to work by hand. Every number is read from the real update."""

from collections.abc import Iterator
from typing import NamedTuple

from nnviz.analysis.backprop.equations import PassEquations
from nnviz.analysis.backprop.inspection import UpdateInspection
from nnviz.analysis.catalogue import answer
from nnviz.analysis.run_snapshot import RunSnapshot
from nnviz.messages.backprop import DerivationRequest, SampleTraceRequest
from nnviz.messages.backprop_formulas import Equation, Notation
from nnviz.messages.requests import VisibleUnits
from nnviz.spec.address import Address
from nnviz.spec.scene import Scene
from nnviz.training.repeatable import repeatable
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
    "linear": ("z itself", "1"),
    "softmax": ("exp(z) / Σ exp(z)", ""),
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
        self.trace = answer(SampleTraceRequest(self._options.sample, VisibleUnits(_MOST_UNITS), self._chosen), run)
        self._layers, self._columns = self.trace.sample.layers, self.trace.columns
        self._functions = (*run.problem.description.activations, run.problem.description.output)

    @repeatable()
    def sections(self) -> list[ExerciseSection]:
        shape, asked = self._run.problem.shape, self._asked()
        inspection = UpdateInspection(RunSnapshot(self._run, True), self._options.sample)
        equations = PassEquations(inspection, Notation(self._options.notation, shape))
        units = [(layer, unit) for layer in range(shape.layers) for unit in self._columns[layer + 1]]
        forward = [[*self._forward(equations, *unit)] for unit in units]
        backward = [[*self._backward(equations, *unit)] for unit in sorted(units, key=lambda unit: -unit[0])]
        updated = asked if shape.weight_count <= _FEW_WEIGHTS else asked[:1]
        return [
            ExerciseSection("Forward", [*forward, [*equations.losses(self._columns[-1])]]),
            ExerciseSection("Backward", backward),
            ExerciseSection("The gradients of the parameters", [[equations.gradient(address) for address in asked]]),
            ExerciseSection("The update", [[*self._update(address)] for address in updated]),
        ]

    def _asked(self) -> list[Address]:
        """Every weight of a tiny network. Else the selected parameter, and a weight and a bias of each layer."""
        shape, asked = self._run.problem.shape, [self._chosen] if self._chosen else []
        for layer in reversed(range(shape.layers)):
            units, sources = self._columns[layer + 1], self._columns[layer]
            weights = [Address.in_layer(layer, unit, source) for unit in units for source in sources]
            asked += weights if shape.weight_count <= _FEW_WEIGHTS else weights[:1]
            if self._run.problem.settings.model.train_biases:
                asked.append(Address.in_layer(layer, units[0]))
        return list(dict.fromkeys(asked))

    def _forward(self, equations: PassEquations, layer: int, unit: int) -> Iterator[Equation]:
        yield equations.weighted_sum(layer, unit, self._columns[layer])
        yield equations.activation(layer, unit)._replace(title=_RULES[self._functions[layer]][0])

    def _backward(self, equations: PassEquations, layer: int, unit: int) -> Iterator[Equation]:
        function = self._functions[layer]
        if self._layers[layer].output_gradients is not None:
            is_output = layer == len(self._layers) - 1
            yield (
                equations.output_gradient(unit)
                if is_output
                else equations.input_gradient(layer + 1, unit, self._columns[layer + 2])
            )
            if function != "softmax":
                yield equations.slope(layer, unit)._replace(title=f"Slope: {_RULES[function][1]}")
        yield equations.sum_gradient(layer, unit)

    def _update(self, address: Address) -> tuple[Equation, ...]:
        return answer(DerivationRequest(self._options.sample, address, self._options.notation), self._run).update
