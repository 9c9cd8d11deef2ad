"""Curves, clips, lists and reports show what is so."""

import numpy as np
import pytest
from PIL import Image

import nnviz as api
from nnviz.messages.commands import Play, SetPace

DIGITS = {"data": {"source": "mnist", "samples": 3000}, "model": {"hidden": [30], "dtype": "float32"}}


def test_the_history_of_a_large_set_is_of_all_its_rows(tmp_path):
    run = api.build(**DIGITS).train(21).change(model={"hidden": [20]}).train(20)
    run.save(tmp_path / "a.nnviz")
    history = run.history
    assert len(history["step"]) > 20
    for key, values in api.load(tmp_path / "a.nnviz").history.items():
        assert np.array_equal(values, history[key])
    for row in (0, 5, -10, -2):
        true = run.seek(history["step"][row]).scores
        assert (history["train_loss"][row], history["test_accuracy"][row]) == (true.train_loss, true.test_accuracy)


def test_the_curves_at_rest_are_of_all_rows_and_say_when_they_are_not(studio):
    studio.open('data.source = "california"', step=40)
    studio.session.keep_as_ghost()
    studio.settle()
    view, true = studio.view("loss"), api.build(data={"source": "california"}).train(20).scores
    assert view.heading.text() == "Loss"
    for track in (view.curves.result.track, view.beside[0][1]):
        assert track.values[list(track.steps).index(20), :2].tolist() == [true.train_loss, true.test_loss]
    studio.session.intend(SetPace(200))
    studio.session.intend(Play())
    studio.wait(lambda: view.heading.text() == "Loss, on 2,000 rows")
    studio.wait(lambda: view.beside[0][1].values[20, 0] == view.curves.result.track.values[20, 0] != true.train_loss)


def test_a_clip_has_the_boundary_of_the_paused_window(styled_app, tmp_path, monkeypatch):
    from nnviz.export import making
    from nnviz.export.options import ExportOptions
    from nnviz.views.boundary.picture import BoundaryPlot

    shown, draw = [], BoundaryPlot.draw_lines
    monkeypatch.setattr(BoundaryPlot, "draw_lines", lambda *given: shown.append(given[2]) or draw(*given))
    run, sizes = api.build().train(30), []
    for name, more in (("a.png", {}), ("a.gif", {"seconds": 0.1})):
        making.export(run._saved, ExportOptions(path=tmp_path / name, view="boundary", width=640, height=480, **more))
        sizes.append(shown[-1].outputs.size)
    assert sizes[1] == pytest.approx(sizes[0], rel=0.05)
    with Image.open(tmp_path / "a.gif") as clip:
        assert clip.n_frames == 2


@pytest.mark.parametrize(
    "names",
    [
        ("Temperature far too high for the reactor to be safe", "Temperature far too high for the reactor to be run"),
        ("قطة", "كلب"),
    ],
)
def test_the_list_of_mistakes_tells_names_apart_and_keeps_their_order(studio, names):
    from PySide6.QtGui import QTextLayout

    rows = "".join(f"{i * 7 % 31},{names[i % 2]}\\n" for i in range(60))
    studio.open(f'data = {{ source = "pasted", text = "x,kind\\n{rows}" }}')
    studio.window.menus.actions["view mistakes"].trigger()
    studio.settle()
    text = studio.view("mistakes").table.rows[0][0]
    actual, predicted = text.replace("\u200e", "").split(" → ")
    assert actual != predicted
    assert all(name in names or "…" in name for name in (actual, predicted))
    layout = QTextLayout(text)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    places = [line.cursorToX(text.index(part) + 1)[0] for part in (actual, " → ", predicted)]
    assert places == sorted(places)


def test_a_report_counts_layers_in_one_way(nnviz, tmp_path):
    (path := tmp_path / "a.toml").write_text(
        'model = { hidden = [2], activation = "relu", biases = [[-99, -99], [0]] }'
    )
    report = nnviz("train", path, "--steps", 5)[1]
    assert "ReLU of layer 1 is dead" in report
    assert [line[:15] for line in report.splitlines() if "-99" in line] == ["Layer 1, unit 1", "Layer 1, unit 2"]
