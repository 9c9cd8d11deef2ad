"""Remarks on the present weights, and on how the loss has gone."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

import numpy as np
import torch

from nnviz.analysis.run_snapshot import RunSnapshot
from nnviz.messages.description import Need
from nnviz.messages.remarks import Remark
from nnviz.spec.names import SAMPLERS, SEARCHES, label
from nnviz.spec.training import TrainingSpec
from nnviz.training.divergence import HUGE_WEIGHT

_MOST_ROWS = 500
_TINY_WEIGHT = 0.01
_FAR_OFF = 1000
_FLAT, _NEARLY_ALL = 1e-4, 0.99
_RECENT_RECORDS, _WORSE = 16, 1.5
_ENOUGH_PROPOSALS = 100
_ENOUGH_STEPS = 200
_CONSTANT = 0.01  # a fraction of the targets' standard deviation
_LARGE_TARGET = 20
_USUAL_RATE = TrainingSpec().learning_rate


def of_the_network(snapshot: RunSnapshot) -> Iterator[Remark]:
    """Only the first remark that applies, as it is the cause of any others."""
    by_need: tuple[tuple[Need, tuple[Callable[[RunSnapshot], Iterator[Remark]], ...]], ...] = (
        ("data", (_thrashing,)),
        ("dense layers", (_twins, _crushed, _huge, _blocked)),
        ("data", (_constant,)),
        ("surface", (_far_off,)),
    )
    checks = (check for need, checks in by_need if snapshot.description.has(need) for check in checks)
    return islice(chain.from_iterable(check(snapshot) for check in (_rejected, *checks)), 1)


def _rejected(snapshot: RunSnapshot) -> Iterator[Remark]:
    training, state = snapshot.problem.settings.training, snapshot.state
    if training.is_sampler and state.step - state.chain >= _ENOUGH_PROPOSALS and state.acceptance < 1 - _NEARLY_ALL:
        text = (
            f"The sampler rejects nearly every proposal, so it stands still. Steps at a learning rate of "
            f"{training.learning_rate:g} are too long: they land where the posterior is far lower."
        )
        yield _with_a_lower_rate(snapshot, "rejected", text)


def _far_off(snapshot: RunSnapshot) -> Iterator[Remark]:
    if (distance := np.abs(snapshot.state.parameters).max()) > _FAR_OFF:
        text = f"The point is far outside the picture, {distance:.3g} from the origin. The numbers still follow it."
        if snapshot.problem.settings.model.start is None:
            yield Remark("far off", text)
        else:
            yield Remark("far off", text, "Restart from the default point", {"model.start": None}, restarts=True)


def _thrashing(snapshot: RunSnapshot) -> Iterator[Remark]:
    """The loss stays finite, and well above where it began."""
    settings, (steps, scores) = snapshot.problem.settings, snapshot.recorded_scores
    changed = max((change.step for change in snapshot.experiment.changes if change.step <= snapshot.step), default=0)
    since, rate = scores[steps >= changed, 0], settings.training.learning_rate
    if len(since) <= _RECENT_RECORDS or settings.training.method in (*SEARCHES, *SAMPLERS) or not rate:
        return
    if not np.median(since[-_RECENT_RECORDS:]) > _WORSE * max(abs(scores[0, 0]), abs(since[0])) > 0:
        return
    l1, l2 = settings.objective.l1, settings.objective.l2
    penalty = f" with a penalty of {max(l1, l2):g}" if rate * max(l1, l2) >= 0.1 else ""
    text = (
        f"The loss is well above what it was at the start. Most likely the learning rate of {rate:g}{penalty} "
        "is too high, so each step jumps over the minimum."
    )
    yield _with_a_lower_rate(snapshot, "thrashing", text)


def _twins(snapshot: RunSnapshot) -> Iterator[Remark]:
    settings, shape, vector = snapshot.problem.settings, snapshot.problem.shape, snapshot.state.parameters
    if settings.training.method in (*SEARCHES, *SAMPLERS) or shape.layers < 2:
        return  # random noise or one-at-a-time updates break the symmetry
    is_zero = not vector[: shape.weight_count].any()
    if (
        is_zero
        and snapshot.step
        and (settings.objective.l1 or settings.objective.l2)
        and settings.model.init != "zeros"
    ):
        return
    if is_zero and not _sums_and_activations(snapshot)[-1][1].any():
        text = (
            "Every weight is 0. All hidden units are identical and give 0, so no gradient reaches any weight, "
            "and nothing can be learnt but the output's bias."
        )
        yield _with_new_weights(snapshot, "twins", text)
        return
    for layer in range(0 if settings.model.dropout else shape.layers - 1):
        units = shape.weights(vector, layer), shape.biases(vector, layer), shape.weights(vector, layer + 1).T
        if len(units[0]) > 1 and all(np.allclose(part, part[0], rtol=1e-12, atol=0) for part in units):
            text = (
                f"The {len(units[0])} units of layer {layer + 1} have identical weights. They get identical "
                "gradients, so they stay identical, and can learn no more than one unit could."
            )
            yield _with_new_weights(snapshot, "twins", text)


def _crushed(snapshot: RunSnapshot) -> Iterator[Remark]:
    """A penalty has pulled every weight to 0. With L1, weights oscillate around 0 by rate × penalty."""
    settings, weights = snapshot.problem.settings, snapshot.state.parameters[: snapshot.problem.shape.weight_count]
    name = "l1" if settings.objective.l1 > settings.objective.l2 else "l2"
    penalty, hop = getattr(settings.objective, name), settings.training.learning_rate * settings.objective.l1
    if penalty >= 0.01 and snapshot.step > 20 and np.abs(weights).max() < _TINY_WEIGHT + 1.5 * hop:
        text = (
            f"The {name.upper()} penalty of {penalty:g} outweighs the data. It pulls every weight to 0"
            f"{', and over it at each step' if hop > _TINY_WEIGHT else ''}, so nothing is learnt from the inputs."
        )
        yield Remark("crushed", text, "Use a penalty of 0.001 and restart", {f"objective.{name}": 0.001}, True)


def _huge(snapshot: RunSnapshot) -> Iterator[Remark]:
    vector = snapshot.state.parameters
    largest, loss = float(vector[np.abs(vector).argmax()]), snapshot.scores.train_loss / snapshot.problem.loss_unit
    if abs(largest) >= HUGE_WEIGHT and (loss > HUGE_WEIGHT or _has_learnt_little(snapshot)):
        text = (
            f"A parameter is {largest:.3g}. It dominates the others, so its unit is saturated or its output is huge, "
            "and steps of a usual size cannot bring it back."
        )
        yield _with_new_weights(snapshot, "huge", text)


def _blocked(snapshot: RunSnapshot) -> Iterator[Remark]:
    """A whole layer passes no gradient: its units are dead or saturated."""
    layers = zip(
        snapshot.description.activations, snapshot.network.layers, _sums_and_activations(snapshot), strict=False
    )
    for number, (name, layer, (sums, activations)) in enumerate(layers, start=1):
        slopes = layer.activation.backward(sums, activations, torch.ones_like(sums)).numpy()
        rows = "every training row" if len(sums) == len(snapshot.problem.dataset.train) else "every row that was tried"
        if name == "relu" and not slopes.any():
            text = (
                f"Every ReLU of layer {number} is dead: it is off for {rows}. The layer passes nothing forward "
                "and no gradient back, so the prediction ignores the inputs."
            )
            names = ["leaky_relu" if each == "relu" else each for each in snapshot.description.activations]
            leaky = {"model.activation": names[0] if len(set(names)) == 1 else names}
            yield Remark("blocked", text, f"Use {label('leaky_relu')}", leaky)
        elif name in ("tanh", "sigmoid") and (slopes < _FLAT).mean() >= _NEARLY_ALL and _has_learnt_little(snapshot):
            text = (
                f"Every unit of layer {number} is saturated: its sums are so large that the {name} is flat there, "
                "and almost no gradient gets through."
            )
            was_thrown = snapshot.step and snapshot.problem.settings.training.learning_rate > 10 * _USUAL_RATE
            yield (_with_a_lower_rate if was_thrown else _with_new_weights)(snapshot, "blocked", text)


def _constant(snapshot: RunSnapshot) -> Iterator[Remark]:
    problem, settings = snapshot.problem, snapshot.problem.settings
    if snapshot.step < _ENOUGH_STEPS or settings.training.is_sampler:
        return
    x, target = problem.rows("train", _rows_to_try(snapshot))
    spread = snapshot.predictor.forward_batched(x).prediction.numpy().std(axis=0).max()
    if not (spread < _CONSTANT * target.numpy().std(axis=0).max() and (x != x[0]).any()):
        return
    text = "The model gives nearly the same answer for every input, so it has learnt no more than the average target."
    data = snapshot.description.data
    if not data.classes and not settings.data.filled().standardize and max(map(abs, data.target_range)) > _LARGE_TARGET:
        text += " Targets this large saturate the units in the first steps."
        yield Remark("constant", text, "Standardise and restart", {"data.standardize": True}, restarts=True)
    elif (
        snapshot.description.activations and np.abs(snapshot.state.parameters[: problem.shape.weight_count]).max() < 0.1
    ):
        text += " Every weight is near 0, where hardly any gradient reaches it."
        yield _with_new_weights(snapshot, "constant", text)
    else:
        yield Remark("constant", text)


def _rows_to_try(snapshot: RunSnapshot) -> int:
    return min(_MOST_ROWS, max(100, snapshot.problem.rows_per_pass))


def _has_learnt_little(snapshot: RunSnapshot) -> bool:
    losses = snapshot.recorded_scores[1][:1, 0]
    return not len(losses) or snapshot.scores.train_loss > losses[0] / 2


def _sums_and_activations(snapshot: RunSnapshot) -> list[tuple[torch.Tensor, torch.Tensor]]:
    """The weighted sums and activations of each hidden layer."""
    network = snapshot.network
    trace = network.forward_batched(snapshot.problem.rows("train", _rows_to_try(snapshot)).x)
    return [trace.of_layer(layer)[1:] for layer in network.layers[:-1]]


def _with_new_weights(snapshot: RunSnapshot, topic: str, text: str) -> Remark:
    init = snapshot.problem.settings.model.init
    values = {"model.init": "xavier" if init == "zeros" else init}
    return Remark(topic, text, "Restart from random weights", values, restarts=True)


def _with_a_lower_rate(snapshot: RunSnapshot, topic: str, text: str) -> Remark:
    settings = snapshot.problem.settings
    summed = snapshot.problem.batch_size if settings.objective.reduction == "sum" else 1
    lower = float(f"{min(settings.training.learning_rate / 10, _USUAL_RATE / summed):.2g}")
    values = {"training.learning_rate": lower}
    return Remark(topic, text, f"Use a learning rate of {lower:g} and restart", values, restarts=True)
