"""The analyses behind the views of real data."""

from nnviz.analysis.moment import Analyses
from nnviz.analysis.real_data import confusion, digits, fit, linear, space
from nnviz.messages import real_data as requests

ANALYSES: Analyses = {
    requests.FitRequest: fit.fit,
    requests.LeastSquaresRequest: linear.least_squares,
    requests.SlopesRequest: linear.slopes,
    requests.ConfusionRequest: confusion.confusion,
    requests.DigitRequest: digits.digit,
    requests.WeightImagesRequest: digits.weight_images,
    requests.SpaceRequest: space.space,
}
