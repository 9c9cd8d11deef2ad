"""A network whose input is an image."""

import numpy as np
import torch

from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.data.dataset import Rows
from nnviz.data.handwriting import digit_image
from nnviz.messages.images import DIGIT_SIDE, Digit, DigitRequest, WeightImages, WeightImagesRequest, has_digits
from nnviz.spec.view_options import Part


def digit(request: DigitRequest, snapshot: RunSnapshot) -> Answers[Digit]:
    problem, network = snapshot.problem, snapshot.network
    if not has_digits(snapshot.description.data):
        return
    origin, label = None, None
    if request.handwriting:
        pixels = digit_image(request.handwriting)
    else:
        part: Part = request.digit[0] if len(problem.dataset.test) else "train"
        rows: Rows = getattr(problem.dataset, part)
        row = request.digit[1] % len(rows)
        pixels, origin, label = rows.x[row].reshape(DIGIT_SIDE, DIGIT_SIDE), (part, row), int(rows.y[row])
    x = torch.tensor(problem.dataset.encode(pixels.reshape(1, -1)), dtype=problem.dtype)
    trace, shape = network.forward(x), problem.shape
    activations = tuple(np.nan_to_num(trace.of_layer(layer)[2][0].numpy()) for layer in network.layers)
    weights = tuple(shape.weights(snapshot.state.parameters, layer) for layer in range(1, shape.layers))
    yield Digit(snapshot.step, snapshot.description, pixels, origin, label, activations, weights)


def weight_images(request: WeightImagesRequest, snapshot: RunSnapshot) -> Answers[WeightImages]:
    shape = snapshot.problem.shape
    if not has_digits(snapshot.description.data):
        return
    first = max(0, min(request.first, shape.widths[1] - request.most))
    shown = slice(first, min(first + request.most, shape.widths[1]))
    values = shape.weights(snapshot.state.parameters, 0)[shown]
    if request.learned:
        _, earlier = snapshot.recorded_parameters  # from the step at which the network got its shape
        values = values - (shape.weights(earlier[0], 0)[shown] if len(earlier) else values)
    yield WeightImages(snapshot.step, range(shown.start, shown.stop), values.reshape(-1, DIGIT_SIDE, DIGIT_SIDE))
