"""The confusion matrix, and the rows behind its cells."""

import numpy as np
import torch

from nnviz.analysis.passes import over_rows
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.data.dataset import Rows
from nnviz.messages.confusion import Confusion, ConfusionRequest
from nnviz.spec.view_options import Part
from nnviz.training.scoring import class_margins

MOST_LISTED = 1_000


def confusion(request: ConfusionRequest, snapshot: RunSnapshot) -> Answers[Confusion]:
    """Always uses every row, however many frames that takes."""
    problem, data = snapshot.problem, snapshot.description.data
    if not (classes := len(data.classes)):
        return
    part: Part = request.part if data.test_rows else "train"
    rows: Rows = getattr(problem.dataset, part)
    both = yield from over_rows(
        snapshot, problem.rows(part).x, lambda trace: torch.cat([trace.prediction, class_margins(problem, trace)], 1)
    )
    outputs, margins = np.split(both, 2, axis=1)
    if outputs.shape[1] == 1:
        outputs, margins = np.hstack([1 - outputs, outputs]), np.hstack([np.zeros_like(margins), margins])
    predicted = margins.argmax(axis=1)
    counts = np.bincount(rows.y * classes + predicted, minlength=classes**2).reshape(classes, classes)

    cell = request.cell if request.cell and max(request.cell) < classes else None
    listed = np.flatnonzero((rows.y == cell[0]) & (predicted == cell[1]) if cell else rows.y != predicted)
    listed = listed[np.argsort(-outputs[listed, predicted[listed]], kind="stable")[:MOST_LISTED]]
    chosen, guesses = rows.at(listed), predicted[listed]
    yield Confusion(
        snapshot.step, data, part, counts, cell, listed, chosen.x, chosen.y, guesses, outputs[listed, guesses]
    )
