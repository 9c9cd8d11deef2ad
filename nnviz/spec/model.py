"""The [model] section."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from nnviz.spec.fields import Control, Flag, Name, Number, Restarts, Slider, Spec, Whole
from nnviz.spec.names import MAX_LAYERS, MAX_UNITS, ActivationName, InitName, OutputName
from nnviz.spec.refusal import Refusal

Width = Annotated[Whole, Field(ge=1, le=MAX_UNITS)]


class ModelSpec(Spec):
    kind: Annotated[Name[Literal["mlp"]], Restarts()] = Field("mlp", description="A network of fully connected layers.")
    hidden: Annotated[tuple[Width, ...], Field(max_length=MAX_LAYERS), Control("Layers")] = Field(
        (4, 2), description=f"The units in each hidden layer: up to {MAX_LAYERS} layers of up to {MAX_UNITS}."
    )
    activation: Annotated[
        Name[ActivationName] | tuple[Name[ActivationName], ...],
        Control("Activation", applies=lambda model: bool(model.hidden)),
    ] = Field("tanh", description="What hidden units do to their sums: one name, or one for each layer.")
    output: Annotated[Name[OutputName], Control("Output", rare=True)] = Field(
        "auto", description="Auto is sigmoid for two classes, softmax for more, and linear for regression."
    )
    dropout: Annotated[
        Number,
        Field(ge=0, lt=1),
        Control("Dropout", Slider(0, 0.9), rare=True, applies=lambda model: bool(model.hidden)),
    ] = Field(0.0, description="The chance that a hidden unit is silenced for one sample of one step.")
    init: Annotated[Name[InitName], Restarts(), Control("Start from", rare=True)] = Field(
        "xavier",
        description="How the first weights are drawn. Xavier: U(±√(6 / (inputs + units))). He: N(0, 2 / inputs). "
        "Normal: N(0, 1), the biases too. Uniform: U(±0.5). Otherwise biases start at 0.",
    )
    weights: Annotated[tuple[tuple[tuple[Number, ...], ...], ...] | None, Restarts()] = Field(
        None, description="The first weights, as [layer][unit][input]. Default: drawn by init."
    )
    biases: Annotated[tuple[tuple[Number, ...], ...] | None, Restarts()] = Field(
        None, description="The first biases, as [layer][unit]. Default: set by init."
    )
    train_biases: Annotated[Flag, Control("Train the biases", rare=True)] = Field(
        True, description="Whether training may move the biases."
    )
    dtype: Annotated[Name[Literal["float64", "float32"]], Restarts(), Control("Precision", rare=True)] = Field(
        "float64", description="The precision of the arithmetic. Large networks train faster in float32."
    )

    @property
    def activations(self) -> tuple[ActivationName, ...]:
        return (self.activation,) * len(self.hidden) if isinstance(self.activation, str) else self.activation

    @model_validator(mode="after")
    def _one_activation_a_layer(self) -> Self:
        if len(self.activations) != len(self.hidden):
            raise Refusal(f"activation lists {len(self.activations)} for {len(self.hidden)} hidden layers.")
        return self
