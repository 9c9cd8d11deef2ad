import math

import numpy as np
import pytest
import torch

from nnviz.analysis.catalogue import answer
from nnviz.analysis.radial.data_needed import TrainingSubset
from nnviz.assets import asset
from nnviz.data.mixtures import density_of
from nnviz.messages.class_means import EmbeddingRequest, MeansRequest, RegionsRequest
from nnviz.messages.description import Rect
from nnviz.messages.radial import DataNeededRequest
from nnviz.spec.files import parse
from nnviz.spec.refusal import Refusal
from tests.runs import run_of, weights

RECIPE = asset("examples", "means.toml").read_text()
GIVEN = 'source = "gaussian_mixture"\nclasses = 3\nnoise = 1.5\ncentres = [[0, 0], [3, 1], [-1, 4]]\npriors = [1, 2, 5]'


@pytest.mark.parametrize(("noise", "low", "high"), [(5.0, 0.98, 1.0), (0.5, 0.0, 0.98)])
def test_regulated_weights_follow_the_means_under_weak_dependence_and_the_figure_is_honest(noise, low, high):
    run = run_of(RECIPE.replace("[data]", f"[data]\nnoise = {noise}"), 10_000)
    means, train = answer(MeansRequest("regulated", 4), run), run.problem.dataset.train
    class_means = np.array([train.x[train.y == k].mean(axis=0) for k in range(8)])
    over_rows = [np.corrcoef(weights(run, 0)[train.y, d], class_means[train.y, d])[0, 1] for d in range(2)]
    assert means.correlations == pytest.approx(over_rows)
    assert low <= min(over_rows) <= high
    assert means.over_time.values[-1] == pytest.approx(over_rows)
    assert (means.weights[train.y].mean(axis=0), means.weights[train.y].var(axis=0)) == (
        pytest.approx(0),
        pytest.approx(1),
    )


@pytest.mark.parametrize("hidden", [[], [3]])
def test_the_h_score_and_the_correction_are_of_what_the_last_layer_sees(hidden):
    run = run_of(f'data.source = "iris"\nmodel.hidden = {hidden}', 300)
    x, y = run.problem.rows("train").x.numpy(), run.problem.dataset.train.y
    features = (
        np.tanh(x @ weights(run, 0).T + run.problem.shape.biases(run.trainer.state().parameters, 0)) if hidden else x
    )
    d = np.array([features[y == k].mean(axis=0) for k in range(3)]) - features.mean(axis=0)
    corrected = d @ np.linalg.inv(np.cov(features.T, bias=True))
    means = answer(MeansRequest("corrected", 4), run)
    assert means.h_score == pytest.approx((d * corrected).sum(axis=1)[y].mean() / 2)
    assert means.means == pytest.approx(corrected / corrected[y].std(axis=0))


def test_features_and_class_vectors_keep_their_dot_products():
    run = run_of('data.source = "iris"\nmodel.hidden = [5]', 300)
    embedding = answer(EmbeddingRequest(), run)
    scores = run.trainer.model.forward(run.problem.rows("train").x).sums.numpy()
    scores = scores - scores.mean(axis=0) - scores.mean(axis=1, keepdims=True) + scores.mean()
    assert embedding.features @ embedding.class_vectors.T == pytest.approx(scores)


@pytest.mark.parametrize(
    ("data", "rect"),
    [
        (GIVEN, Rect(-5, 6, -4, 7)),
        ('source = "clusters"\nsizes = "random"\nform = "elongated"', Rect(-20, 20, -20, 20)),
        ('source = "dirichlet"', Rect(-0.1, 0.1, -0.1, 0.1)),
    ],
)
def test_map_regions_match_torchs_own_densities(data, rect):
    run = run_of(f"[data]\n{data}")
    density, outputs = density_of(run.problem.settings.data, 0), answer(RegionsRequest(None, rect), run).map.outputs
    grid = np.stack(np.meshgrid(np.linspace(*rect[:2], len(outputs)), np.linspace(*rect[2:], len(outputs))), axis=-1)
    if "dirichlet" in data:
        kinds = torch.distributions.Dirichlet(torch.tensor(density.concentrations))
        two = torch.tensor(grid) + (torch.tensor(density.priors) @ kinds.mean)[:2]
        likelihoods = kinds.log_prob(torch.cat([two, 1 - two.sum(2, keepdim=True)], 2)[:, :, None])
    else:
        blobs = torch.distributions.Normal(torch.tensor(density.centres), torch.tensor(density.spreads))
        likelihoods = (
            blobs.log_prob(torch.tensor(grid)[:, :, None]).sum(3).unflatten(2, (len(density.priors), -1)).logsumexp(3)
        )
    assert outputs == pytest.approx((likelihoods + torch.tensor(density.priors).log()).softmax(2).numpy(), abs=1e-5)


def test_the_bayes_error_of_two_gaussians():
    run = run_of(
        'data = {source = "gaussian_mixture", classes = 2, noise = 2.0, centres = [[0, 0], [3, 0]], priors = [1, 1]}'
    )
    exact = math.erfc(0.75 / math.sqrt(2)) / 2
    assert answer(RegionsRequest(None, Rect(0, 1, 0, 1)), run).bayes_error == pytest.approx(exact, abs=0.002)


def test_a_mixture_has_the_centres_priors_and_noise_that_it_is_given():
    train = run_of(f"[data]\n{GIVEN}\nsamples = 40000\ntest_fraction = 0.0").problem.dataset.train
    assert np.bincount(train.y) / len(train) == pytest.approx([1 / 8, 2 / 8, 5 / 8], abs=0.01)
    assert train.x[train.y == 1].mean(axis=0) == pytest.approx([3, 1], abs=0.05)
    assert train.x[train.y == 2].std(axis=0) == pytest.approx([1.5, 1.5], abs=0.03)
    assert run_of('data = {source = "gaussian_mixture", dimensions = 3}').problem.shape.widths == (3, 4, 2, 8)
    with pytest.raises(Refusal, match="centres needs 2 rows of 2"):
        parse(f"[data]\n{GIVEN}".replace("classes = 3", "classes = 2"))


def test_cluster_variations():
    def density(keys):
        return density_of(parse(f'data = {{source = "clusters", {keys}}}').data, 0)

    assert set(density('sizes = "two"').spreads.ravel()) == {1, 2}
    assert set(density("on_a_grid = true").centres.ravel()) <= {-10, 0, 10}
    square = density('form = "square", clusters = 1')
    x, y = square.draw(6000, 0)
    assert np.abs(x - square.centres[y]).max() == pytest.approx(3**0.5, abs=0.01)


def test_more_rows_give_a_lower_test_error():
    needed = answer(DataNeededRequest(), run_of(asset("examples", "bases.toml").read_text()))
    assert (needed.draws, needed.rows.tolist()) == (8, [16, 32, 64, 128, 256])
    assert needed.errors[-1] < needed.errors[0] - 0.05
    assert needed.doubts[0] > 3 * needed.doubts[-1] > 0


def test_each_draw_trains_on_other_rows_of_one_world():
    data = parse("data = { source = 'clusters', seed = 3, samples = 4000, test_fraction = 0.5 }").data
    first, second = (TrainingSubset(data, 16).dataset(data, seed) for seed in (0, 1))
    assert (len(first.train), len(second.train)) == (16, 16)
    assert not set(first.train.x[:, 0]) & set(second.train.x[:, 0])
    assert np.array_equal(first.test.x, second.test.x)
