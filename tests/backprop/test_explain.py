import json
import subprocess
import sys

import pytest

from nnviz.assets import asset

MAZUR = str(asset("examples", "mazur.toml"))


def test_it_prints_mazurs_derivation_without_loading_qt():
    script = "import sys; from nnviz.cli import main; main(); assert 'PySide6' not in sys.modules"
    command = [sys.executable, "-X", "utf8", "-c", script, "explain", MAZUR, "--weight", "1,0,0", "--notation", "mazur"]
    text = " ".join(subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.split())
    assert "∂E/∂w5 = ∂E/∂out_o1 × ∂out_o1/∂net_o1 × ∂net_o1/∂w5" in text
    assert "0.082167041 = 0.741365070 × 0.186815602 × 0.593269992" in text


def test_before_and_after_are_the_weights_that_train_gives_also_from_a_later_saved_run(nnviz, tmp_path):
    file, saved = asset("examples", "spiral.toml"), tmp_path / "run.nnviz"
    reports = [json.loads(nnviz("train", file, "--steps", steps, "--json", "--save", saved)[1]) for steps in (9, 10)]
    for source in (file, saved):
        found = json.loads(nnviz("explain", source, "--steps", 9, "--weight", "1,2,3", "--json")[1])
        assert [found["before"], found["after"]] == [report["weights"][1][2][3] for report in reports]


def test_a_bias_that_is_not_trained_stays(nnviz):
    found = json.loads(nnviz("explain", MAZUR, "--bias", "0,1", "--json")[1])
    assert (found["before"], found["gradient"], found["after"]) == (0.35, 0, 0.35)


def test_a_run_that_blows_up_first_has_no_such_update(nnviz, tmp_path):
    file = tmp_path / "wild.toml"
    file.write_text('[data]\nsource = "plane"\n[model]\nhidden = []\n[training]\nlearning_rate = 9')
    status, out, _ = nnviz("explain", file, "--steps", 5000, "--weight", "0,0,0", "--json")
    assert (status, json.loads(out)["gradient"]) == (0, None)
    assert "has diverged" in json.loads(out)["stopped"]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ([MAZUR], "give either"),
        ([MAZUR, "--weight", "0,0"], "needs 3 whole numbers"),
        ([MAZUR, "--weight", "0,-1,0"], "needs 3 whole numbers"),
        ([MAZUR, "--weight", "2,0,0"], "layers 0 to 1"),
        ([MAZUR, "--weight", "1,0,2"], "inputs 0 to 1"),
        ([MAZUR, "--bias", "0,0", "--sample", "1"], "samples 0 to 0"),
        ([asset("examples", "bowl.toml"), "--weight", "0,0,0"], "needs a network"),
    ],
)
def test_bad_input_is_refused_in_one_line(nnviz, arguments, reason):
    status, out, error = nnviz("explain", *arguments)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert reason in error
