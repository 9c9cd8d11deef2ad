"""Faults that the properties found, or that their short profile would not meet again."""

import io
import json
import tracemalloc
import zipfile

import numpy as np
import pytest

import nnviz
from nnviz.data import table_summary as account
from nnviz.data.table import Column, Table
from nnviz.data.tabular import tabular
from nnviz.messages.lesson_checks import check_text
from nnviz.spec.data import DataSpec
from nnviz.spec.files import open_experiment, parse, save_experiment
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Scene
from nnviz.training.run_file import open_run
from tests.properties.test_run_files import zipped
from tests.runs import run_of


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ('changes = [{step = 1, data = {"a.b" = 1}}]', "unknown key 'data.a.b'"),
        ('changes = [{step = 1, reset = ["model.hidden"]}]', "reset must list"),
        (r'data.source = "C:\Users\me\marks.csv"', "Write a path with /"),
        (r'data.source = "data\new.csv"', "Write a path with /"),
        (f'data.source = "{"x" * 5000}.csv"', "longer than the limit"),
        (
            'data.samples = 100000\nmodel.hidden = [512, 512, 512]\ntraining.batch_size = "all"',
            "at most 41,639 rows a step",
        ),
    ],
    ids=range(6),
)
def test_an_experiment_is_refused_with_its_cause(toml, words):
    with pytest.raises(Refusal, match=words):
        run_of(toml)


def test_a_path_written_on_windows_names_the_same_file(tmp_path):
    assert parse(r"data.source = 'data\marks.csv'", tmp_path).data.source == str(tmp_path / "data" / "marks.csv")


def test_saving_keeps_windows_line_endings(tmp_path):
    (path := tmp_path / "a.toml").write_bytes(b"# Mine\r\nseed = 3\r\n")
    save_experiment(open_experiment(path), path)
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n") > 2


def test_a_change_back_to_a_default_is_saved(tmp_path):
    run = nnviz.build(data={"samples": 20}).train(2).change(data={"samples": None})
    run.save(tmp_path / "a.toml")
    assert len(nnviz.load(tmp_path / "a.toml").train(2).train_data[0]) == 250


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"boundary": {"zoom": [1]}}, r"zoom\[1\]: is missing"),
        ({"boundary": {"zoom": [0, 1e308, 0, 1]}}, "must be at most"),
        ({"landscape": {"turn": float("nan")}}, "must be a finite number"),
        ({"selection": {"parameter": [0, -1, 0]}}, "must be at least 0"),
    ],
)
def test_a_views_options_are_checked(options, words):
    with pytest.raises(Refusal, match=words):
        Scene.read(options)


def test_a_live_number_is_of_a_finite_place():
    with pytest.raises(Refusal, match="with numbers"):
        check_text("{predict(nan, 1)}")


def test_categories_that_would_fill_the_memory_are_refused():
    columns = tuple(
        Column(f"c{i}", "category", np.arange(32_000.0) % 100, tuple(map(str, range(100)))) for i in range(19)
    )
    with pytest.raises(Refusal, match="past the limit of 60,000,000"):
        tabular(Table((*columns, Column("y", "number", np.arange(32_000.0)))), "wide", DataSpec(source="a.csv"), 0)


def test_a_long_stroke_of_the_eraser_takes_little_memory():
    tracemalloc.start()
    try:
        run = run_of(f'data = {{samples = 5000, drawn = "erase 1 1{" 0 0" * 1000}"}}')
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 40e6
    assert np.hypot(*run.problem.dataset.train.x.T).min() > 1


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n" + "".join(f"{i},{'uv'[i % 2]}\n" for i in range(10)))
    nnviz.load(tmp_path / "a.csv").train(3).save(tmp_path / "a.nnviz")
    return tmp_path / "a.nnviz"


@pytest.mark.parametrize(
    ("name", "factor"),
    [
        (lambda manifest: manifest["tables"][0]["columns"][0]["values"], 1e200),
        (lambda manifest: manifest["tables"][0]["columns"][1]["values"], 0.5),
        (lambda manifest: manifest["runs"]["current"]["scores"]["rows"], np.nan),
        (lambda manifest: manifest["runs"]["current"]["trails"]["0"]["rows"], np.nan),
        (lambda manifest: manifest["runs"]["current"]["trails"]["0"]["steps"], 0),
    ],
)
def test_a_run_file_with_impossible_numbers_is_damaged(saved, name, factor):
    arrays = dict(np.load(io.BytesIO(saved.read_bytes())))
    arrays[name(json.loads(arrays["manifest"].tobytes()))] *= factor
    saved.write_bytes(zipped(arrays))
    with pytest.raises(Refusal, match="damaged"):
        open_run(saved)


@pytest.mark.parametrize("shape", [b"((10,", b"(10L,)", b"(99,)"])
def test_a_run_file_with_a_false_array_header_is_damaged(saved, shape):
    with zipfile.ZipFile(io.BytesIO(saved.read_bytes())) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"(10,), } ", (shape + b", }").ljust(9)))
    with pytest.raises(Refusal, match="damaged"):
        open_run(saved)


def test_a_sheets_name_is_cut_to_fit_the_preview():
    assert len(account.form(Table((Column("a", "number", np.zeros(1)),), sheet="long\n" * 400))) < 120
