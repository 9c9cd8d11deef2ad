"""The same experiments in plain PyTorch, written apart from the product, and random experiments to try."""

import numpy as np
import torch
from hypothesis import strategies as st
from torch.nn import functional as F

from nnviz.spec.experiment import Experiment
from nnviz.spec.model import ModelSpec

ACTIVATIONS = {
    "tanh": torch.tanh, "relu": F.relu, "leaky_relu": F.leaky_relu, "sigmoid": torch.sigmoid, "gelu": F.gelu,
    "silu": F.silu, "sine": torch.sin, "linear": lambda z: z, "softmax": lambda z: z.softmax(1),
}  # fmt: skip
DATA = [
    ({"source": "moons"}, ["auto", "softmax", "linear"]),
    ({"source": "spiral", "classes": 4, "features": ["x1", "x1*x2", "sin(x2)"]}, ["auto", "sigmoid", "linear"]),
    ({"source": "bumps", "standardize": True}, ["auto", "sigmoid"]),
    ({"source": "wave"}, ["auto"]),
]


@st.composite
def experiments(draw, method="sgd"):
    data, outputs = draw(st.sampled_from(DATA))
    output = draw(st.sampled_from(outputs))
    has_probabilities = data["source"] in ("moons", "spiral") and output != "linear"
    losses = ["cross_entropy"] * has_probabilities + ["squared", "half_squared", "absolute", "signed"]
    hidden = draw(st.lists(st.integers(1, 7), max_size=4))
    return Experiment.read(
        {
            "seed": draw(st.integers(0, 1000)),
            "data": {**data, "samples": 26},
            "model": {
                "hidden": hidden,
                "activation": [draw(st.sampled_from(ModelSpec.choices("activation"))) for _ in hidden],
                "output": output,
                "init": draw(st.sampled_from(["xavier", "he", "normal", "uniform"])),
                "dropout": draw(st.sampled_from([0.0, 0.3])),
                "train_biases": draw(st.booleans()),
            },
            "objective": {
                "loss": draw(st.sampled_from(losses)),
                "reduction": draw(st.sampled_from(["mean", "sum"])),
                "l1": draw(st.sampled_from([0.0, 0.01])),
                "l2": draw(st.sampled_from([0.0, 0.1])),
                "penalize_biases": draw(st.booleans()),
            },
            "training": {
                "method": method,
                "learning_rate": draw(st.sampled_from([1e-4, 1e-3])),
                "batch_size": draw(st.sampled_from([1, 5, 100, "all"])),
                "momentum": (momentum := draw(st.sampled_from([0.0, 0.9]))),
                "nesterov": bool(momentum) and draw(st.booleans()),
                "decay": draw(st.sampled_from([0.0, 0.5])),
            },
        }
    )


class Oracle:
    def __init__(self, run):
        self.settings, self.description = run.problem.settings, run.problem.description
        shape, vector = run.problem.shape, run.trainer.state().parameters
        self.weights = [torch.tensor(shape.weights(vector, i), requires_grad=True) for i in range(shape.layers)]
        trained = self.settings.model.train_biases
        self.biases = [torch.tensor(shape.biases(vector, i), requires_grad=trained) for i in range(shape.layers)]
        self.parameters = self.weights + self.biases

    def optimiser(self):
        spec = self.settings.training
        options = {
            "sgd": {"momentum": spec.momentum, "nesterov": spec.nesterov},
            "rmsprop": {"momentum": spec.momentum},
        }
        kind = {"sgd": "SGD", "adam": "Adam", "rmsprop": "RMSprop", "adagrad": "Adagrad"}[spec.method]
        return getattr(torch.optim, kind)(self.parameters, lr=spec.learning_rate, **options.get(spec.method, {}))

    def objective(self, x, target, masks=()):
        x, target, spec = torch.tensor(x.numpy()), torch.tensor(target.numpy()), self.settings.objective
        for layer, name in enumerate(self.description.activations):
            x = ACTIVATIONS[name](F.linear(x, self.weights[layer], self.biases[layer]))
            x = x * torch.tensor(masks[layer].numpy()) if masks else x
        z = F.linear(x, self.weights[-1], self.biases[-1])
        error = ACTIVATIONS[self.description.output](z) - target
        if self.description.loss == "cross_entropy":
            entropy = F.cross_entropy if self.description.output == "softmax" else F.binary_cross_entropy_with_logits
            loss = entropy(z, target, reduction="sum")
        else:
            terms = {"squared": error**2, "half_squared": error**2 / 2, "absolute": error.abs(), "signed": error}
            loss = terms[self.description.loss].sum()
        penalised = self.parameters if spec.penalize_biases else self.weights
        penalty = sum(spec.l2 / 2 * (p**2).sum() + spec.l1 * p.abs().sum() for p in penalised)
        return loss / (len(x) if spec.reduction == "mean" else 1) + penalty

    def vector(self):
        return np.concatenate([p.detach().numpy().ravel() for p in self.parameters])

    def gradient(self):
        return np.concatenate(
            [(torch.zeros_like(p) if p.grad is None else p.grad).numpy().ravel() for p in self.parameters]
        )
