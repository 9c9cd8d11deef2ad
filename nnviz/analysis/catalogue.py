"""Which analysis answers which request."""

from collections.abc import Callable
from typing import Any

from nnviz.analysis import decision, progress, units
from nnviz.analysis.moment import Answers, Moment
from nnviz.messages import requests
from nnviz.messages.requests import Request, Result
from nnviz.training.repeatable import repeatable
from nnviz.training.run import Run

ANALYSES: dict[type, Callable[[Any, Moment], Answers[Any]]] = {
    requests.ScoresRequest: progress.scores,
    requests.CurvesRequest: progress.curves,
    requests.TrailsRequest: progress.trails,
    requests.PointsRequest: decision.points,
    requests.MapRequest: decision.decision_map,
    requests.PredictionRequest: decision.prediction,
    requests.ParametersRequest: units.parameters,
    requests.UnitMapsRequest: units.unit_maps,
}
# These depend on the data alone, so their results stand while the network learns.
OF_THE_DATA = (requests.PointsRequest,)


@repeatable()
def answer(request: Request[Result], run: Run) -> Result:
    """The best result, however long it takes."""
    results: list[Result] = [r for r in ANALYSES[type(request)](request, Moment(run, True)) if r is not None]
    return results[-1]
