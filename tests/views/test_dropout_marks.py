import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor

from nnviz.spec.address import Neuron
from nnviz.spec.files import parse
from nnviz.training.batches import next_batch
from nnviz.training.run import Run
from nnviz.views.intents import Set
from nnviz.views.network.dropout import DROPPED

DROPOUT = "model = {hidden = [6, 5], dropout = 0.4}"


def crossed_out(studio):
    canvas = studio.view("network").canvas
    picture, geometry, red = canvas.grab().toImage(), canvas.layout_of, QColor(canvas.theme.warning)

    def is_red(point):
        return np.abs(np.subtract(picture.pixelColor(point).getRgb(), red.getRgb())).max() < 25

    centres = {neuron: geometry.centre(neuron).toPoint() for neuron in geometry.neurons}
    return {neuron for neuron, centre in centres.items() if is_red(centre) or is_red(centre - QPoint(1, 1))}


def silenced(experiment, step):
    run = Run(parse(experiment))
    run.seek(step)
    masks = next_batch(run.problem, run.trainer.state()).noise
    return {Neuron(layer, int(unit)) for layer, mask in enumerate(masks) for unit in np.flatnonzero(mask[0] == 0)}


def legend(studio):
    return [entry.text for entry in studio.view("network").legend.entries]


def test_the_marks_are_the_mask_of_the_next_batchs_first_sample(studio):
    studio.open(DROPOUT)
    seen = set()
    for step in (0, 1, 25, 2):
        studio.seek(step)
        assert crossed_out(studio) == silenced(DROPOUT, step)
        seen.add(frozenset(crossed_out(studio)))
    assert len(seen) == 4
    assert DROPPED in legend(studio)


def test_with_one_sample_a_step_the_marked_units_are_those_that_training_leaves_alone(studio):
    studio.open(f"{DROPOUT}\ntraining.batch_size = 1", step=3)
    marked, before = crossed_out(studio), studio.view("network").canvas.parameters
    studio.seek(4)
    after = studio.view("network").canvas.parameters
    moved = [(old.values != new.values).any(axis=1) for old, new in zip(before.layers, after.layers, strict=True)]
    assert marked
    assert marked == {Neuron(layer, int(unit)) for layer in (0, 1) for unit in np.flatnonzero(~moved[layer])}


def test_a_scrolled_layer_marks_its_own_units(studio):
    wide = "model = {hidden = [60], dropout = 0.5}"
    studio.open(wide)
    view = studio.view("network")
    view.handling.scrolled.emit(1, 20)
    studio.settle()
    assert crossed_out(studio) == {neuron for neuron in silenced(wide, 0) if neuron in view.canvas.layout_of.neurons}
    assert min(unit for _, unit in crossed_out(studio)) >= 20


def test_without_dropout_nothing_is_marked_and_no_mask_is_drawn(studio, monkeypatch):
    studio.open(DROPOUT)
    monkeypatch.delattr("nnviz.analysis.units.next_batch")
    studio.do(Set({"model.dropout": 0.0}))
    assert not crossed_out(studio)
    assert DROPPED not in legend(studio)
