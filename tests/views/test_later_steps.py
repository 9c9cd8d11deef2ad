"""After a rewind, curves keep the later steps in a lighter tone."""

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor

from nnviz.messages.commands import Step
from nnviz.spec.comparisons import Comparisons
from nnviz.spec.lesson import Place
from nnviz.spec.lesson_files import read_lesson
from nnviz.views.intents import Set, Show
from nnviz.views.notation import number
from tests.export.exporting import SMALL, export, pixels, pixels_in, saved
from tests.lessons.lecturer import Lecturer

TINY = {"view": "loss", "width": 480, "height": 320}
GOING_BACK = """
title = "Going back"

[[slides]]
title = "Train"
experiment.data = { source = "blobs", samples = 40 }
views = ["loss"]

[[slides.actions]]
play = 60
seconds = 0.1

[[slides.actions]]
step = 20

[[slides]]
title = "Further"
step = 200
"""


def point(plot, x, y):
    mapping = plot.mapping()
    across, down = mapping.x.position(np.array(float(x))), mapping.y.position(np.array(float(y)))
    return plot.in_widget(QPointF(float(mapping.across(across)), float(mapping.down(down))))


def darkness(plot, x, y):
    """How far from white the strongest colour near a place is, from 0 to 255."""
    picture, middle = plot.grab().toImage(), point(plot, x, y)
    near = [QColor(picture.pixel(middle + QPoint(i, j))) for i in (-1, 0, 1) for j in (-1, 0, 1)]
    return 255 - min(min(colour.red(), colour.green(), colour.blue()) for colour in near)


def loss(studio):
    view = studio.view("loss")
    return view.losses.plot, view.curves, lambda track: (track.steps, track.values[:, 0])


def accuracy(studio):
    view = studio.view("loss")
    return view.accuracies.plot, view.curves, lambda track: (track.steps, track.values[:, 3])


def weights(studio):
    studio.open("model.hidden = []\ndata.source = 'moons'")
    view = studio.view("weights")
    return view.plot, view.trails, lambda track: (track.steps, track.values[:, 1])


def plane(studio):
    view = studio.view("weights")
    studio.click(view.mode.buttons["plane"])
    return view.plot, view.trails, lambda track: track.values.T


def gradients(studio):
    studio.tab("Health")
    view = studio.view("gradient_sizes")
    return view.plot, view.sizes, lambda _: (view.drawn.steps, view.drawn.values[:, 0])


def track_of(feed):
    return getattr(feed.result, "track", feed.result)


@pytest.mark.parametrize("curves", [loss, accuracy, weights, plane, gradients])
def test_later_steps_stay_lighter_on_axes_that_hold_still_until_an_edit_discards_them(studio, curves):
    plot, feed, columns = curves(studio)
    studio.seek(1013)  # no recorded step, and just past the end of a shorter axis
    x, y = (column[-12] for column in columns(track_of(feed)))
    mapping, full = plot.mapping(), darkness(plot, x, y)
    for step in (1000, 500, 0, 37):
        studio.seek(step)
        assert plot.mapping() == mapping
    assert 35 < darkness(plot, x, y) < 0.6 * full
    assert track_of(feed).steps[-1] <= 38  # lessons read the present from the last row
    studio.do(Set({"training.learning_rate": 0.01}))
    studio.do(Show("comparisons", Comparisons()))
    assert track_of(feed).whole is None
    assert plot.mapping().x != mapping.x


def test_the_present_step_is_marked_by_a_line_that_follows_it(studio):
    plot = studio.view("loss").losses.plot
    studio.seek(1000)
    assert darkness(plot, 330, 0.1) < 35
    studio.seek(330)
    assert darkness(plot, 330, 0.1) > 60
    studio.do(Step(100))
    assert darkness(plot, 330, 0.1) < 35 < 60 < darkness(plot, 430, 0.1)


def test_pointing_at_a_later_step_gives_its_numbers(studio):
    view = studio.view("loss")
    studio.seek(64)
    later = view.scores.result.train_loss
    studio.seek(100)
    studio.seek(10)
    studio.hover(view.losses.plot.viewport(), point(view.losses.plot, 64, 0.3))
    assert "Step 64" in view.callout.words.text()
    assert number(later, 4) in view.callout.words.text()


