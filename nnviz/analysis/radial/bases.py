"""Radial bases, where they lie on the data's plane."""

import numpy as np

from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.data.dataset import shown_rows
from nnviz.messages.radial import BasesRequest, BasesShown
from nnviz.messages.unavailable import Unavailable
from nnviz.model.chain import as_chain
from nnviz.spec.names import SEARCHES

_MOST_FITS = 600


def bases(request: BasesRequest, snapshot: RunSnapshot) -> Answers[BasesShown | Unavailable]:
    problem, data, vector = snapshot.problem, snapshot.description.data, snapshot.state.parameters
    axes, table = data.axes(request.inputs), problem.table
    names = [data.inputs[axis].name for axis in axes]
    if len(axes) < 2 or not set(names) <= set(data.features):
        yield Unavailable("Bases are drawn where both axes are inputs of the model.")
        return
    columns = [data.features.index(name) for name in names]
    scaling = problem.dataset.encode.scaling
    shift, unit = (np.broadcast_to(part, len(data.features))[columns] for part in (scaling.shift, scaling.scale))
    moving = np.empty(0, int)
    if problem.settings.training.method in SEARCHES and snapshot.is_resting:
        moved = snapshot.update.after != vector
        moving = np.flatnonzero([moved[block].any() for block in problem.blocks()])
    places, fits = np.empty((0, 2)), np.empty(0)
    if request.fit_to is not None and request.fit_to < problem.settings.model.bases:
        train = problem.dataset.train
        places = train.x[shown_rows(len(train), _MOST_FITS)][:, axes]
        fits = (
            as_chain(snapshot.model).forward(problem.rows("train", _MOST_FITS).x).values[1][:, request.fit_to].numpy()
        )
    yield BasesShown(
        centres=table["centres"].view(vector)[:, columns] * unit + shift,
        radii=np.abs(table["radii"].view(vector)),
        weights=table["weights"].view(vector).T,
        shift=shift,
        unit=unit,
        columns=tuple(columns),
        is_square=problem.settings.model.basis == "square",
        moving=moving if len(moving) == 1 else moving[:0],
        fit_places=places,
        fits=fits,
    )
