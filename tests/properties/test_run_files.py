import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.analysis.catalogue import answer, remarks_on
from nnviz.messages.frames import CURRENT
from nnviz.messages.requests import CurvesRequest, TrailsRequest
from nnviz.spec.comparisons import Comparisons
from nnviz.spec.files import parse
from nnviz.spec.scene import Scene
from nnviz.training.run_file import copies_of_runs, open_run, save_run
from nnviz.training.workspace import Workspace
from tests.properties.spoiling import ODDITIES, check_line, examples, or_refused, spoiled, spoiled_text
from tests.runs import vector

EXPERIMENTS = (
    'data.source = "own.csv"\nmodel.hidden = [2]\ntraining = {method = "adam", batch_size = 3}\n'
    "changes = [{step = 3, model.hidden = [3]}]",
    'data = {source = "blobs", samples = 8}\nmodel.hidden = []\n'
    'training = {method = "langevin", burn_in = 1, thin = 2}',
)
IN_JSON = [None, "array 0", "array 3", *ODDITIES[:-1]]
ARRAY_FAULTS = (
    lambda array: array[:0],
    lambda array: array[1:],
    lambda array: array[::-1],
    lambda array: array[None],
    lambda array: np.concatenate([array, array]),
    lambda array: array.astype(array.dtype.newbyteorder()),
    lambda array: np.asfortranarray(array),
    lambda array: array.astype(str),
    lambda array: np.zeros_like(array, np.int8),
    lambda array: np.ones_like(array, np.float16),
    *(lambda array, by=by: array * by for by in (-1, 0, 0.5, 10**9, 1e200)),
    *(lambda array, value=value: np.full(array.shape, value) for value in (np.nan, np.inf)),
    lambda array: np.concatenate([array[:1] * np.nan, array[1:]]),
)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """With a table, a change, a rival, a ghost and a sampler."""
    folder, contents = tmp_path_factory.mktemp("runs"), []
    (folder / "own.csv").write_text("a,b,c\n" + "".join(f"{i},{'rgb'[i % 3]},{'uv'[i % 2]}\n" for i in range(10)))
    for toml in EXPERIMENTS:
        workspace, experiment = Workspace(), parse(toml, folder)
        comparisons = Comparisons(rivals=({"objective.l2": 0.5},)).with_ghost("Before", experiment, 2)
        workspace.open(experiment)
        workspace.set_comparisons(comparisons)
        workspace.seek(6)
        workspace.catch_up(6)
        save_run(
            copies_of_runs(Scene(experiment=experiment, comparisons=comparisons), workspace.runs), folder / "a.nnviz"
        )
        contents.append((folder / "a.nnviz").read_bytes())
    return contents


def zipped(arrays):
    np.savez(content := io.BytesIO(), **arrays)
    return content.getvalue()


def check(path, content):
    """What opens can be drawn, rewound, trained on and saved."""
    path.write_bytes(content)
    saved, workspace = None, Workspace()
    with or_refused():
        saved = open_run(path)
    if saved is None:
        return None
    workspace.take_up(saved.runs[CURRENT], saved.runs.values())
    with or_refused():
        workspace.set_comparisons(saved.scene.comparisons)
    for run in saved.runs.values():
        for step in (run.step, 2, 9):
            run.seek(step)
            assert run.step == step or run.is_stuck
            for track in (answer(CurvesRequest(), run).track, answer(TrailsRequest(2), run).track):
                assert (np.diff(track.steps) > 0).all()
                assert np.isfinite(track.values[:, 0]).all()
            for line in remarks_on(run):
                check_line(line)
    save_run(copies_of_runs(*saved), path)
    assert np.array_equal(vector(open_run(path).runs[CURRENT]), vector(saved.runs[CURRENT]))
    return saved


def test_the_files_that_are_spoiled_are_sound(tmp_path, files):
    assert [len(check(tmp_path / "a.nnviz", content).runs) for content in files] == [3, 3]


@examples(40)
@given(data=st.data())
def test_a_spoiled_manifest_gives_runs_or_a_refusal(tmp_path, files, data):
    arrays = dict(np.load(io.BytesIO(data.draw(st.sampled_from(files)))))
    manifest = json.loads(arrays["manifest"].tobytes())
    # Most of a manifest is its runs' experiments, which have tests of their own.
    holder, key = data.draw(
        st.sampled_from(
            [
                *((manifest, key) for key in manifest),
                *((manifest["runs"][CURRENT], key) for key in manifest["runs"][CURRENT]),
            ]
        )
    )
    holder.update(data.draw(spoiled({key: holder.pop(key)}, ("number", "category", "ignored"), IN_JSON)))
    check(tmp_path / "a.nnviz", zipped(arrays | {"manifest": np.frombuffer(json.dumps(manifest).encode(), np.uint8)}))


@examples(25)
@given(data=st.data())
def test_a_spoiled_array_gives_runs_or_a_refusal(tmp_path, files, data):
    arrays = dict(np.load(io.BytesIO(data.draw(st.sampled_from(files)))))
    name = data.draw(st.sampled_from(sorted(arrays.keys() - {"manifest"})))
    with np.errstate(all="ignore"):
        arrays[name] = data.draw(st.sampled_from(ARRAY_FAULTS))(arrays[name])
    check(tmp_path / "a.nnviz", zipped(arrays))


@examples(25)
@given(data=st.data())
def test_spoiled_bytes_give_runs_or_a_refusal(tmp_path, files, data):
    """Of the zip, or of one array's header inside a sound zip."""
    content, pieces = data.draw(st.sampled_from(files)), (b"\0", b"\xff", b"9", b"(", b"-", b"O", b"L", b"\\")
    if data.draw(st.booleans()):
        content = data.draw(spoiled_text(content, pieces))
    else:
        with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(new := io.BytesIO(), "w") as archive:
            chosen = data.draw(st.sampled_from(old.namelist()))
            for name in old.namelist():
                head, rest = old.read(name)[:80], old.read(name)[80:]
                archive.writestr(name, (data.draw(spoiled_text(head, pieces)) if name == chosen else head) + rest)
        content = new.getvalue()
    check(tmp_path / "a.nnviz", content)
