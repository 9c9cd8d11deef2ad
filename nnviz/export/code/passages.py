"""The parts of a script that depend on settings alone."""

import inspect
import textwrap

from nnviz.data.streams import Stream
from nnviz.export.sequential import MODULES
from nnviz.model.activations import ACTIVATIONS
from nnviz.training.chance import StepChance
from nnviz.training.problem import Problem

OPTIMISERS = {"sgd": "SGD", "adam": "Adam", "rmsprop": "RMSprop", "adagrad": "Adagrad"}
_OUTPUTS = {"linear": "z", "sigmoid": "z.sigmoid()", "softmax": "z.softmax(1)"}
_TERMS = {
    "squared": "({y} - y).square()",
    "half_squared": "({y} - y).square() / 2",
    "absolute": "({y} - y).abs()",
    "signed": "{y} - y",
}
SINE = """class Sine(nn.Module):
    def forward(self, x):
        return x.sin()"""
FLATTEN = '''def flattened():
    """One vector, weights first, of which every parameter is a view. Its gradient likewise."""
    parts = [p for name in ("weight", "bias") for key, p in model.named_parameters() if key.endswith(name)]
    flat = torch.cat([p.detach().flatten() for p in parts])
    flat.grad, sizes = torch.zeros_like(flat), [p.numel() for p in parts]
    for p, values, gradient in zip(parts, flat.split(sizes), flat.grad.split(sizes)):
        p.data, p.grad = values.view_as(p), gradient.view_as(p)
    return flat'''


def batches(seed: int) -> str:
    return f'''def shuffled(epoch=0, start=0):
    """The rows of each batch, in a new order every epoch."""
    for epoch in itertools.count(epoch):
        chance = np.random.default_rng(np.random.SeedSequence({seed}, spawn_key=({int(Stream.BATCHES)}, epoch)))
        is_one_batch = batch_size >= len(x_train) and start == 0
        order = torch.arange(len(x_train)) if is_one_batch else torch.from_numpy(chance.permutation(len(x_train)))
        yield from order[start:].split(batch_size)
        start = 0'''


def dropout(seed: int) -> str:
    return f'''class Dropout(nn.Dropout):
    """With a mask that is drawn for it, so that the same units fall silent as in nnviz."""

    def forward(self, x):
        return x * self.mask if self.training else x


def draw_masks(step, rows):
    layers = [(layer, model[i - 2].out_features) for i, layer in enumerate(model) if isinstance(layer, Dropout)]
    generator = torch.Generator().manual_seed({StepChance(seed).at(0).initial_seed()} + step)
    chance = torch.rand(rows, sum(units for _, units in layers), generator=generator)
    for (layer, _), part in zip(layers, chance.split([units for _, units in layers], 1)):
        layer.mask = (part < 1 - layer.p).to(part.dtype) / (1 - layer.p)'''


def model(problem: Problem, kept: list[int] | None = None) -> str:
    """`kept` are the places of the present model's Linear layers, if they live on."""
    widths, rate, lines = problem.shape.widths, problem.settings.model.dropout, []
    for layer, activation in enumerate((*problem.description.activations, None)):
        parts = [f"model[{kept[layer]}]" if kept else f"nn.Linear({widths[layer]}, {widths[layer + 1]})"]
        if activation:
            parts += [f"{_module(activation)}()", *([f"Dropout({rate})"] if rate else [])]
        lines.append(f"    {', '.join(parts)},")
    return "\n".join(["model = nn.Sequential(", *lines, ")"])


def loss(problem: Problem, is_exact: bool) -> str:
    name, output = problem.description.loss, problem.description.output
    if name != "cross_entropy":
        terms = f"({_TERMS[name].format(y=_OUTPUTS[output])}).sum(1)"
    elif output == "softmax":
        terms = 'F.cross_entropy(z, y, reduction="none")'
    else:
        terms = 'F.binary_cross_entropy_with_logits(z, y, reduction="none").sum(1)'
    about = f"{name.replace('_', ' ').capitalize()} loss of a {output} output, from the last layer's sums."
    text = (
        f'def loss_of(z, y):\n    """{about}"""\n    return {terms}.double().{problem.settings.objective.reduction}()'
    )
    return f"{text}\n\n\n{_first_gradient(problem)}" if is_exact else text


def optimiser(problem: Problem, is_exact: bool) -> str:
    spec, options = problem.settings.training, ["lr=rate"]
    options += [f"{key}={value}" for key, value in tuning(problem).items() if value]
    options += ["fused=True"] if is_exact and spec.method == "adam" else []
    trained = "[flat]" if is_exact else "model.parameters()"
    return f"optimizer = torch.optim.{OPTIMISERS[spec.method]}({trained}, {', '.join(options)})"


def tuning(problem: Problem) -> dict[str, float]:
    spec = problem.settings.training
    nesterov = {"nesterov": spec.nesterov and spec.momentum > 0} if spec.method == "sgd" else {}
    return {"momentum": spec.momentum, **nesterov} if spec.method in ("sgd", "rmsprop") else {}


def backprop(activations: set[str], has_dropout: bool) -> str:
    """With the very rules that nnviz trains by."""
    slopes = [_rule(ACTIVATIONS[name], f"through_{name}") for name in sorted(activations)]
    table = [f"{_module(name)}: through_{name}" for name in sorted(activations & MODULES.keys())]
    through_dropout = "elif isinstance(layer, Dropout):\n            upstream = upstream * layer.mask\n        "
    return (
        "\n\n\n".join(slopes)
        + ("\n\n\n" if slopes else "")
        + f"""THROUGH = {{{", ".join(table)}}}


@torch.no_grad()
def backpropagate(x, y):
    values = [x]
    for layer in model:
        is_linear = isinstance(layer, nn.Linear)
        values.append(values[-1].mm(layer.weight.t()) + layer.bias if is_linear else layer(values[-1]))
    upstream = first_gradient(values[-1], y)
    for layer, before, after in reversed(list(zip(model, values, values[1:]))):
        if isinstance(layer, nn.Linear):
            torch.mm(upstream.t(), before, out=layer.weight.grad)
            torch.sum(upstream, 0, out=layer.bias.grad)
            upstream = upstream.mm(layer.weight)
        {through_dropout * has_dropout}else:
            upstream = THROUGH[type(layer)](before, after, upstream)"""
    )


def _module(activation: str) -> str:
    return "Sine" if activation == "sine" else f"nn.{MODULES[activation].__name__}"


def _first_gradient(problem: Problem) -> str:
    output = problem.description.output
    seed = inspect.getsource(problem.loss.backward).rpartition("return ")[2].strip()
    upstream = f"({seed})" + (" * (1 / len(z))" if problem.settings.objective.reduction == "mean" else "")
    upstream = upstream if problem.loss.fused_with_output else f"through_{output}(z, y, {upstream})"
    return f"def first_gradient(z, t):\n    y = {_OUTPUTS[output]}\n    return {upstream}"


def _rule(operation: object, name: str) -> str:
    body = inspect.getsource(operation.backward).partition("\n")[2]  # type: ignore[attr-defined]
    body = textwrap.indent(textwrap.dedent(body), "    ").rstrip().replace(": Tensor", "")
    return f"def {name}(x, y, upstream):\n{body}"
