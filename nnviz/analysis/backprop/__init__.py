"""The analyses behind the views of backpropagation."""

from nnviz.analysis.moment import Analyses

ANALYSES: Analyses = {}
