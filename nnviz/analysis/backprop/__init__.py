"""The analyses behind the views of backpropagation."""

from nnviz.analysis.backprop import batch, derivation, health, journey, neuron
from nnviz.analysis.run_snapshot import Analyses
from nnviz.messages import backprop as requests

ANALYSES: Analyses = {
    requests.JourneyRequest: journey.journey,
    requests.BatchPointsRequest: journey.batch_points,
    requests.MovedMapRequest: journey.moved_map,
    requests.OperationsRequest: journey.operations,
    requests.DerivationRequest: derivation.derivation,
    requests.InsideRequest: neuron.inside,
    requests.ContributionsRequest: batch.contributions,
    requests.GradientSizesRequest: health.gradient_sizes,
    requests.HealthRequest: health.health,
}
