"""The [model] section."""

from typing import Annotated, Literal, Self

from pydantic import Field, InstanceOf, field_validator, model_validator

from nnviz.spec.fields import Control, Flag, Name, Number, Restarts, Slider, Spec, Whole
from nnviz.spec.formula import FUNCTIONS, read_formula
from nnviz.spec.module import PickledModule
from nnviz.spec.names import MAX_BASES, MAX_LAYERS, MAX_UNITS, ActivationName, InitName, Kind, OutputName
from nnviz.spec.refusal import Refusal
from nnviz.spec.surfaces import SURFACES, SurfaceName

Width = Annotated[Whole, Field(ge=1, le=MAX_UNITS)]
Radius = Annotated[Number, Field(ge=1e-9)]
_BUILT_IN: tuple[Kind, ...] = ("mlp", "radial")
_CURVATURE = Slider(0.1, 100, log=True)


def _for_surfaces(label: str, slider: Slider | None = None, *surfaces: SurfaceName) -> Control:
    return Control(label, slider, applies=lambda model: not surfaces or model.surface in surfaces, kinds=("surface",))


class ModelSpec(Spec):
    kind: Annotated[Name[Kind], Restarts(), Control("Model")] = Field(
        "mlp",
        description="A network of fully connected layers, a sum of radial bases, or a point on a surface. "
        "A torch module can be given only from Python.",
    )
    hidden: Annotated[tuple[Width, ...], Field(max_length=MAX_LAYERS), Control("Hidden layers", kinds=("mlp",))] = (
        Field((4, 2), description=f"The units in each hidden layer: up to {MAX_LAYERS} layers of up to {MAX_UNITS}.")
    )
    activation: Annotated[
        Name[ActivationName] | tuple[Name[ActivationName], ...],
        Control("Activation", applies=lambda model: bool(model.hidden), kinds=("mlp",)),
    ] = Field("tanh", description="The hidden units' activation function: one name, or one for each layer.")
    output: Annotated[Name[OutputName], Control("Output", rare=True, kinds=_BUILT_IN)] = Field(
        "auto",
        description="The output activation. Auto: sigmoid for two classes, softmax for more, else linear.",
    )
    dropout: Annotated[
        Number,
        Field(ge=0, lt=1),
        Control("Dropout", Slider(0, 0.9), rare=True, applies=lambda model: bool(model.hidden), kinds=("mlp",)),
    ] = Field(
        0.0, description="The probability that a hidden unit is set to 0, drawn anew for each sample of each step."
    )
    init: Annotated[Name[InitName], Restarts(), Control("Initialisation", rare=True, kinds=("mlp",))] = Field(
        "xavier",
        description="How the initial weights are drawn. Xavier: U(±√(6 / (fan-in + fan-out))). "
        "He: N(0, 2 / fan-in). Normal: N(0, 1), the biases too. Uniform: U(±0.5). Otherwise biases start at 0.",
    )
    weights: Annotated[tuple[tuple[tuple[Number, ...], ...], ...] | None, Restarts()] = Field(
        None, description="The initial weights, as [layer][unit][input]. Default: drawn by init."
    )
    biases: Annotated[tuple[tuple[Number, ...], ...] | None, Restarts()] = Field(
        None, description="The initial biases, as [layer][unit]. Default: set by init."
    )
    train_biases: Annotated[Flag, Control("Train biases", rare=True, kinds=("mlp",))] = Field(
        True, description="Whether training updates the biases."
    )
    dtype: Annotated[
        Name[Literal["float64", "float32"]], Restarts(), Control("Precision", rare=True, kinds=_BUILT_IN)
    ] = Field("float64", description="The floating-point precision. Large networks train faster in float32.")

    bases: Annotated[Whole, Field(ge=1, le=MAX_BASES), Control("Bases", Slider(1, 30), kinds=("radial",))] = Field(
        6, description='The number of basis functions, for kind = "radial".'
    )
    basis: Annotated[Name[Literal["round", "square"]], Control("Shape", kinds=("radial",))] = Field(
        "round",
        description="exp(−d² / (2 r²)), with d the Euclidean distance to the centre, or the Chebyshev distance.",
    )
    placement: Annotated[
        Name[Literal["kmeans", "random"]], Restarts(), Control("Initialisation", kinds=("radial",))
    ] = Field("kmeans", description="Where the centres start: by k-means, or on random training points.")
    radius: Annotated[Radius | Annotated[tuple[Radius, ...], Field(min_length=1)] | None, Restarts()] = Field(
        None, description="The initial radius, or a list that the bases take in turn. Default: from the data's spread."
    )
    train_radii: Annotated[Flag, Control("Train radii", kinds=("radial",))] = Field(
        True, description="Whether training may change the radii. Fix them where they are known."
    )
    surface: Annotated[Name[SurfaceName], Restarts(), _for_surfaces("Surface")] = Field(
        "tilted_bowl", description='The function to minimise, for kind = "surface".'
    )
    formula: Annotated[str, Restarts(), _for_surfaces("Formula", None, "formula")] = Field(
        "(x^2 + y - 11)^2 / 50 + (x + y^2 - 7)^2 / 50",
        description="Arithmetic in x, or in x and y, with + - * / ^, pi, e and " + ", ".join(FUNCTIONS) + ".",
    )
    curvature: Annotated[
        Number, Field(gt=0), _for_surfaces("Curvature", _CURVATURE, "parabola", "bowl", "tilted_bowl", "saddle")
    ] = Field(1.0, description="The second derivative along x, or along a tilted bowl's first axis.")
    cross_curvature: Annotated[
        Number, Field(gt=0), _for_surfaces("Curvature 2", _CURVATURE, "bowl", "tilted_bowl", "saddle")
    ] = Field(10.0, description="The second derivative perpendicular to the first axis. A saddle's is its negative.")
    tilt: Annotated[Number, _for_surfaces("Tilt", Slider(-90, 90), "tilted_bowl")] = Field(
        30.0, description="The angle of a tilted bowl's first axis, in degrees."
    )
    start: Annotated[Annotated[tuple[Number, ...], Field(min_length=1, max_length=2)] | None, Restarts()] = Field(
        None, description="The initial point: [x] or [x, y]. Default: the surface's own."
    )
    module: Annotated[InstanceOf[PickledModule] | None, Restarts()] = Field(None, exclude=True, repr=False)

    @property
    def widths(self) -> tuple[int, ...]:
        """The widths of the layers between the inputs and the outputs."""
        return {"mlp": self.hidden, "radial": (self.bases,)}.get(self.kind, ())

    @property
    def surface_formula(self) -> str:
        return SURFACES[self.surface].formula(self.curvature, self.cross_curvature, self.tilt) or self.formula

    @property
    def activations(self) -> tuple[ActivationName, ...]:
        return (self.activation,) * len(self.hidden) if isinstance(self.activation, str) else self.activation

    @field_validator("formula")
    @classmethod
    def _is_arithmetic(cls, formula: str) -> str:
        read_formula(formula)
        return formula

    @model_validator(mode="before")
    @classmethod
    def _a_formula_alone_is_the_surface(cls, values: object) -> object:
        return {"surface": "formula", **values} if isinstance(values, dict) and "formula" in values else values

    @model_validator(mode="before")
    @classmethod
    def _a_module_is_no_key(cls, values: object) -> object:
        if isinstance(values, dict) and not isinstance(values.get("module"), PickledModule | None):
            raise Refusal("unknown key 'module'. A torch module can be given only from Python.")
        return values

    @model_validator(mode="after")
    def _one_activation_a_layer(self) -> Self:
        if len(self.activations) != len(self.hidden):
            raise Refusal(f"activation lists {len(self.activations)} for {len(self.hidden)} hidden layers.")
        return self
