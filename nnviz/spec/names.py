"""The public names of an experiment file. A test proves that each has an implementation."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["mlp", "radial", "surface", "module"]
Task = Literal["classification", "regression"]
ActivationName = Literal["tanh", "relu", "leaky_relu", "sigmoid", "gelu", "silu", "sine", "linear"]
OutputName = Literal["auto", "sigmoid", "softmax", "linear"]
InitName = Literal["xavier", "he", "normal", "uniform", "zeros"]
LossName = Literal["cross_entropy", "squared", "half_squared", "absolute", "signed"]
MethodName = Literal["sgd", "adam", "rmsprop", "adagrad", "probe", "coordinate", "newton", "langevin", "hmc"]
SAMPLERS = ("langevin", "hmc")
# These compare values of the objective, which a mini-batch would make noisy.
SEARCHES = ("probe", "coordinate", "newton")

ON_DATA: tuple[Kind, ...] = ("mlp", "radial", "module")
ANY_KIND: tuple[Kind, ...] = (*ON_DATA, "surface")

MAX_CLASSES = 20
MAX_LAYERS = 10
MAX_UNITS = 512
MAX_BASES = 100
MAX_NEWTON_PARAMETERS = 300
MAX_MODULE_PARAMETERS = 5_000_000
MAX_ROWS = 200_000
MAX_FEATURES = 2_000

WITH_CENTRES = ("blobs", "clusters", "gaussian_mixture")
WITH_A_DENSITY = (*WITH_CENTRES, "dirichlet")
POINTS = "points"
BUNDLED = ("iris", "penguins", "california", "mnist")


@dataclass(frozen=True)
class GeneratorDefaults:
    task: Task
    noise: float
    classes: int = 2
    any_classes: bool = False
    inputs: int = 2


GENERATORS = {
    "circles": GeneratorDefaults("classification", noise=0.25, any_classes=True),
    "xor": GeneratorDefaults("classification", noise=0.1),
    "blobs": GeneratorDefaults("classification", noise=1.0, any_classes=True),
    "spiral": GeneratorDefaults("classification", noise=0.1, any_classes=True),
    "moons": GeneratorDefaults("classification", noise=0.35),
    "checkerboard": GeneratorDefaults("classification", noise=0.05, any_classes=True),
    "clusters": GeneratorDefaults("classification", noise=1.0, classes=3, any_classes=True),
    "gaussian_mixture": GeneratorDefaults("classification", noise=0.5, classes=8, any_classes=True),
    "dirichlet": GeneratorDefaults("classification", noise=0.0, classes=8, any_classes=True),
    "plane": GeneratorDefaults("regression", noise=0.1),
    "bumps": GeneratorDefaults("regression", noise=0.05),
    "wave": GeneratorDefaults("regression", noise=0.1, inputs=1),
    "cubic": GeneratorDefaults("regression", noise=0.1, inputs=1),
    "steps": GeneratorDefaults("regression", noise=0.05, inputs=1),
}

_LABELS = {
    "xor": "XOR",
    "mnist": "MNIST",
    "relu": "ReLU",
    "leaky_relu": "Leaky ReLU",
    "gelu": "GELU",
    "silu": "SiLU",
    "sgd": "SGD",
    "hmc": "HMC",
    "mlp": "Network",
    "radial": "Radial bases",
    "module": "Your module",
    "kmeans": "k-means",
    "probe": "Probe search",
    "rmsprop": "RMSprop",
    "cross_entropy": "Cross-entropy",
}


def label(name: str) -> str:
    """How one of nnviz's own names is written in the window."""
    return _LABELS.get(name, name.replace("_", " ").capitalize())
