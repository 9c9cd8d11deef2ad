"""A saved run holds its own data and no more, never replaces other files, and says when a replay differs."""

import os
import shutil

import numpy as np
import pytest

import nnviz
from nnviz.training import batches
from tests.lessons.lecturer import SHORT

MARKS = "Marks of class 7\n\nname,hours,sleep,secret,passed\n" + "".join(
    f"Pupil{i},{i * 7 % 31},{i * i % 7}.5,{77100 + i * i}.25,{'ny'[i % 2]}\n" for i in range(30)
)


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "marks.csv").write_text(MARKS)
    return path


@pytest.mark.parametrize("is_pasted", [False, True])
@pytest.mark.parametrize("name", ["a.nnviz", "a.py", "a.csv"])
def test_unused_columns_are_in_no_file(table, tmp_path, is_pasted, name):
    data = {"source": "pasted", "text": MARKS} if is_pasted else {"source": table}
    run = nnviz.build(data=data | {"features": ["hours"]}).train(5)
    run.change(data={"features": ["hours", "sleep"]}).train(5)
    path = tmp_path / name
    run.save(path) if name == "a.nnviz" else run.export(path, what="data" if name == "a.csv" else None)
    content = path.read_bytes()
    assert b"hours" in content
    for trace in (b"secret", b"Pupil", b"class 7", b"77100", np.float64(77100.25).tobytes()):
        assert trace not in content
    if name == "a.nnviz":
        assert nnviz.load(path).seek(3).seek(20).scores == run.seek(20).scores


@pytest.fixture
def other_random_numbers(monkeypatch):
    def start(*modules):
        for module in modules:
            monkeypatch.setattr(f"nnviz.{module}.stream", lambda *_: np.random.default_rng(12345))
        batches.epoch_order.cache_clear()

    yield start
    batches.epoch_order.cache_clear()


@pytest.mark.parametrize(
    ("data", "change"),
    [
        ({"source": "moons"}, {"noise": 0.5}),
        ({"source": "moons", "drawn": "add 1 0.5 2"}, {"samples": 90}),
        ({"source": "iris"}, {"test_fraction": 0.5}),
        ({"source": "pasted", "text": MARKS, "samples": 20}, {"samples": 25}),
        ({"source": "points", "x": list(range(20)), "y": [0.5] * 20, "test_fraction": 0.5}, {"samples": 10}),
    ],
)
def test_the_rows_do_not_depend_on_numpys_random_numbers(tmp_path, other_random_numbers, data, change):
    run = nnviz.build(data=data).train(10).change(data=change).train(10).change(data={"seed": 5}).train(10)
    expected = {step: (*run.seek(step).train_data, *run.test_data) for step in (0, 15, 30)}
    run.save(tmp_path / "a.nnviz")
    other_random_numbers("data.generators", "data.splitting")
    assert not np.array_equal(nnviz.build(data=data).train_data[0], expected[0][0])
    reopened = nnviz.load(tmp_path / "a.nnviz")
    for step, arrays in expected.items():
        assert all(map(np.array_equal, (*reopened.seek(step).train_data, *reopened.test_data), arrays, strict=True))
    assert not any("departs" in remark for remark in reopened.remarks)


def test_a_replay_that_departs_from_the_saved_history_says_so(nnviz, tmp_path, other_random_numbers):
    import nnviz as api

    run = api.build(data={"source": "moons"}).train(300)
    run.save(path := tmp_path / "a.nnviz")
    other_random_numbers("training.batches")
    reopened = api.load(path)
    assert reopened.remarks == []
    assert "departs from its saved history by step 1." in reopened.seek(50).remarks[0]
    while reopened.step < 300:
        reopened.train(10)
    assert reopened.scores == run.scores
    assert "departs" in nnviz("train", path, "--steps", 200)[1]
    assert "departs" in nnviz("export", path, tmp_path / "a.pt", "--steps", 200)[1]


@pytest.mark.parametrize("text", [SHORT, SHORT + "[[slides]\n", '[project]\nname = "mine"\n'])
def test_an_experiment_replaces_no_lesson_and_no_other_file(tmp_path, text):
    (path := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(nnviz.Refusal, match="Choose another name"):
        nnviz.build().save(path)
    assert path.read_text() == text


@pytest.mark.parametrize("name", ["marks.csv", "renamed.csv"])
def test_an_export_of_a_moved_run_does_not_replace_its_table(table, tmp_path, name):
    nnviz.load(table).save(tmp_path / "a.nnviz")
    (tmp_path / "elsewhere").mkdir()
    run = nnviz.load(shutil.move(tmp_path / "a.nnviz", tmp_path / "elsewhere"))
    table = table.rename(tmp_path / name)
    with pytest.raises(nnviz.Refusal, match="is the table"):
        run.export(table)
    assert table.read_text() == MARKS
    for what in ("data", "data", "history", "data"):  # an earlier export may be replaced
        run.export(tmp_path / "out.csv", what=what)


def test_a_changed_table_goes_into_the_saved_experiment(table, tmp_path):
    run = nnviz.load(table).train(10)
    table.write_text(MARKS.replace("Pupil", "Student"))  # which is in no column that is used
    run.save(tmp_path / "a.toml")
    assert nnviz.load(tmp_path / "a.toml").experiment.data.is_file
    table.write_text(MARKS.replace(".5,", ".75,"))
    run.save(tmp_path / "a.toml")
    assert nnviz.load(tmp_path / "a.toml").train(10).scores == run.scores


def test_train_finds_out_that_it_cannot_save_before_it_trains(nnviz, table, tmp_path, monkeypatch):
    monkeypatch.setattr("os.access", lambda _, mode: mode != os.W_OK)
    status, _, errors = nnviz("train", table, "--steps", 10**12, "--save", tmp_path / "a.nnviz")
    assert (status, "read-only" in errors) == (2, True)
