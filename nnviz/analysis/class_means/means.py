"""What the last layer's weights have learned, beside the class means of what that layer sees.

After Huang, Makur, Wornell and Zheng: where inputs say little about the class, the weights of class y tend to
inv(Cov X) (E[X | y] − E[X]).
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch

from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.data.dataset import Dataset, shown_rows
from nnviz.messages.arrays import Array, Floats
from nnviz.messages.class_means import Embedding, EmbeddingRequest, Means, MeansRequest
from nnviz.messages.results import Track
from nnviz.model.network import as_network
from nnviz.training.problem import Problem

_MOST_POINTS = 400
_MOST_PAST = 150
_histories: WeakKeyDictionary[Dataset, dict[object, dict[int, Floats]]] = WeakKeyDictionary()
_of_inputs: WeakKeyDictionary[Dataset, Statistics] = WeakKeyDictionary()


class Statistics(NamedTuple):
    shares: Floats  # of the classes
    means: Floats  # [class, dimension]
    corrected: Floats  # inv(Cov) (mean − overall mean)

    @property
    def h_score(self) -> float:
        """E[d' inv(Cov) d] / 2, with d = E[s | Y] − E[s]."""
        return float(self.shares @ ((self.means - self.shares @ self.means) * self.corrected).sum(axis=1) / 2)


def regulated(values: Floats, shares: Floats) -> Floats:
    """Each column to mean 0 and variance 1 under the class shares. A constant one is NaN."""
    centred = values - (shares @ values)[..., None, :]
    deviation = np.sqrt(shares @ centred**2)
    varies = deviation > 1e-12 * np.abs(values).max(axis=-2)
    return np.asarray(centred / np.where(varies, deviation, np.nan)[..., None, :])


def means(request: MeansRequest, snapshot: RunSnapshot) -> Answers[Means]:
    problem, data = snapshot.problem, snapshot.description.data
    if not data.classes:
        return
    weights, statistics = _weights(problem, snapshot.state.parameters), _statistics(problem, snapshot.state.parameters)
    # A unit or a pixel that never varies has nothing to show.
    varied = np.argsort(~(np.ptp(statistics.means, axis=0) > 0), kind="stable")
    shown = varied[: request.most] if problem.shape.layers == 1 else np.arange(min(request.most, weights.shape[1]))

    def compared(weights: Floats, statistics: Statistics) -> tuple[Floats, Floats, Floats]:
        theory = statistics.corrected if request.form == "corrected" else statistics.means
        ours, theirs = (regulated(side[..., shown], statistics.shares) for side in (weights, theory))
        return ours, theirs, statistics.shares @ (ours * theirs)

    steps, recorded = snapshot.recorded_parameters
    stride = 1 << (len(steps) // _MOST_PAST).bit_length()
    steps, recorded = steps[::stride], recorded[::stride]
    key = (
        snapshot.history_id,
        snapshot.state.shape_since_step,
        problem.description,
        request.form == "corrected",
        request.most,
    )
    if problem.shape.layers == 1:
        past = compared(_weights(problem, recorded), statistics)[2]
    else:  # each past step had its own features
        histories = _histories.setdefault(problem.dataset, {})
        known = histories.setdefault(key, {})
        while len(histories) > 4:
            del histories[next(iter(histories))]
        for step, parameters in zip(steps.tolist(), recorded, strict=True):
            if step not in known:
                known[step] = compared(_weights(problem, parameters), _statistics(problem, parameters))[2]
                yield None
        past = np.array([known[step] for step in steps.tolist()]).reshape(-1, len(shown))
    ours, theirs, correlations = compared(weights, statistics)
    if request.form == "raw":
        ours, theirs = weights[:, shown], statistics.means[:, shown]
    track = Track((key, stride), np.append(steps, snapshot.step), np.vstack([past, correlations]))
    yield Means(
        snapshot.step,
        _names(problem, shown),
        weights.shape[1],
        data.classes,
        ours,
        theirs,
        correlations,
        statistics.h_score,
        track,
    )


def embedding(request: EmbeddingRequest, snapshot: RunSnapshot) -> Answers[Embedding]:
    problem, data = snapshot.problem, snapshot.description.data
    if not data.classes:
        return
    features, labels = _features(problem, snapshot.state.parameters, _MOST_POINTS)
    weights = _weights(problem, snapshot.state.parameters)
    features, weights = features - features.mean(dim=0), weights - weights.mean(axis=0)
    names, basis = (*_names(problem, np.arange(min(2, features.shape[1]))), ""), np.eye(2, features.shape[1])
    if features.shape[1] > 2:
        # The scores depend on f only through the span of the class vectors.
        axes = np.linalg.svd(weights, full_matrices=False)[2][:2]
        names, basis = ("component 1", "component 2"), axes * np.where(axes @ weights[0] < 0, -1, 1)[:, None]
        if len(data.classes) == 2:
            rest = features - features @ torch.tensor(basis[:1]).t() @ torch.tensor(basis[:1])
            basis[1] = rest[0].numpy() / (float(rest[0].norm()) or 1)
    yield Embedding((names[0], names[1]), data, (features @ torch.tensor(basis).t()).numpy(), labels, weights @ basis.T)


def _names(problem: Problem, dimensions: Array) -> tuple[str, ...]:
    features = problem.description.data.features
    return tuple(features[i] if problem.shape.layers == 1 else f"unit {i + 1}" for i in dimensions)


def _weights(problem: Problem, parameters: Floats) -> Floats:
    """[..., class, dimension]. A single output scores class 1 against a class 0 whose weights are 0."""
    shape = problem.shape
    weights = parameters[..., shape.of_layer(shape.layers - 1)[0].span].reshape(
        *parameters.shape[:-1], *shape.widths[:-3:-1]
    )
    return (
        np.concatenate([0 * weights, weights], axis=-2, dtype=float) if shape.widths[-1] == 1 else weights.astype(float)
    )


def _features(problem: Problem, parameters: Floats, most: int) -> tuple[torch.Tensor, Array]:
    network, train = as_network(problem.model(parameters)), problem.dataset.train
    features = network.forward_batched(problem.rows("train", most).x).of_layer(network.layers[-1])[0]
    return features.double().nan_to_num(0, 0, 0), train.y[shown_rows(len(train), most)]


def _statistics(problem: Problem, parameters: Floats) -> Statistics:
    """Of every training row's inputs, up to 20,000; of a hidden layer, on as many as a frame has time for."""
    has_hidden = problem.shape.layers > 1
    if not has_hidden and problem.dataset in _of_inputs:
        return _of_inputs[problem.dataset]
    most = (
        min(2_000, max(200, problem.rows_per_pass // 2))
        if has_hidden
        else min(20_000, 4_000_000 // problem.shape.widths[0])
    )
    features, labels = _features(problem, parameters, most)
    members = torch.eye(len(problem.description.data.classes), dtype=torch.float64)[labels]
    shares, class_means = members.mean(dim=0), members.t() @ features / members.sum(dim=0).clamp_min(1)[:, None]
    centred = features - features.mean(dim=0)
    precision = torch.linalg.pinv(centred.t() @ centred / len(features), hermitian=True, rtol=1e-10)
    statistics = Statistics(
        shares.numpy(), class_means.numpy(), ((class_means - features.mean(dim=0)) @ precision).numpy()
    )
    return statistics if has_hidden else _of_inputs.setdefault(problem.dataset, statistics)
