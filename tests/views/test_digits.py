"""MNIST in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF

from nnviz.analysis.catalogue import answer
from nnviz.assets import asset
from nnviz.messages.images import DigitRequest, WeightImagesRequest
from nnviz.messages.requests import ScoresRequest
from nnviz.spec.address import Neuron
from nnviz.training.scoring import predict
from tests.driver import LEFT
from tests.runs import run_of, weights

SMALL = '[data]\nsource = "mnist"\nsamples = 500\n[model]\nhidden = [50, 8]\ndtype = "float32"'
ABLE = """
[data]
source = "mnist"
[model]
hidden = [64]
activation = "relu"
dtype = "float32"
[training]
method = "adam"
learning_rate = 0.003
batch_size = 64
"""


def arc(x, y, width, height, start, end):
    """Clockwise in degrees, from the right."""
    return [(x + width * np.cos(a), y + height * np.sin(a)) for a in np.radians(np.linspace(start, end, 12))]


STROKES = {
    0: [arc(0.5, 0.5, 0.33, 0.5, 270, -90)],
    1: [[(0.55, 0), (0.45, 1)]],
    2: [[*arc(0.48, 0.27, 0.3, 0.27, 190, 390), (0.15, 1), (0.9, 0.97)]],
    3: [arc(0.45, 0.24, 0.3, 0.24, 210, 450) + arc(0.45, 0.74, 0.35, 0.26, 270, 510)],
    4: [[(0.25, 0), (0.12, 0.55), (0.88, 0.52)], [(0.7, 0), (0.65, 1)]],
    5: [[(0.85, 0), (0.3, 0.02), (0.25, 0.42), *arc(0.45, 0.7, 0.33, 0.3, 250, 510)]],
    6: [[(0.65, 0), (0.35, 0.28), *arc(0.5, 0.74, 0.29, 0.26, 190, -170)]],
    7: [[(0.12, 0.02), (0.85, 0), (0.42, 1)]],
    8: [arc(0.53, 0.24, 0.25, 0.24, 90, 450), arc(0.47, 0.74, 0.27, 0.26, 270, 630)],
    9: [[*arc(0.48, 0.25, 0.28, 0.25, 0, -360), (0.62, 1)]],
}


def write(studio, digit, size, corner):
    pad = studio.view("pad").pad
    for line in STROKES[digit]:
        points = [QPointF(*((np.array(point) * size + corner) * min(pad.width(), pad.height()))) for point in line]
        studio.mouse(pad, QEvent.Type.MouseButtonPress, points[0], LEFT, LEFT)
        for point in points[1:]:
            studio.mouse(pad, QEvent.Type.MouseMove, point, held=LEFT)
        studio.mouse(pad, QEvent.Type.MouseButtonRelease, points[-1], LEFT)
    studio.settle()
    return int(studio.view("pad").verdict.words[0])


def test_digits_drawn_off_centre_and_at_any_size_are_recognised(studio):
    studio.open(ABLE, step=1900)
    for size, corner in ((0.9, (0.05, 0.05)), (0.3, (0.02, 0.65)), (0.5, (0.48, 0.03))):
        read = []
        for digit in STROKES:
            read.append(write(studio, digit, size, corner))
            studio.click(studio.view("pad").clear)
        assert read == list(range(10))


def test_one_epoch_of_nielsens_recipe_is_well_on_its_way():
    run = run_of(asset("examples", "nielsen.toml").read_text(), 5000)
    assert (run.trainer.epoch, str(run.problem.shape)) == (1, "784-30-10")
    assert answer(ScoresRequest(), run).test_accuracy > 0.8


def test_the_pictures_are_the_weights_and_the_bars_the_outputs():
    start, run = run_of(SMALL), run_of(SMALL, 30)
    images = answer(WeightImagesRequest(40, 36, learned=False), run)
    assert images.units == range(14, 50)
    assert np.array_equal(images.values.reshape(36, -1), weights(run, 0)[14:])
    learned = answer(WeightImagesRequest(0, 50, learned=True), run).values
    assert np.allclose(learned.reshape(50, -1), weights(run, 0) - weights(start, 0))
    digit, row = answer(DigitRequest(("test", 1)), run), run.problem.dataset.test.x[1:2]
    assert (digit.label, digit.pixels.ravel().tolist()) == (2, row[0].tolist())
    assert digit.activations[-1] == pytest.approx(predict(run.problem, run.trainer.model, row)[0])


def test_mnist_opens_on_its_own_views_and_a_drawing_survives_a_change_of_theme(studio):
    studio.open(SMALL, step=20)
    view = studio.view("digit_network")
    view.grab()
    studio.click(view.next)
    assert studio.view("digit").numbers.digit.label == 2
    studio.click(view.canvas, view.canvas.layout_of.tile(3).center())
    assert studio.session.scene.selection.neuron == Neuron(0, 3)
    write(studio, 7, 0.5, (0.1, 0.1))
    drawn = view.canvas.digit.pixels
    studio.window.appearance.toggle_theme()
    studio.settle()
    assert np.array_equal(studio.view("digit_network").canvas.digit.pixels, drawn)
    studio.click(studio.panel.sources.buttons["moons"])
    assert studio.view("boundary").isVisible()


def test_a_unit_is_selected_by_its_dot_or_its_bar(studio):
    studio.open(SMALL)
    canvas = studio.view("digit_network").canvas
    canvas.grab()
    for neuron in (Neuron(0, 20), Neuron(1, 7)):
        studio.click(canvas, canvas.layout_of.centre(neuron))
        assert studio.session.scene.selection.neuron == neuron
    studio.click(canvas, canvas.layout_of.track(4).center())
    assert studio.session.scene.selection.neuron == Neuron(2, 4)


def test_clicking_a_misread_digit_sends_it_through_the_network(studio):
    studio.open(SMALL, step=50)
    studio.tab("Confusion")
    gallery = studio.view("mistakes").gallery
    wrong = gallery.confusion
    assert wrong.counts.sum() == 10_000
    studio.click(gallery, gallery.boxes()[2].center())
    digit = studio.view("digit_network").canvas.digit
    assert (digit.label, digit.activations[-1].argmax()) == (wrong.actual[2], wrong.predicted[2])
    assert np.array_equal(digit.pixels.ravel(), wrong.inputs[2])
