"""How the samples' gradients add up to the batch's, and how far that is from the gradient of all the data."""

import math

import numpy as np

from nnviz.analysis.backprop.inspection import RecordedPass, copied, existing, inspection_of
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages.arrays import Floats
from nnviz.messages.backprop import Contributions, ContributionsRequest
from nnviz.training.scoring import Slow, quick_rows


def contributions(request: ContributionsRequest, snapshot: RunSnapshot) -> Answers[Contributions]:
    inspection, problem = inspection_of(snapshot, request.sample), snapshot.problem
    address, rows = existing(request.address, problem.shape), len(problem.dataset.train)
    batch = _trained(snapshot, copied(inspection.batch.network.gradient)) * inspection.share
    own, shares = _trained(snapshot, copied(inspection.alone.network.gradient)), inspection.batch.shares(address)
    counts = {min(rows, quick_rows(problem))} | ({rows} if snapshot.is_resting else set())
    for count in sorted(counts):
        full = yield from _mean_gradient(snapshot, count)
        full *= inspection.share * inspection.size  # on the batch's scale, where losses are summed
        along = _direction(full)
        # The plane holds both gradients, so their angle is drawn true. Where they agree, the sample sets it.
        other = next((each for each in (batch, own) if 1e-2 < _degrees(each, full) < 180 - 1e-2), 0 * own)
        across = _direction(other - along * (other @ along))
        yield Contributions(
            description=snapshot.description,
            address=address,
            place=inspection.place,
            shares=shares,
            total=float(inspection.batch.network.gradient[problem.shape.index(address)]) * inspection.share,
            is_mean=problem.settings.objective.reduction == "mean",
            arrows=inspection.share * np.column_stack([_projected(inspection.batch, axis) for axis in (along, across)]),
            full_length=float(np.linalg.norm(full)),
            batch_degrees=_degrees(batch, full),
            sample_degrees=_degrees(own, full),
            sampled=count if count < rows else None,
        )


def _mean_gradient(snapshot: RunSnapshot, count: int) -> Slow[Floats]:
    problem, network = snapshot.problem, snapshot.problem.predictor(snapshot.state.parameters)
    rows, total, at_once = problem.rows("train", count), np.zeros(problem.table.size), problem.rows_per_pass // 2
    for start in range(0, count, at_once):
        yield
        x, target = (part[start : start + at_once] for part in rows)
        network.compute_gradient(x, target, (), 1 / count)
        total += network.gradient.numpy()
    return _trained(snapshot, total)


def _trained(snapshot: RunSnapshot, gradient: Floats) -> Floats:
    if not snapshot.problem.settings.model.train_biases:
        gradient[snapshot.problem.shape.weight_count :] = 0
    return gradient


def _projected(recorded: RecordedPass, axis: Floats) -> Floats:
    """Each row's gradient along an axis, without ever forming those gradients."""
    shape, lengths = recorded.shape, np.zeros(len(recorded.x))
    for layer in range(shape.layers):
        sums = recorded.inputs(layer).numpy() @ shape.weights(axis, layer).T + shape.biases(axis, layer)
        lengths += (sums * recorded.sum_gradients(layer).numpy()).sum(axis=1)
    return lengths


def _direction(vector: Floats) -> Floats:
    return vector / (float(np.linalg.norm(vector)) or 1.0)


def _degrees(first: Floats, second: Floats) -> float:
    if not (first.any() and second.any()):
        return math.nan
    return math.degrees(math.acos(np.clip(_direction(first) @ _direction(second), -1, 1)))
