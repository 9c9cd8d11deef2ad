"""Which analysis answers which request."""

from nnviz.analysis import backprop, decision, landscape, progress, real_data, remarks, theory, units
from nnviz.analysis.moment import Analyses, Answers, Moment, StepNotReady
from nnviz.messages import requests
from nnviz.messages.landscape import RouteRequest, SliceRequest
from nnviz.messages.remarks import RemarksRequest
from nnviz.messages.requests import Request, Result
from nnviz.training.repeatable import repeatable
from nnviz.training.run import Run

ANALYSES: Analyses = {
    requests.ScoresRequest: progress.scores,
    requests.CurvesRequest: progress.curves,
    requests.TrailsRequest: progress.trails,
    requests.PointsRequest: decision.points,
    requests.MapRequest: decision.decision_map,
    requests.PredictionRequest: decision.prediction,
    requests.ParametersRequest: units.parameters,
    requests.UnitMapsRequest: units.unit_maps,
    SliceRequest: landscape.objective_slice,
    RouteRequest: landscape.route,
    RemarksRequest: remarks.remarks,
    **theory.ANALYSES,
    **backprop.ANALYSES,
    **real_data.ANALYSES,
}


def answers(request: Request[Result], moment: Moment) -> Answers[Result]:
    try:
        yield from ANALYSES[type(request)](request, moment)
    except StepNotReady:
        moment.is_waiting = True
        while not moment.wait_for_the_step():
            yield None
        moment.is_waiting = False
        yield from ANALYSES[type(request)](request, moment)


@repeatable()
def answer(request: Request[Result], run: Run) -> Result:
    """The best result, however long it takes."""
    results: list[Result] = [r for r in answers(request, Moment(run, True)) if r is not None]
    return results[-1]


def remarks_on(run: Run) -> list[str]:
    """In words. A run that has blown up has its own explanation."""
    return [] if run.is_stuck else [str(remark) for remark in answer(RemarksRequest(), run).all]
