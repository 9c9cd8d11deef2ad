"""Files that a released nnviz has saved open with the losses that it gave."""

import json
from pathlib import Path

import pytest

import nnviz
from nnviz.spec.lesson_files import read_lesson, write_lesson

FOLDER = Path(__file__).parent
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_it_opens_rewinds_trains_on_and_can_be_saved_again(name, tmp_path):
    expected = EXPECTED[name]
    run = nnviz.load(FOLDER / name, expected.get("slide"))
    assert run.step == expected["step"]
    run.save(tmp_path / "again.nnviz")
    for each in (run, nnviz.load(tmp_path / "again.nnviz")):
        for place in filter(None, (expected, expected.get("earlier"), expected.get("later"))):
            assert each.seek(place["step"]).scores.train_loss == pytest.approx(place["train_loss"], rel=1e-5)
        assert not [remark for remark in each.remarks if "departs" in remark]


def test_a_file_that_names_no_page_of_the_close_up_still_means_the_derivation(tmp_path):
    assert nnviz.load(FOLDER / "penguins.nnviz")._scene.backprop.page == "chain"
    for written, page in (("", "chain"), ('backprop.page = "stage"', "stage")):
        (path := tmp_path / "a.toml").write_text(
            f'title = "A"\n[[slides]]\ntitle = "B"\nviews = ["close_up"]\n{written}'
        )
        write_lesson(read_lesson(path), again := tmp_path / "b.toml")
        assert [read_lesson(each).slides[0].scene.backprop.page for each in (path, again)] == [page, page]
