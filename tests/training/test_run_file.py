import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.messages.frames import CURRENT
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Scene
from nnviz.training.run_file import copies_of_runs, open_run, save_run
from tests.runs import run_of, vector

TOML = """
model.dropout = 0.1
training.method = "adam"
[[changes]]
step = 130
model.hidden = [5, 2]
[[changes]]
step = 300
edits = [{layer = 0, unit = 0, value = 1.5}]
"""


def saved(run, path):
    save_run(copies_of_runs(Scene().having(experiment=run.experiment), {CURRENT: run}), path)
    return path


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    return saved(run_of(TOML, 300), tmp_path_factory.mktemp("run") / "a.nnviz").read_bytes()


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("step", [0, 300, 345])
def test_a_saved_run_carries_on_and_rewinds_as_the_original_does(tmp_path, step, dtype):
    original = run_of(f'model.dtype = "{dtype}"' + TOML, step)
    reopened = open_run(saved(original, tmp_path / "a.nnviz")).runs[CURRENT]
    assert reopened.step == step
    for goal in (step, 600, 129, 200):
        original.seek(goal)
        reopened.seek(goal)
        assert np.array_equal(vector(reopened), vector(original))
    assert np.array_equal(reopened.history.scores.before(600)[1], original.history.scores.before(600)[1])


def test_a_run_carries_its_table(nnviz, tmp_path):
    (table := tmp_path / "own.csv").write_text(
        "size,colour,kind\n" + "".join(f"{i},{'rgb'[i % 3]},{'ab'[i % 2]}\n" for i in range(40))
    )
    whole = nnviz("train", table, "--steps", 90, "--json", "--predict", "3,g")[1]
    assert nnviz("train", table, "--steps", 40, "--save", tmp_path / "a.nnviz")[0] == 0
    table.unlink()
    (tmp_path / "elsewhere").mkdir()
    moved = (tmp_path / "a.nnviz").rename(tmp_path / "elsewhere" / "a.nnviz")
    assert str(tmp_path).encode() not in moved.read_bytes()
    assert nnviz("train", moved, "--steps", 90, "--json", "--predict", "3,g")[1] == whole
    assert json.loads(nnviz("train", moved, "--epochs", 2, "--json")[1])["steps"] == 8


def test_a_run_that_blew_up_reopens_stopped(tmp_path):
    run = run_of('data.source = "plane"\nmodel.hidden = []\ntraining.learning_rate = 2.0', 500)
    reopened = open_run(saved(run, tmp_path / "a.nnviz")).runs[CURRENT]
    reopened.advance(10)
    assert (reopened.step, str(reopened.divergence)) == (run.step, str(run.divergence))


def test_a_file_of_format_1_opens():
    scene, runs = open_run(Path(__file__).with_name("format-1.nnviz"))
    assert (runs[CURRENT].step, [ghost.label for ghost in scene.comparisons.ghosts]) == (300, ["Before"])
    assert vector(runs[CURRENT]) == pytest.approx(vector(run_of(TOML, 300)), abs=1e-9)


def with_manifest(content, edit):
    arrays = dict(np.load(io.BytesIO(content)))
    manifest = json.loads(arrays["manifest"].tobytes())
    edit(manifest)
    np.savez(result := io.BytesIO(), **arrays | {"manifest": np.frombuffer(json.dumps(manifest).encode(), np.uint8)})
    return result.getvalue()


def foreign_zip(_):
    with zipfile.ZipFile(result := io.BytesIO(), "w") as archive:
        archive.writestr("slides.xml", "<slides/>")
    return result.getvalue()


def pickled(_):
    np.savez(result := io.BytesIO(), manifest=np.array([{"format": 1}], object))
    return result.getvalue()


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda content: content[: len(content) // 2], "cut short or damaged"),
        (lambda content: content[:9000] + bytes([content[9000] ^ 1]) + content[9001:], "cut short or damaged"),
        (lambda content: b"", "is empty"),
        (lambda content: pickle.dumps({"format": 1}), "not an nnviz run file"),
        (foreign_zip, "not an nnviz run file"),
        (pickled, "damaged"),
        (lambda content: with_manifest(content, lambda manifest: manifest.update(format=3)), "needs a newer nnviz"),
    ],
)
def test_a_truncated_or_foreign_file_gets_a_clear_error(tmp_path, content, spoil, words):
    (path := tmp_path / "a.nnviz").write_bytes(spoil(content))
    with pytest.raises(Refusal, match=f"a.nnviz: .*{words}"):
        open_run(path)


@settings(max_examples=150)
@given(data=st.data())
def test_any_altered_manifest_gives_a_run_or_a_refusal(tmp_path_factory, content, data):
    def alter(part):
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if isinstance(part[key], dict | list) and part[key] and data.draw(st.integers(0, 5)):
            alter(part[key])
        else:
            part[key] = data.draw(st.sampled_from([None, -1, 0, 7, 10**30, 0.5, "array 0", [], {}]))

    (path := tmp_path_factory.getbasetemp() / "altered.nnviz").write_bytes(
        with_manifest(content, lambda m: alter(m["runs"]))
    )
    try:
        run = open_run(path).runs[CURRENT]
    except Refusal:
        return
    run.seek(140)
    assert run.step == 140
