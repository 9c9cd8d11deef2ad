"""The stages that one update is cut into, and what is said about each."""

import re
from typing import Literal, NamedTuple

from nnviz.messages.backprop import SampleTrace
from nnviz.messages.images import has_digits
from nnviz.spec.backprop import NotationName
from nnviz.spec.ids import new_id
from nnviz.spec.names import label

Kind = Literal["sample", "sum", "activation", "loss", "seed", "slope", "weights", "back", "batch", "update"]
# The gesture of a walk through the stages, which is undone as one.
WALKING = new_id()


class AnimationStage(NamedTuple):
    kind: Kind
    layer: int = 0

    @property
    def is_forward(self) -> bool:
        return self.kind in ("sample", "sum", "activation", "loss")


def stages_of(journey: SampleTrace) -> list[AnimationStage]:
    layers = journey.sample.layers
    stages = [AnimationStage("sample")]
    for layer in range(len(layers)):
        stages += [AnimationStage("sum", layer), AnimationStage("activation", layer)]
    stages.append(AnimationStage("loss"))
    if layers[-1].output_gradients is not None:
        stages.append(AnimationStage("seed"))
    for layer in reversed(range(len(layers))):
        stages += [AnimationStage("slope", layer), AnimationStage("weights", layer)]
        if layer or has_digits(journey.sample.description.data):
            stages.append(AnimationStage("back", layer))
    return [*stages, *([AnimationStage("batch")] if journey.is_pooled else []), AnimationStage("update")]


def stage_at(journey: SampleTrace, place: int) -> AnimationStage:
    stages = stages_of(journey)
    return stages[min(place, len(stages) - 1)]


def caption(journey: SampleTrace, stage: AnimationStage, notation: NotationName) -> tuple[str, str]:
    """A headline, and the rule behind it."""
    headline, rule = _caption(journey, stage)
    if notation == "mazur":
        rule = re.sub(r"\b[Lzay]\b", lambda found: {"L": "E", "z": "net"}.get(found[0], "out"), rule)
    return headline, rule


def _caption(journey: SampleTrace, stage: AnimationStage) -> tuple[str, str]:
    sample, description, (kind, layer) = journey.sample, journey.sample.description, stage
    is_last = layer == len(sample.layers) - 1
    where = "Output" if is_last else f"Layer {layer + 1}"
    function, mask = label((*description.activations, description.output)[layer]), sample.layers[layer].mask
    dropout = "" if mask is None else " × dropout"
    if kind == "slope" and sample.layers[layer].output_gradients is None:
        return "Backward: the error starts it", "∂L/∂z = prediction − target"
    if kind == "slope" and function == "Softmax":
        return "Output: back through the softmax", "∂L/∂z = Σ ∂L/∂y × ∂y/∂z"
    if kind == "back" and layer == 0:
        return "Back to the pixels", "∂L/∂pixel = Σ ∂L/∂z × weight"
    if kind == "batch" and sample.place is None:
        return "The batch decides", "this point is not in it, and has no say"
    if kind == "batch" and sample.batch_size == 1:
        return "The penalty joins in", "g = this sample’s gradient + the penalty’s"
    return {
        "sample": ("A sample enters", "its features are the inputs"),
        "sum": (f"{where}: weighted sums", "z = Σ weight × input + bias"),
        "activation": (f"{where}: activations", f"{'y' if is_last else 'a'} = {function}(z){dropout}"),
        "loss": ("How wrong is it?", f"{label(description.loss).lower()} loss of prediction against target"),
        "seed": ("Backward: the loss starts it", "∂L/∂y: how the loss changes with each output"),
        "slope": (f"{where}: back through {function}", f"∂L/∂z = ∂L/∂{'y' if is_last else 'a'} × slope{dropout}"),
        "weights": (f"{where}: each weight’s gradient", "∂L/∂w = ∂L/∂z × input"),
        "back": (f"{where}: back along the weights", "∂L/∂a = Σ ∂L/∂z × weight"),
        "batch": (f"All {sample.batch_size:,} samples have a say", "their gradients combine into the update’s, g"),
        "update": ("The weights move", f"this is training’s step {sample.step + 1:,}"),
    }[kind]
