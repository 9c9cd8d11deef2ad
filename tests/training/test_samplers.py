import json

import numpy as np
import pytest

from nnviz.assets import asset
from nnviz.messages.frames import CURRENT
from nnviz.spec.files import parse
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Scene
from nnviz.training.chain import Keeping, effective_sample_size
from nnviz.training.run_file import copies_of_runs, open_run, save_run
from nnviz.training.trainer import next_update
from tests.runs import run_of, vector

POINTS = asset("examples", "mackay.toml").read_text().split("[objective]")[0]


def sampler(method, keep="burn_in = 10\nthin = 5"):
    return f'{POINTS}[training]\nmethod = "{method}"\nlearning_rate = 0.01\n{keep}\n'


def test_a_sampler_defaults_to_a_posterior():
    experiment = parse('training.method = "hmc"')
    assert (experiment.objective.reduction, experiment.objective.l2, experiment.training.batch_size) == (
        "sum",
        0.01,
        "all",
    )
    assert experiment.objective.penalize_biases


@pytest.mark.parametrize(
    "asked", ['objective.reduction = "mean"', "training.batch_size = 10", "model.dropout = 0.1", "objective.l2 = 0.0"]
)
def test_a_file_that_asks_a_sampler_for_anything_else_is_refused(asked):
    with pytest.raises(Refusal, match=asked.split()[0] + " must be"):
        parse(f'training.method = "langevin"\n{asked}')


def test_langevin_accepts_as_mackay_found_and_predicts_by_its_kept_samples(nnviz, tmp_path):
    (path := tmp_path / "a.toml").write_text(sampler("langevin", "burn_in = 2000\nthin = 200"))
    result = json.loads(
        nnviz("train", path, "--steps", 8000, "--json", "--predict", "1,9.5", "--save", tmp_path / "a.nnviz")[1]
    )
    assert 0.90 <= result["acceptance"] <= 0.96
    steps, states = open_run(tmp_path / "a.nnviz").runs[CURRENT].kept_samples()
    assert steps.tolist() == list(range(2200, 8001, 200))
    assert result["predictions"] == [[pytest.approx(np.mean(1 / (1 + np.exp(-states @ [1, 9.5, 1]))))]]
    assert "no sample is kept before step 2,200" in nnviz("train", path, "--steps", 9, "--predict", "1,2")[2]


@pytest.mark.parametrize(("method", "rate", "steps"), [("langevin", 0.15, 6000), ("hmc", 0.05, 1200)])
def test_a_sampler_recovers_a_known_gaussian(method, rate, steps):
    # A linear fit under squared error has a Gaussian posterior, of precision 2 X'X + l2.
    x, y = np.array([[0.0, 1], [1, 1], [0.5, 1]]), np.array([0.3, 2.2, 1.0])
    data = f'data = {{source = "points", x = {x[:, 0].tolist()}, y = {y.tolist()}}}\n'
    data += "model.hidden = []\nobjective.l2 = 1.0\n"
    run = run_of(data + f'training = {{method = "{method}", learning_rate = {rate}, burn_in = 20, thin = 1}}', steps)
    covariance, states = np.linalg.inv(2 * x.T @ x + np.eye(2)), run.kept_samples()[1]
    assert states.mean(axis=0) == pytest.approx(covariance @ (2 * x.T @ y), abs=0.1)
    assert np.cov(states.T) == pytest.approx(covariance, abs=0.08)


@pytest.mark.parametrize("method", ["langevin", "hmc"])
def test_a_chain_rewinds_and_previews_exactly(method, tmp_path):
    run = run_of(sampler(method), 33)
    preview, kept = next_update(run.problem, run.trainer.state()), run.kept_samples()[1]
    save_run(copies_of_runs(Scene().having(experiment=run.experiment), {CURRENT: run}), tmp_path / "a.nnviz")
    reopened = open_run(tmp_path / "a.nnviz").runs[CURRENT]
    for each in (run, reopened):
        each.seek(21)
        assert np.array_equal(each.kept_samples()[1], kept[:2])
        each.seek(34)
        assert np.array_equal(vector(each), preview.after)


def test_a_proposal_is_the_drift_plus_the_noise_and_a_rejected_one_leaves_the_state():
    run, verdicts = run_of(sampler("langevin").replace("0.01", "0.03")), set()
    for _ in range(60):
        before, update = vector(run), next_update(run.problem, run.trainer.state())
        drift, noise, path, _, is_accepted = update.proposal
        assert drift == pytest.approx(-0.03 * update.gradient)
        assert path[-1] == pytest.approx(before + drift + noise)
        run.advance(1)
        assert np.array_equal(vector(run), path[-1] if is_accepted else before)
        verdicts.add(is_accepted)
    assert verdicts == {True, False}


def test_another_prior_starts_another_chain():
    run = run_of(sampler("langevin") + "[[changes]]\nstep = 50\nobjective.l2 = 1.0", 72)
    assert run.kept_samples()[0].tolist() == [65, 70]
    run.seek(27)
    assert run.kept_samples()[0].tolist() == [15, 20, 25]


def test_a_very_long_chain_keeps_evenly_spaced_samples_in_bounded_room():
    rule, steps = Keeping(first=7, thin=3, room=32), [0]
    while steps[-1] < 10**7:
        steps.append(rule.next_after(steps[-1]))
    counted = np.array(steps)[rule.among(np.array(steps), steps[-1])]
    assert len(steps) < 400
    assert len(counted) >= 16
    assert len(set(np.diff(counted))) == 1


def test_the_effective_sample_size_of_a_correlated_chain():
    chain = np.random.default_rng(0).standard_normal(400_000)
    for i in range(1, len(chain)):
        chain[i] += 0.8 * chain[i - 1]
    assert effective_sample_size(chain[:, None]) == pytest.approx(400_000 * 0.2 / 1.8, rel=0.1)
