import csv
import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from nnviz.export.code.program import Program
from nnviz.export.tables import final_scores
from nnviz.spec.refusal import Refusal
from nnviz.training.scoring import predict
from tests.export.exporting import NASTY, SMALL, export, nasty_table, saved
from tests.oracle import experiments

METHODS = ["sgd", "adam", "rmsprop", "adagrad"]
CHANGES = (
    SMALL
    + """
[model]
hidden = [5, 4]
"""
    + "".join(
        f"[[changes]]\nstep = {step}\n{change}\n"
        for step, change in [
            (0, "edits = [{layer = 1, unit = 0, value = 0.25}]"),
            (4, "training.learning_rate = 0.01\ntraining.momentum = 0.8\ntraining.nesterov = true"),
            (7, "training.batch_size = 4\nobjective.l2 = 0.01"),
            (9, 'training.method = "rmsprop"\ntraining.momentum = 0.0'),
            (12, 'training.momentum = 0.5\nmodel.activation = ["sine", "gelu"]'),
            (15, "remove = {layer = 0, unit = 1}"),
            (15, "edits = [{layer = 0, unit = 2, input = 1, value = -1.5}]"),
            (18, "model.dropout = 0.2\ntraining.decay = 0.1"),
            (20, 'data.noise = 0.3\ntraining.batch_size = "all"'),
            (23, 'insert = {layer = 1, units = 3}\ntraining.method = "adam"'),
            (26, 'data.features = ["x2", "x1*x2", "x1"]\nobjective.loss = "squared"\nobjective.l1 = 0.01'),
            (29, 'model.train_biases = false\nobjective.reduction = "sum"'),
            (32, 'model.output = "softmax"\nmodel.train_biases = true\nobjective.penalize_biases = true'),
            (40, "edits = [{layer = 0, unit = 0, input = 0, value = 2.0}]"),
            (41, "edits = [{layer = 0, unit = 0, input = 0, value = 9.0}]"),
        ]
    )
)


def ran(source):
    """What the code leaves behind, with the loss on its last line."""
    lines = []
    names = {"print": lines.append}
    try:
        exec(source, names)
    finally:
        torch.set_default_dtype(torch.float32)
    name, _, value = lines[-1].partition("=")
    assert name == "train_loss"
    return names, float(value)


def check_both_styles(run):
    loss = final_scores(run).train_loss
    for is_exact in (False, True):
        names, reached = ran("\n".join(code for _, code in Program(run, loss, is_exact).cells()[1:]))
        assert reached == pytest.approx(loss, abs=1e-9)
    assert np.array_equal(names["flat"].numpy(), run.trainer.state().parameters)


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=12)
@given(data=st.data())
def test_any_network_is_repeated_by_autograd_and_bit_for_bit_by_hand(method, data):
    check_both_styles(saved(data.draw(experiments(method)), 15).runs["current"])


def test_every_kind_of_change_is_repeated():
    check_both_styles(saved(CHANGES, 40).runs["current"])


def test_the_script_runs_on_its_own_and_ends_with_nnvizs_loss(nnviz, tmp_path):
    (tmp_path / "e.toml").write_text(CHANGES)
    assert nnviz("export", tmp_path / "e.toml", tmp_path / "run.py", "--steps", 60)[0] == 0
    loss = json.loads(nnviz("train", tmp_path / "e.toml", "--steps", 60, "--json")[1])["train_loss"]
    alone = "import runpy, sys; sys.modules['nnviz'] = None; runpy.run_path('run.py')"
    printed = subprocess.run([sys.executable, "-c", alone], cwd=tmp_path, capture_output=True, text=True, check=True)
    name, value = printed.stdout.splitlines()[-1].split("=")
    assert (name, float(value), printed.stderr) == ("train_loss", pytest.approx(loss, abs=1e-6), "")
    assert "loss.backward()" in (tmp_path / "run.py").read_text()


