"""The [objective] and [training] sections."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from nnviz.spec.fields import Control, Flag, Name, Number, Slider, Spec, Whole
from nnviz.spec.names import ANY_KIND, SAMPLERS, SEARCHES, LossName, MethodName

_PENALTY = Slider(1e-5, 1, log=True, first=0.0)


def _has_a_rate(training: TrainingSpec) -> bool:
    return training.method not in ("coordinate", "newton")


def _for_samplers(label: str, slider: Slider) -> Control:
    return Control(label, slider, applies=lambda training: training.is_sampler, kinds=ANY_KIND)


class ObjectiveSpec(Spec):
    l2: Annotated[Number, Field(ge=0), Control("L2 penalty", _PENALTY)] = Field(
        0.0, description="Weight decay: adds l2 / 2 × Σ w² to the loss."
    )
    l1: Annotated[Number, Field(ge=0), Control("L1 penalty", _PENALTY)] = Field(
        0.0, description="Adds l1 × Σ |w| to the loss. A weight that reaches 0 can leave it again."
    )
    loss: Annotated[Name[LossName] | None, Control("Loss", rare=True)] = Field(
        None,
        description="The loss of one sample, summed over the outputs. Signed is prediction minus target. "
        "Default: cross-entropy for classification, and squared for regression or a linear output.",
    )
    reduction: Annotated[Name[Literal["mean", "sum"]], Control("Loss reduction", rare=True)] = Field(
        "mean", description="Whether the losses of a batch are averaged or summed."
    )
    penalize_biases: Annotated[Flag, Control("Penalise biases", rare=True, kinds=("mlp",))] = Field(
        False, description="Whether the penalties include the biases."
    )


class TrainingSpec(Spec):
    method: Annotated[Name[MethodName], Control("Optimiser", kinds=ANY_KIND)] = Field(
        "sgd", description="The update rule. Changing it resets its state."
    )
    learning_rate: Annotated[
        Number, Field(ge=0), Control("Learning rate", Slider(1e-5, 10, log=True), applies=_has_a_rate, kinds=ANY_KIND)
    ] = Field(0.03, description="The step size. Coordinate descent and Newton choose their own.")
    batch_size: Annotated[
        Name[Literal["all"]] | Annotated[Whole, Field(ge=1)],
        Control("Batch size", Slider(1, 500, log=True, last="all"), applies=lambda training: not training.is_sampler),
    ] = Field(
        10,
        description="Samples in one step. They are reshuffled every epoch; the last batch may be short. "
        'Searches, Newton and samplers default to "all".',
    )
    momentum: Annotated[
        Number,
        Field(ge=0, le=1),
        Control(
            "Momentum", Slider(0, 0.99), applies=lambda training: training.method in ("sgd", "rmsprop"), kinds=ANY_KIND
        ),
    ] = Field(0.0, description="The fraction of its velocity that SGD or RMSprop keeps: v ← momentum × v + gradient.")
    nesterov: Annotated[
        Flag,
        Control(
            "Nesterov", applies=lambda training: training.method == "sgd" and training.momentum > 0, kinds=ANY_KIND
        ),
    ] = Field(False, description="Nesterov momentum: SGD steps along gradient + momentum × v.")
    decay: Annotated[
        Number,
        Field(ge=0),
        Control("LR decay", Slider(1e-6, 1, log=True, first=0.0), rare=True, applies=_has_a_rate, kinds=ANY_KIND),
    ] = Field(0.0, description="Learning-rate decay: step t, from 0, uses learning rate / (1 + decay × t).")

    one_basis: Annotated[
        Flag, Control("One basis at a time", applies=lambda training: training.method == "newton", kinds=("radial",))
    ] = Field(True, description="Whether Newton moves radial bases in turn, or all together.")
    burn_in: Annotated[
        Whole, Field(ge=0, lt=2**40), _for_samplers("Burn-in", Slider(10, 50_000, log=True, first=0))
    ] = Field(10_000, description="The steps that a sampler takes before any sample is kept.")
    thin: Annotated[Whole, Field(ge=1, lt=2**40), _for_samplers("Thinning", Slider(1, 5000, log=True))] = Field(
        1000, description="The steps between two kept samples."
    )

    @property
    def is_sampler(self) -> bool:
        return self.method in SAMPLERS

    @model_validator(mode="before")
    @classmethod
    def _searches_see_all_rows(cls, values: object) -> object:
        is_search = isinstance(values, dict) and str(values.get("method")).lower() in (*SEARCHES, *SAMPLERS)
        return {"batch_size": "all", **values} if is_search and isinstance(values, dict) else values
