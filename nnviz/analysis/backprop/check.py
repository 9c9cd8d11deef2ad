"""Two second opinions on a gradient. Neither uses any operation's `backward`."""

from collections.abc import Sequence

import torch
from torch import Tensor

from nnviz.analysis.backprop.inspection import UpdateInspection
from nnviz.messages.backprop_formulas import Equation, Term, times, word
from nnviz.spec.address import Address

NUDGE = 1e-6


def checks(inspection: UpdateInspection, address: Address, own: Term, pooled: Term) -> tuple[Equation, ...]:
    """For the sample's gradient, and for the update's where that is another."""
    alone, batch = inspection.alone, inspection.next
    cases = [("this sample", own, [alone.x, alone.target, *alone.masks], False)]
    if inspection.is_pooled and (address.input is not None or inspection.problem.settings.model.train_biases):
        cases.append(("the update’s g", pooled, [batch.x, batch.target, *batch.noise], True))
    equations = []
    for name, term, rows, is_update in cases:
        autograd, nudged = _opinions(inspection, inspection.problem.shape.index(address), rows, is_update)
        others = (Term(word("torch.autograd"), autograd), Term(word("nudged by ±1e−6"), nudged))
        result = Term(word("backprop"), term.value, "gradient")
        equations.append(Equation(f"Check: {name}", result, tuple(map(times, others)), is_comparison=True))
    return tuple(equations)


def _opinions(inspection: UpdateInspection, index: int, rows: Sequence[Tensor], is_update: bool) -> tuple[float, float]:
    problem = inspection.problem
    with torch.inference_mode(False), torch.enable_grad():
        # In float64 even for a float32 run, in which so small a nudge would be lost.
        x, target, *masks = (torch.tensor(part.numpy(), dtype=torch.float64) for part in rows)

        def objective(parameters: Tensor) -> Tensor:
            if is_update:
                return problem.value(parameters, x, target, masks)
            return problem.model_on(parameters).losses(x, target, masks).sum()

        parameters = torch.tensor(inspection.snapshot.state.parameters, dtype=torch.float64)
        nudge = torch.zeros_like(parameters)
        nudge[index] = NUDGE
        nudged = (objective(parameters + nudge) - objective(parameters - nudge)) / (2 * NUDGE)
        (gradient,) = torch.autograd.grad(objective(parameters.requires_grad_()), parameters)
        return float(gradient[index]), float(nudged)
