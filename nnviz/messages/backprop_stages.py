"""The stages that one update is cut into. Lessons and saved runs hold their numbers, so the order must not change."""

from typing import Literal, NamedTuple

StageKind = Literal["sample", "sum", "activation", "loss", "seed", "slope", "weights", "back", "batch", "update"]


class AnimationStage(NamedTuple):
    kind: StageKind
    layer: int = 0

    @property
    def is_forward(self) -> bool:
        return self.kind in ("sample", "sum", "activation", "loss")


def stages_for(layers: int, is_fused: bool, reaches_the_inputs: bool, is_pooled: bool) -> tuple[AnimationStage, ...]:
    """A loss that `is_fused` with the output's activation starts at the sums."""
    stages = [AnimationStage("sample")]
    for layer in range(layers):
        stages += [AnimationStage("sum", layer), AnimationStage("activation", layer)]
    stages.append(AnimationStage("loss"))
    if not is_fused:
        stages.append(AnimationStage("seed"))
    for layer in reversed(range(layers)):
        stages += [AnimationStage("slope", layer), AnimationStage("weights", layer)]
        if layer or reaches_the_inputs:
            stages.append(AnimationStage("back", layer))
    if is_pooled:
        stages.append(AnimationStage("batch"))
    return (*stages, AnimationStage("update"))