def test_nothing_more_is_sent_at_the_end_of_a_run(studio):
    studio.seek(100)
    studio.seek(50)
    assert studio.view("weights").trails.result.track.whole.last_step == 100
    studio.seek(100)
    assert studio.view("weights").trails.result.track.whole is None


def test_every_lane_of_a_race_keeps_its_later_steps(studio):
    studio.do(Show("comparisons", Comparisons(rivals=({"training.learning_rate": 0.5},))))
    studio.seek(1000)
    view = studio.view("loss")
    step, values = view.beside[0][1].row(-12)
    full = darkness(view.losses.plot, step, values[0])
    studio.seek(10)
    assert 35 < darkness(view.losses.plot, step, values[0]) < 0.6 * full


def test_a_later_blow_up_does_not_flatten_the_steps_before_it(studio):
    studio.open('data.source = "plane"\nmodel.hidden = []\n[[changes]]\nstep = 50\ntraining.learning_rate = 1.0', 500)
    assert studio.frame.divergence
    studio.seek(40)
    track = studio.view("loss").curves.result.track
    assert track.whole.values[:, 0].max() > 1e4
    assert studio.view("loss").losses.plot.mapping().y.high < 100 * (track.values[0, 0] + 1)


def test_on_large_data_the_later_steps_are_of_all_rows_too(studio):
    studio.open('data.source = "california"', step=150)
    view = studio.view("loss")
    at_the_end = view.curves.result.track
    studio.seek(20)
    assert view.curves.result.sampled is None
    whole = view.curves.result.track.whole
    assert np.array_equal(whole.steps, at_the_end.steps)
    assert np.array_equal(whole.values, at_the_end.values, equal_nan=True)


def test_a_slide_shows_the_later_steps_that_it_has_played_itself_and_no_others(studio):
    lecturer = Lecturer(studio)
    lecturer.open(GOING_BACK)

    def whole_at(place):
        lecturer.player.go(place, at_its_end=True)
        studio.settle()
        return lecturer.slide.stage.views["loss"].curves.result.track.whole

    assert whole_at(Place(0, 2)).steps[-1] == 60  # though nothing has been played yet
    assert studio.frame.step == 20
    assert whole_at(Place(1)) is None
    assert whole_at(Place(0, 2)).steps[-1] == 60
    assert whole_at(Place(0, 1)) is None
    assert whole_at(Place(0, 0)) is None
    assert studio.frame.furthest == 200
    studio.key(Qt.Key.Key_T)  # in the studio, nothing is held back
    assert studio.view("loss").curves.result.track.whole.last_step == 200


@pytest.mark.usefixtures("styled_app")
def test_a_slide_on_paper_has_the_same_later_steps(tmp_path, monkeypatch):
    (path := tmp_path / "lesson.toml").write_text(GOING_BACK)
    tracks = []

    def still(camera, job):
        tracks.append(camera.sheet.stage.views["loss"].curves.result.track)
        return b""

    monkeypatch.setattr("nnviz.export.handout.still", still)
    export(read_lesson(path), tmp_path / "slide.png", slide=1)
    assert (tracks[0].steps[-1], tracks[0].whole.steps[-1]) == (20, 60)


def rewound(step):
    source = saved(SMALL, 600)
    source.runs["current"].seek(step)
    return source


@pytest.mark.usefixtures("styled_app")
def test_a_figure_shows_the_later_steps_and_a_clip_does_not(tmp_path):
    figures, clips = [], []
    for source in (saved(SMALL, 100), rewound(100)):
        figures.append(pixels_in(export(source, tmp_path / "f.png", **TINY)))
        with Image.open(export(source, tmp_path / "c.gif", seconds=1, fps=3, **TINY)) as gif:
            clips.append([pixels(frame) for frame in ImageSequence.Iterator(gif)])
    assert not np.array_equal(*figures)
    assert np.array_equal(*clips)
    with Image.open(export(saved(SMALL), tmp_path / "c.gif", steps=100, seconds=1, fps=3, **TINY)) as gif:
        untrained = [pixels(frame) for frame in ImageSequence.Iterator(gif)]
    assert np.array_equal(clips[0][1:], untrained[1:])
