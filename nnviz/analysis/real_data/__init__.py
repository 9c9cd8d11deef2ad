"""The analyses behind the views of real data."""

from nnviz.analysis.moment import Analyses

ANALYSES: Analyses = {}
