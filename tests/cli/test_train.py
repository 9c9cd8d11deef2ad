import json
import subprocess
import sys

import numpy as np
import pytest

from nnviz.assets import asset

MACKAY = asset("examples", "mackay.toml").read_text()


@pytest.fixture
def train(nnviz, tmp_path):
    def run(toml, *arguments):
        (path := tmp_path / "experiment.toml").write_text(toml)
        status, out, _ = nnviz("train", path, "--json", *arguments)
        assert status == 0
        return json.loads(out, parse_constant=pytest.fail)

    return run


def test_mazurs_step(train):
    mazur = asset("examples", "mazur.toml").read_text()
    before, after = train(mazur, "--steps", 0, "--predict", "0.05,0.1"), train(mazur, "--steps", 1)
    assert before["predictions"] == [pytest.approx([0.75136507, 0.772928465], abs=5e-9)]
    assert before["train_loss"] == pytest.approx(0.298371109, abs=5e-10)
    published = [0.149780716, 0.19956143, 0.24975114, 0.29950229, 0.35891648, 0.408666186, 0.511301270, 0.561370121]
    assert np.ravel(after["weights"]) == pytest.approx(published, abs=5e-9)
    assert after["biases"] == [[0.35, 0.35], [0.6, 0.6]]
    assert after["train_loss"] == pytest.approx(0.2910277737, abs=5e-11)
    assert [after[key] for key in ("test_loss", "train_accuracy", "test_accuracy", "stopped")] == [None] * 4


@pytest.mark.parametrize(
    ("alpha", "steps", "expected"),
    [
        (0.0, 500, [-3.463130, 0.641751, 0.026041]),
        (0.0, 40_000, [-27.895478, 2.751034, 2.638531]),
        (0.01, 40_000, [-10.675968, 1.228335, 0.841625]),
        (1.0, 3_000, [-0.903048, 0.404585, -0.209598]),
    ],
)
def test_mackays_descent(train, alpha, steps, expected):
    result = train(MACKAY.replace("[objective]", f"[objective]\nl2 = {alpha}"), "--steps", steps)
    assert [*result["biases"][0], *result["weights"][0][0]] == pytest.approx(expected, abs=5e-7)
    assert result["stopped"] is None
    if (alpha, steps) == (0, 40_000):
        assert result["train_loss"] == pytest.approx(0.674101, abs=5e-7)


@pytest.mark.parametrize("standardize", ["true", "false"])
def test_predictions_are_in_the_targets_own_units(train, standardize):
    line = f'data = {{source = "points", x = [1, 2, 3], y = [2, 4, 6], standardize = {standardize}}}\nmodel.hidden = []'
    result = train(line, "--steps", 3000, "--predict", "4", "--predict", "-1")
    assert np.ravel(result["predictions"]) == pytest.approx([8, -2], abs=1e-6)


@pytest.mark.parametrize("source", ["iris", "penguins"])
def test_real_data_is_learned(train, source):
    assert train(f'data.source = "{source}"\nmodel.hidden = [8]', "--epochs", 100)["test_accuracy"] > 0.9


def test_epochs_are_counted_through_a_change_of_batch_size(train):
    result = train("[[changes]]\nstep = 30\ntraining.batch_size = 100", "--epochs", 3)
    assert (result["steps"], result["epochs"]) == (30 + 2 + 3, 3)


def test_divergence_is_a_result(train):
    result = train('data.source = "plane"\nmodel.hidden = []\ntraining.learning_rate = 5.0', "--steps", 1000)
    assert "learning rate" in result["stopped"]
    assert result["steps"] < 1000
    assert result["train_loss"] > 1


def test_a_table_trains_as_it_is(nnviz, tmp_path):
    rows = "".join(f"{x},{'short' if x < 20 else 'tall'}\n" for x in range(40))
    (table := tmp_path / "trees.csv").write_text(f"height,kind\n{rows}")
    status, out, _ = nnviz("train", table, "--epochs", 100, "--predict", 39)
    assert status == 0
    assert "P(tall) = 0.9" in out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["train", "absent.toml", "--steps", 1], "absent.toml: there is no such file"),
        (["absent.toml"], "absent.toml: there is no such file"),
        (["train", asset("examples", "mazur.toml")], "--steps or --epochs"),
        (["train", asset("examples", "mazur.toml"), "--steps", -1], "--steps"),
        (["train", asset("examples", "mazur.toml"), "--steps", 1, "--predict", "1"], "needs 2 values"),
        (["train", asset("examples", "mazur.toml"), "--steps", 1, "--predict", "1,nan"], "'x2' must be a number"),
        (["train", asset("examples"), "--steps", 1], "is not a file"),
    ],
)
def test_bad_input_gives_status_2_and_one_line(nnviz, arguments, words):
    status, out, err = nnviz(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err


def test_train_does_not_import_qt():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "nnviz",
        "train",
        asset("examples", "mazur.toml"),
        "--steps",
        "1",
    ]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "nnviz.training.run" in imports
    assert "PySide6" not in imports
