"""Which analysis answers which request."""

from nnviz.analysis import backprop, confusion, decision, digits, landscape, progress, remarks, space, units
from nnviz.analysis.bayes import beliefs, chains
from nnviz.analysis.class_means import means, regions
from nnviz.analysis.radial import bases, data_needed
from nnviz.analysis.regression import fit, linear
from nnviz.analysis.run_snapshot import Analyses, Answers, RunSnapshot, StepNotReady
from nnviz.messages import requests
from nnviz.messages.bayes import (
    BeliefMapRequest,
    ChainRequest,
    GalleryRequest,
    ProbeRequest,
    TiltRequest,
    WeightSpaceRequest,
)
from nnviz.messages.class_means import EmbeddingRequest, MeansRequest, RegionsRequest
from nnviz.messages.confusion import ConfusionRequest
from nnviz.messages.hidden_space import SpaceRequest
from nnviz.messages.images import DigitRequest, WeightImagesRequest
from nnviz.messages.landscape import RouteRequest, SliceRequest
from nnviz.messages.radial import BasesRequest, DataNeededRequest
from nnviz.messages.regression import FitRequest, LeastSquaresRequest, SlopesRequest
from nnviz.messages.remarks import RemarksRequest
from nnviz.messages.requests import Request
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
    BeliefMapRequest: beliefs.belief_map,
    ProbeRequest: beliefs.probes,
    GalleryRequest: beliefs.gallery,
    TiltRequest: beliefs.tilt,
    WeightSpaceRequest: chains.weight_space,
    ChainRequest: chains.chain,
    MeansRequest: means.means,
    EmbeddingRequest: means.embedding,
    RegionsRequest: regions.regions,
    BasesRequest: bases.bases,
    DataNeededRequest: data_needed.data_needed,
    **backprop.ANALYSES,
    FitRequest: fit.fit,
    LeastSquaresRequest: linear.least_squares,
    SlopesRequest: linear.slopes,
    ConfusionRequest: confusion.confusion,
    DigitRequest: digits.digit,
    WeightImagesRequest: digits.weight_images,
    SpaceRequest: space.space,
}


def answers[Result](request: Request[Result], snapshot: RunSnapshot) -> Answers[Result]:
    try:
        yield from ANALYSES[type(request)](request, snapshot)
    except StepNotReady:
        snapshot.is_waiting = True
        while not snapshot.wait_for_the_step():
            yield None
        snapshot.is_waiting = False
        yield from ANALYSES[type(request)](request, snapshot)


@repeatable()
def answer[Result](request: Request[Result], run: Run) -> Result:
    """The final, most refined result, however long it takes."""
    results: list[Result] = [r for r in answers(request, RunSnapshot(run, True)) if r is not None]
    return results[-1]


def remarks_on(run: Run) -> list[str]:
    """The remarks as text. A diverged run has none, as its Divergence explains it."""
    return [] if run.is_stuck else [str(remark) for remark in answer(RemarksRequest(), run).all]
