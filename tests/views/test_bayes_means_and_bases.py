import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF

from nnviz.assets import asset
from nnviz.views.bayes.neuron import NeuronLines
from nnviz.views.class_means.regions import RegionsOverlay
from nnviz.views.intents import Set
from nnviz.views.radial.bases import BasesOverlay


def example(name):
    return asset("examples", f"{name}.toml").read_text()


def pixel_at(plot, place):
    return QPointF(plot.in_widget(QPointF(*plot.mapping().pixels(np.array(place, float)))))


def addon(studio, kind):
    return next(each for each in studio.view("boundary").addons if isinstance(each, kind))


def test_choosing_a_sampler_sets_what_it_needs_and_says_so(studio):
    studio.choose(studio.panel.rows["training.method"].editor, "Langevin")
    objective = studio.frame.settings.objective
    assert (objective.reduction, objective.l2, studio.frame.settings.training.batch_size) == ("sum", 0.01, "all")
    assert "Batch size: all" in studio.banner.words.text()


def test_the_gallery_fills_and_a_dragged_probe_reads_all_four_predictions(studio):
    studio.open(example("langevin") + "burn_in = 100\nthin = 50")
    studio.tab("Bayes")
    view = studio.view("predictions")
    assert "first sample is kept at step 150" in view.panels["samples"].map.result.reason
    studio.seek(420)
    assert [sample.step for sample in studio.view("samples").gallery.result.maps] == [150, 200, 250, 300, 350, 400]
    plot = view.panels["laplace"].plot
    studio.drag(
        plot.viewport(), [pixel_at(plot, view.probes[1].at), pixel_at(plot, (3, 8)), pixel_at(plot, (4.5, 4.470169))]
    )
    values = {belief: float(panel.values()[1]) for belief, panel in view.panels.items()}
    assert [values[belief] for belief in ("optimum", "laplace", "exact")] == pytest.approx(
        [0.2, 0.252, 0.184], abs=0.02
    )
    view.ask_for_a_name(1, QPoint(20, 20))
    studio.type(view.field, "Near")
    assert [probe.name for probe in studio.session.scene.theory.probes] == ["A", "Near"]


def test_slow_motion_shows_the_proposal_that_the_next_step_takes(studio):
    studio.open(example("langevin"), step=50)
    studio.tab("Bayes")
    view = studio.view("posterior")
    studio.click(view.slow)
    before, pictures = view.chain.result, set()
    for _ in range(4):
        assert studio.frame.step == 50
        pictures.add(bytes(view.plot.grab().toImage().constBits()))
        studio.click(view.next)
    assert (len(pictures), studio.frame.step) == (4, 51)
    assert np.array_equal(
        view.chain.result.here, before.attempt.path[-1] if before.attempt.is_accepted else before.here
    )


def test_the_neurons_surface_and_lines_are_its_own(studio):
    studio.open(example("mackay"), step=500)
    studio.tab("Neuron")
    tilt = addon(studio, NeuronLines).tilt.result
    assert [tilt.at_origin, *tilt.slope] == pytest.approx([-3.463130, 0.641751, 0.026041], abs=1e-6)
    relief = studio.view("sigmoid").solid.relief
    corner = tilt.at_origin + tilt.slope @ [relief.rect.right, relief.rect.top]
    assert relief.heights[-1, -1] == pytest.approx(1 / (1 + np.exp(-corner)), abs=1e-6)


def test_dragging_a_centre_moves_the_data_and_its_region(studio):
    studio.open('data = {source = "gaussian_mixture", classes = 3, centres = [[-5, 0], [5, 0], [0, 6]]}', step=10)
    studio.tab("Means")
    overlay, plot = addon(studio, RegionsOverlay), studio.view("boundary").plot
    studio.click(overlay.button)
    assert overlay.regions.result.bayes_error < 0.001
    studio.drag(plot.viewport(), [pixel_at(plot, place) for place in ((5, 0), (0, 0), (-4.5, 0))])
    points = studio.view("boundary").points.result
    assert points.train_x[points.train_y == 1].mean(axis=0) == pytest.approx([-4.5, 0], abs=0.3)
    assert overlay.regions.result.bayes_error > 0.05
    priors = overlay.regions.result.priors
    overlay.grips.wheeled.emit(2, 3)
    studio.settle()
    assert overlay.regions.result.priors[2] > priors[2]
    studio.do(Set({"data.classes": 4}))
    assert (len(overlay.regions.result.centres), studio.frame.step) == (4, 10)


def test_bases_are_dragged_added_and_removed_on_the_plane(studio, monkeypatch):
    monkeypatch.setattr("nnviz.analysis.radial.data_needed._STEPS", 2)
    studio.open(example("bases"), step=30)
    overlay, plot = addon(studio, BasesOverlay), studio.view("boundary").plot
    home = plot.visible_rect()
    empty = (home.left + 3, home.bottom + 3)
    studio.drag(plot.viewport(), [pixel_at(plot, place) for place in (overlay.bases.result.centres[2], (0, 0), empty)])
    bases = overlay.bases.result
    assert bases.centres[2] == pytest.approx(empty, abs=0.2)
    distances = np.linalg.norm((bases.fit_places - bases.centres[2]) / bases.unit, axis=1)
    assert bases.fits == pytest.approx(np.exp(-(distances**2) / (2 * bases.radii[2] ** 2)))
    corner = (home.right - 2, home.top - 2)
    studio.double_click(plot.viewport(), pixel_at(plot, corner))
    assert overlay.bases.result.centres[10] == pytest.approx(corner, abs=0.2)
    overlay.remove(0)
    studio.settle()
    assert np.array_equal(overlay.bases.result.centres[:9], bases.centres[1:])
    studio.click(studio.view("data_needed").race)
    assert [entry.text for entry in studio.view("data_needed").legend.entries] == [
        "Radial bases: 40 parameters",
        "Network: 41 parameters",
    ]


def test_a_race_that_the_settings_forbid_is_refused_and_stops_no_view(studio, monkeypatch):
    monkeypatch.setattr("nnviz.analysis.radial.data_needed._STEPS", 2)
    studio.open(example("bases").replace("adam", "langevin") + "[objective]\npenalize_biases = false")
    studio.click(studio.view("data_needed").race)
    assert studio.banner.words.text().startswith("Race: objective.penalize_biases must be true")
    assert not studio.session.scene.comparisons.rivals


def test_a_basis_dragged_out_of_all_range_is_refused(studio):
    studio.open(example("bases"), step=5)
    overlay = addon(studio, BasesOverlay)
    before = overlay.bases.result.centres
    overlay._drag(0, np.inf, 0)
    studio.settle()
    assert "value" in studio.banner.words.text()
    assert np.array_equal(overlay.bases.result.centres, before)


def test_the_posteriors_legend_names_samples_only_for_a_sampler(studio):
    studio.open(example("langevin"))
    studio.tab("Bayes")
    legend = studio.view("posterior").legend
    assert legend.entries[0].text == "Samples"
    studio.do(Set({"training.method": "sgd"}))
    assert legend.entries[0].text == "Exact posterior"
