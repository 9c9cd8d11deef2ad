"""How long each stage of the animation takes, and what is said about it."""

import re

from nnviz.messages.backprop import SampleTrace
from nnviz.messages.backprop_stages import AnimationStage
from nnviz.spec.address import Address
from nnviz.spec.backprop import NotationName
from nnviz.spec.ids import new_id
from nnviz.spec.names import label

# The gesture of a walk through the stages, which is undone as one.
WALKING = new_id()
STAGE_SECONDS = 1.1
REST_SECONDS = 0.9  # between two stages, to read the numbers
_CALCULATION_SECONDS, _ADDITION_SECONDS = 1.7, 1.1


def stage_seconds(trace: SampleTrace, place: int) -> float:
    """The units of a layer take turns on its wires, so that their numbers never cross."""
    kind, equations = trace.stages[place].kind, trace.equations[place]
    if kind in ("sample", "batch", "update"):
        return STAGE_SECONDS
    if kind == "weights":
        parts = (equation.result.part for equation in equations)
        return _CALCULATION_SECONDS * len({part.unit for part in parts if isinstance(part, Address)})
    turns = len(equations) if kind in ("sum", "back") else 1
    has_addition = kind in ("sum", "back", "loss") and any(len(equation.products) > 1 for equation in equations)
    return turns * (_CALCULATION_SECONDS + (_ADDITION_SECONDS if has_addition else 0))


def caption(trace: SampleTrace, stage: AnimationStage, notation: NotationName) -> tuple[str, str]:
    """A headline, and the rule behind it."""
    headline, rule = _caption(trace, stage)
    if notation == "mazur":
        rule = re.sub(r"\b[Lzay]\b", lambda found: {"L": "E", "z": "net"}.get(found[0], "out"), rule)
    return headline, rule


def _caption(trace: SampleTrace, stage: AnimationStage) -> tuple[str, str]:
    sample, description, (kind, layer) = trace.sample, trace.sample.description, stage
    is_last = layer == len(sample.layers) - 1
    where = "Output" if is_last else f"Layer {layer + 1}"
    function, mask = label((*description.activations, description.output)[layer]), sample.layers[layer].mask
    dropout = "" if mask is None else " × dropout"
    if kind == "slope" and sample.layers[layer].output_gradients is None:
        return "Gradient at the output", "∂L/∂z = prediction − target"
    if kind == "slope" and function == "Softmax":
        return "Output: back through the softmax", "∂L/∂z = Σ ∂L/∂y × ∂y/∂z"
    if kind == "back" and layer == 0:
        return "Back to the pixels", "∂L/∂pixel = Σ ∂L/∂z × weight"
    if kind == "batch" and sample.place is None:
        return "The batch’s gradient", "this point is not in the batch, so it has no effect"
    if kind == "batch" and sample.batch_size == 1:
        return "Add the penalty’s gradient", "g = this sample’s gradient + the penalty’s"
    return {
        "sample": ("A sample enters", "its features are the inputs"),
        "sum": (f"{where}: weighted sums", "z = Σ input × weight + bias"),
        "activation": (f"{where}: activations", f"{'y' if is_last else 'a'} = {function}(z){dropout}"),
        "loss": ("The loss", f"{label(description.loss).lower()} loss of the prediction against the target"),
        "seed": ("Gradient at the output", "∂L/∂y: how the loss changes with each output"),
        "slope": (f"{where}: back through {function}", f"∂L/∂z = ∂L/∂{'y' if is_last else 'a'} × slope{dropout}"),
        "weights": (f"{where}: each weight’s gradient", "∂L/∂w = ∂L/∂z × input"),
        "back": (f"{where}: back along the weights", "∂L/∂a = Σ ∂L/∂z × weight"),
        "batch": ("The batch’s gradient", f"g combines the gradients of all {sample.batch_size:,} samples"),
        "update": ("The update", f"old → new: each weight moves against its gradient (step {sample.step + 1:,})"),
    }[kind]
