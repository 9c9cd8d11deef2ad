import re
from xml.etree import ElementTree

import pytest

from nnviz.assets import asset
from nnviz.export import handout, worksheet
from nnviz.export.exercises import Exercises
from nnviz.export.tables import final_scores
from nnviz.messages.backprop_formulas import trimmed
from nnviz.spec.files import open_experiment
from tests.export.exporting import SMALL, export, saved

pytestmark = pytest.mark.usefixtures("styled_app")
MAZUR = open_experiment(asset("examples", "mazur.toml"))
LESSON = """
title = "<b>Two</b> slides"
[[slides]]
title = "First"
experiment.data = {source = "moons", samples = 46}
views = "boundary"
notes = "Say hello"
[[slides]]
title = "Second & <last>"
text = "It is {train_loss:.5f} now"
notes = "It was {train_loss:.5f}"
views = "loss"
[[slides.actions]]
play = 25
"""


def pages_in(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def equations_of(source):
    return [
        each for section in Exercises(source.runs["current"], source.scene).sections() for each in section.equations
    ]


@pytest.fixture
def lesson(tmp_path):
    (tmp_path / "lesson.toml").write_text(LESSON)
    return tmp_path / "lesson.toml"


@pytest.mark.parametrize("with_notes", [False, True])
def test_a_handout_has_a_page_a_slide(nnviz, lesson, tmp_path, monkeypatch, with_notes):
    notes, paint = [], handout.paint_widget
    monkeypatch.setattr(
        handout, "paint_widget", lambda painter, words: (notes.append(words.text()), paint(painter, words))
    )
    assert nnviz("export", lesson, tmp_path / "h.pdf", *["--notes"] * with_notes)[0] == 0
    assert pages_in(tmp_path / "h.pdf") == 2
    loss = final_scores(saved(SMALL, 25).runs["current"]).train_loss
    assert notes == ["Say hello", f"It was {loss:.5f}"] * with_notes


def test_a_slide_is_shown_with_its_words_once_it_has_played(nnviz, lesson, tmp_path):
    assert nnviz("export", lesson, tmp_path / "s.svg", "--slide", 2)[0] == 0
    text = "".join("".join(ElementTree.parse(tmp_path / "s.svg").getroot().itertext()).split())
    loss = final_scores(saved(SMALL, 25).runs["current"]).train_loss
    assert all(part in text for part in ("Second&<last>", "<b>Two</b>slides", f"Itis{loss:.5f}now", "Step25"))
    assert nnviz("export", lesson, tmp_path / "s.svg", "--slide", 3)[0] == 2


@pytest.mark.parametrize(
    "experiment",
    [
        MAZUR,
        '[model]\nhidden = [9, 6]\ndropout = 0.3\nactivation = "silu"\n[training]\nmethod = "adam"',
        '[data]\nsource = "iris"\n[objective]\nloss = "squared"\nl2 = 0.1',
    ],
    ids=["mazur", "wide", "softmax"],
)
def test_every_sum_on_a_worksheet_adds_up(experiment):
    worked = [equation for equation in equations_of(saved(experiment, 3)) if equation.products]
    assert len(worked) > 15
    for equation in worked:
        assert sum(product.value for product in equation.products) == pytest.approx(equation.result.value, abs=1e-12)


def test_only_the_answer_sheet_has_the_answers(tmp_path, monkeypatch):
    written, write = [], worksheet._write
    monkeypatch.setattr(worksheet, "_write", lambda *given, **more: (written.append(given[2]), write(*given, **more)))
    source = saved(MAZUR)
    answers = {trimmed(equation.result.value, 4) for equation in equations_of(source)}
    assert {"0.3775", "0.2984", "0.0822", "0.3589"} < answers  # as Mazur published them
    pages = pages_in(export(source, tmp_path / "w.pdf", what="worksheet"))
    assert "0.15" in written
    assert not answers & set(written)
    assert pages_in(export(source, tmp_path / "a.pdf", what="answers")) == pages
    assert answers < set(written)
