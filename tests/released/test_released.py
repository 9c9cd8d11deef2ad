"""Files that a released nnviz has saved open with the losses that it gave."""

import json
from pathlib import Path

import pytest

import nnviz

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
