"""Inside one unit: its sum, and its activation as a function of that sum."""

import numpy as np
import torch

from nnviz.analysis.backprop.check import NUDGE
from nnviz.analysis.backprop.equations import PassEquations
from nnviz.analysis.backprop.inspection import copied, inspection_of
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages.backprop import Inside, InsideRequest
from nnviz.messages.backprop_formulas import Equation, Notation, Symbol, Term, derivative, times, word
from nnviz.spec.address import Address, Neuron
from nnviz.spec.names import label

_CURVE_POINTS = 241
_MOST_INPUTS = 8
_LARGEST_LOGIT = 30


def inside(request: InsideRequest, snapshot: RunSnapshot) -> Answers[Inside]:
    inspection, shape, description = (
        inspection_of(snapshot, request.sample),
        snapshot.problem.shape,
        snapshot.description,
    )
    wanted = request.neuron
    layer, unit = neuron = wanted if wanted and shape.has(Address.in_layer(*wanted)) else Neuron(0, 0)
    names, here = Notation(request.notation, shape), inspection.sample.layers[layer]
    name, operation = (*description.activations, description.output)[layer], snapshot.network.layers[layer].activation
    own = float(here.sums[unit])
    z = own if request.z is None else request.z

    # A softmax unit depends on its neighbours' sums too, which stay as they are.
    column, sums = (unit, here.sums) if name == "softmax" else (0, here.sums[unit : unit + 1])
    reach = 5 * max(1.0, float(np.ceil(np.abs(sums).max() / 4)))
    tried = torch.tensor(sums).repeat(3 + _CURVE_POINTS, 1)
    tried[:, column] = torch.from_numpy(np.r_[z, z - NUDGE, z + NUDGE, np.linspace(-reach, reach, _CURVE_POINTS)])
    outputs = operation.forward(tried)
    slope = float(operation.backward(tried[:1], outputs[:1], torch.eye(len(sums)).double()[column][None])[0, column])
    a, below, above = outputs[:3, column].tolist()

    logits = copied(tried[0])
    shift = float(logits.max()) if abs(logits.max()) > _LARGEST_LOGIT else 0.0
    softmax = np.stack([logits, np.exp(logits - shift), copied(outputs[0])]) if name == "softmax" else None
    z_symbol, a_symbol = names.sum(layer, unit), names.activation(layer, unit)
    applied = Symbol(rf"\text{{{label(name)}}}({z_symbol.tex})", f"{label(name)}({z_symbol.text})")
    nudged = Term(word("nudged"), (above - below) / (2 * NUDGE))
    weighted_sum = PassEquations(inspection, names).weighted_sum(layer, unit, most=_MOST_INPUTS)
    equations: tuple[Equation, ...] = (
        weighted_sum._replace(title=f"Layer {layer + 1}, unit {unit + 1}: its weighted sum"),
        Equation(
            "Its activation" if request.z is None else "At the z being tried",
            Term(a_symbol, a, "value"),
            (times(Term(applied, a, "value")),),
        ),
        Equation("Its slope", Term(derivative(a_symbol, z_symbol), slope), (times(nudged),), is_comparison=True),
    )
    if here.mask is not None:
        kept = times(Term(a_symbol, a, "value"), Term(word("dropout"), here.mask[unit]))
        equations += (Equation("After dropout", Term(word("passed on"), a * here.mask[unit], "value"), (kept,)),)
    curve = np.stack([copied(tried[3:, column]), copied(outputs[3:, column])])
    yield Inside(
        description, neuron, name, equations, (own, here.activations[unit]), z, a, slope, curve, softmax, shift
    )