def test_a_run_that_magnifies_rounding_gets_backprop_written_out(tmp_path):
    source = saved('[model]\nhidden = [8, 8]\ndtype = "float32"\n[training]\nlearning_rate = 3.0', 400)
    code = export(source, tmp_path / "run.py").read_text()
    assert "def backpropagate" in code
    assert ran(code)[1] == pytest.approx(final_scores(source.runs["current"]).train_loss, abs=1e-6)


def test_a_notebook_of_a_large_table_reports_the_loss_in_the_targets_units(tmp_path):
    source = saved('[data]\nsource = "california"\nsamples = 1500', 20)
    cells = json.loads(export(source, tmp_path / "run.ipynb").read_text())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    assert "unpack(" in code
    assert ran(code)[1] == pytest.approx(final_scores(source.runs["current"]).train_loss, rel=1e-12)


@pytest.mark.parametrize(
    ("toml", "named"),
    [
        ('[training]\nmethod = "hmc"', "hmc"),
        ('[model]\nkind = "radial"', "radial"),
        ('[model]\nkind = "surface"', "surface"),
        ('[[changes]]\nstep = 1\ntraining.method = "probe"', "probe"),
    ],
)
def test_what_a_script_cannot_repeat_is_refused_by_name(tmp_path, toml, named):
    with pytest.raises(Refusal, match=named):
        export(saved(toml, 2), tmp_path / "run.py")
    assert not list(tmp_path.iterdir())


def test_names_stay_text_in_code_and_in_csv(tmp_path):
    source = saved(nasty_table(tmp_path), 3)
    names, _ = ran(export(source, tmp_path / "run.py").read_text())
    assert sorted(names["FEATURES"] + names["CLASSES"]) == sorted(NASTY)
    header, *rows = csv.reader(export(source, tmp_path / "data.csv", what="data").read_text().splitlines())
    assert header[1:3] == ["'" + NASTY[0], NASTY[1]]
    assert {row[3] for row in rows} == {NASTY[2], "'" + NASTY[3]}
    assert min(float(row[2]) for row in rows) < 0  # numbers stay numbers


def test_the_table_being_trained_on_is_not_written_over(tmp_path):
    with pytest.raises(Refusal, match="being trained on"):
        export(saved(nasty_table(tmp_path)), tmp_path / "table.csv")


def test_the_weights_load_into_a_plain_sequential(tmp_path):
    source = saved(SMALL, 30)
    model = nn.Sequential(nn.Linear(2, 4), nn.Tanh(), nn.Linear(4, 2), nn.Tanh(), nn.Linear(2, 1)).double()
    model.load_state_dict(torch.load(export(source, tmp_path / "w.pt"), weights_only=True))
    run = source.runs["current"]
    x = run.problem.dataset.test.x
    assert np.allclose(model(torch.tensor(x)).sigmoid().detach(), predict(run.problem, run.trainer.model, x))


def test_the_history_runs_from_the_first_step_to_the_one_asked_for(tmp_path):
    source = saved(SMALL, 90)
    rows = list(csv.DictReader(export(source, tmp_path / "h.csv", steps=50).read_text().splitlines()))
    for row in (rows[0], rows[7], rows[-1]):
        assert float(row["train_loss"]) == final_scores(saved(SMALL, int(row["step"])).runs["current"]).train_loss
    assert (rows[0]["step"], rows[-1]["step"], source.runs["current"].step) == ("0", "50", 90)


def test_a_samplers_kept_states_are_its_samples(tmp_path):
    source = saved(SMALL + '[training]\nmethod = "langevin"\nburn_in = 10\nthin = 5', 30)
    table = np.loadtxt(export(source, tmp_path / "s.csv", what="samples"), delimiter=",", skiprows=1)
    assert table[:, 0].tolist() == [15, 20, 25, 30]
    assert np.array_equal(table[-1, 1:], source.runs["current"].trainer.state().parameters)
