"""The confusion matrix, and the hidden space."""

import numpy as np
import pytest
import torch
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QAbstractButton, QComboBox, QWidget

from nnviz.analysis.catalogue import answer
from nnviz.analysis.space import principal_axes
from nnviz.messages.confusion import ConfusionRequest
from nnviz.messages.hidden_space import SpaceRequest, input_grid
from nnviz.messages.requests import ScoresRequest
from nnviz.stage.arrangements import ARRANGEMENTS
from nnviz.training.scoring import predict
from nnviz.views.intents import Set
from tests.runs import biases, run_of, weights


@pytest.mark.parametrize(
    "toml",
    [
        '[data]\nsource = "moons"',
        '[data]\nsource = "iris"',
        '[model]\noutput = "linear"',
        "[data]\nclasses = 5",
        '[model]\nkind = "radial"',
    ],
)
def test_the_matrix_agrees_with_the_accuracy_and_lists_every_mistake(toml):
    run = run_of(toml, 40)
    confusion = answer(ConfusionRequest("test", None), run)
    counts = confusion.counts
    assert counts.sum(axis=1).tolist() == np.bincount(run.problem.dataset.test.y).tolist()
    assert counts.trace() / counts.sum() == answer(ScoresRequest(), run).test_accuracy
    assert len(confusion.rows) == counts.sum() - counts.trace()
    assert (confusion.actual != confusion.predicted).all()


def test_clicking_a_cell_lists_its_rows(studio):
    studio.open('[data]\nsource = "iris"', step=10)
    studio.tab("Mistakes")
    matrix, mistakes = studio.view("confusion").matrix, studio.view("mistakes")
    counts = matrix.confusion.counts
    cell = np.unravel_index((counts * (1 - np.eye(3))).argmax(), (3, 3))
    studio.click(matrix, matrix.box(*cell).center())
    listed, run = mistakes.confusion.result, run_of('[data]\nsource = "iris"', 10)
    assert len(listed.rows) == counts[cell] > 0
    assert set(run.problem.dataset.test.y[listed.rows]) == {cell[0]}
    assert set(predict(run.problem, run.trainer.model, listed.inputs).argmax(axis=1)) == {cell[1]}
    assert mistakes.table.rows[0][0] == " → ".join(listed.data.classes[k] for k in cell)


def test_the_points_and_the_grid_are_where_the_layer_puts_them():
    run = run_of('[data]\nsource = "moons"\n[model]\nhidden = [2, 3]', 100)
    space, dataset = answer(SpaceRequest(0, False, None), run), run.problem.dataset

    def sums(x):
        return x @ weights(run, 0).T + biases(run, 0)

    assert np.allclose(space.places[: space.train_count], np.tanh(sums(dataset.train.x)))
    assert np.allclose(space.grid, np.tanh(sums(input_grid(dataset.summary.extent((0, 1)), 2))))
    assert np.allclose(answer(SpaceRequest(0, True, None), run).places[-1], sums(dataset.test.x[-1]))
    wide = answer(SpaceRequest(None, False, None), run)
    hidden = np.tanh(space.places @ weights(run, 1).T + biases(run, 1))
    variances = np.linalg.eigvalsh(np.cov(hidden.T))[::-1]
    assert wide.explained == pytest.approx(variances[:2] / variances.sum())


def test_many_units_get_the_same_principal_axes_as_an_svd():
    points = np.random.default_rng(0).normal(size=(400, 200)) * 0.9 ** np.arange(200)
    exact = torch.linalg.svd(torch.from_numpy(points), full_matrices=False).Vh[:2].numpy()
    assert np.abs(exact @ principal_axes(points)) == pytest.approx(np.eye(2), abs=1e-4)


def test_every_layer_can_be_shown_and_the_choice_outlives_its_layer(studio):
    studio.open("[model]\nhidden = [5, 2, 1]", step=20)
    studio.tab("Hidden space")
    view = studio.view("hidden")
    for layer, text in enumerate(["Inputs (2)", "Layer 1 (5)", "Layer 2 (2)", "Layer 3 (1)", "Output (1)"], start=-1):
        studio.choose(view.layer, text)
        view.grab()
        assert (view.plot.space.layer, view.plot.space.outputs is not None) == (layer, "(2)" in text)
    studio.do(Set({"model.hidden": []}))
    assert view.plot.space.layer == 0


class Paints(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


AWKWARD = {
    "one input": 'source = "points"\nx = [1, 2, 3]\ny = ["a", "b", "a"]',
    "one point": 'source = "points"\nx = [1]\ny = [5]',
    "two targets": 'source = "points"\nx = [[1, 2], [2, 1]]\ny = [[1, 2], [3, 5]]',
    "categories": 'source = "penguins"\ntarget = "body_mass_g"\nfeatures = ["island"]',
    "twenty classes": "classes = 20",
    "a map": 'source = "pasted"\ntext = "lat,lon,rain\\n50,8,1.5\\n51,9,2.5\\n49,7,4"',
    "digits": 'source = "mnist"\nsamples = 200\n[model]\nhidden = []',
}


@pytest.mark.parametrize("data", AWKWARD.values(), ids=AWKWARD)
def test_every_tab_paints_awkward_data_names_its_controls_and_then_rests(studio, data):
    studio.open(f"[data]\n{data}", step=5)
    for_real_data = ("Digits", "Confusion", "Fit", "Map", "Mistakes", "Hidden space")
    titles = [tab.title for tab in ARRANGEMENTS if tab.title in for_real_data and tab.applies(studio.frame.description)]
    assert len(titles) == 2
    for title in titles:
        studio.tab(title)
        stage, paints = studio.window.studio.stage, Paints()
        stage.grab()
        studio.qtbot.wait(30)
        for widget in stage.findChildren(QWidget):
            widget.installEventFilter(paints)
            if isinstance(widget, QAbstractButton | QComboBox) and widget.isVisible():
                assert widget.toolTip()
                assert widget.accessibleName()
        studio.qtbot.wait(80)
        assert paints.count == 0
