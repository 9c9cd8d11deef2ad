"""The analyses that put theory beside practice."""

from nnviz.analysis.moment import Analyses
from nnviz.analysis.theory import bases, beliefs, chains, data_needed, means, regions
from nnviz.messages import theory

ANALYSES: Analyses = {
    theory.BeliefMapRequest: beliefs.belief_map,
    theory.ProbeRequest: beliefs.probes,
    theory.GalleryRequest: beliefs.gallery,
    theory.TiltRequest: beliefs.tilt,
    theory.WeightSpaceRequest: chains.weight_space,
    theory.ChainRequest: chains.chain,
    theory.MeansRequest: means.means,
    theory.EmbeddingRequest: means.embedding,
    theory.RegionsRequest: regions.regions,
    theory.BasesRequest: bases.bases,
    theory.DataNeededRequest: data_needed.data_needed,
}
