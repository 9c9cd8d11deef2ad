"""The analyses behind the views of backpropagation."""

from nnviz.analysis.backprop import batch, derivation, health, neuron, sample_trace
from nnviz.analysis.run_snapshot import Analyses
from nnviz.messages import backprop as requests

ANALYSES: Analyses = {
    requests.SampleTraceRequest: sample_trace.sample_trace,
    requests.BatchPointsRequest: sample_trace.batch_points,
    requests.MovedMapRequest: sample_trace.moved_map,
    requests.OperationsRequest: sample_trace.operations,
    requests.DerivationRequest: derivation.derivation,
    requests.InsideRequest: neuron.inside,
    requests.ContributionsRequest: batch.contributions,
    requests.GradientSizesRequest: health.gradient_sizes,
    requests.HealthRequest: health.health,
}
