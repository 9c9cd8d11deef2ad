import json
import subprocess
import sys

import pytest

from nnviz.cli.opening import opened
from nnviz.messages.lesson_checks import open_lesson
from nnviz.spec.lesson_files import bundled_lessons, write_lesson
from nnviz.spec.lesson_text import marked, paragraphs
from nnviz.views.lessons.words import Words
from nnviz.views.theme import LIGHT
from tests.lessons.lecturer import SHORT

FAULTS = {
    "txet = 'a'": "slide 5: unknown key 'txet'. Did you mean 'text'?",
    "views = ['bondary']": "slide 5: views[0]: 'bondary' is not known. Did you mean 'boundary'?",
    "views = ['loss', 'loss']": "slide 5: views: a view can be shown only once.",
    "columns = true": "slide 5: columns: needs views",
    "loss.log = true": "slide 5: loss: unknown key 'log'",
    "controls = ['training.rate']": "slide 5: controls: 'training.rate' is no control.",
    "set.training.learning_rate = -1": "slide 5: set: training.learning_rate: must be at least 0",
    "set.trainig.momentum = 0.5": "slide 5: set: unknown key 'trainig.momentum'",
    "experiment.model.hidden = [1000000000]": "slide 5: experiment.model.hidden[0]: must be at most 512",
    "change.data.source = 'xor'": "slide 5: change: data.source defines the start",
    "race.seed = [1]": "slide 5: race: give each setting a list",
    "race.training.momentum = [0.0, 7.0]": "slide 5: race: training.momentum: must be at most 1",
    "company.rivals = [{seed = 1}, {'objective.l2' = 1.0}]": "slide 5: company: rivals: each must give the same keys.",
    "slow_motion = true": "slide 5: slow_motion: needs the view",
    "[[slides.actions]]\nplay = 60": "slide 5: action 1: play: must be past step 60",
    "[[slides.actions]]\ntext = '{los}'": "slide 5: action 1: text: no live number is called 'los'",
    "text = '{training.__class__}'": "slide 5: text: {training.__class__} is no live number",
    "text = '{step:>999999999}'": "slide 5: text: {step:>999999999} is no live number",
    "text = '{fit.mse}'": "slide 5: text: {fit.mse} is no live number",
    "text = '{weight(0)}'": "slide 5: text: write {weight(layer, unit, input)}",
    r"notes = '$\frac{1$'": "slide 5: notes: the braces",
    r"text = '$\def\a{\a}\a$'": "may not define commands",
    r'text = "$1 + \frac12$"': "has lost a backslash",
    "experiment.data.source = 'secret.csv'": "slide 5: data.source: a lesson opens no file",
    "race.data.source = ['xor', 'secret.csv']\nexperiment = {}": "slide 5: data.source: a lesson opens no file",
    "experiment.data.table = 'none'": "slide 5: data.table: [tables] has no 'none'",
    "experiment.model.weights = [[[1]]]": "slide 5: model.weights",
}


@pytest.mark.parametrize("keys", FAULTS)
def test_a_bad_lesson_is_refused_with_its_slide_and_key(nnviz, tmp_path, keys):
    (tmp_path / "bad.toml").write_text(f"{SHORT}\n[[slides]]\ntitle = 'Five'\n{keys}")
    status, _, error = nnviz("train", tmp_path / "bad.toml", "--steps", 1)
    assert (status, error.count("\n")) == (2, 1)
    assert FAULTS[keys] in error


def test_a_ghost_and_a_race_survive_being_written(tmp_path):
    keys = (
        "ghost = 'Before'\nset.training.momentum = 0.5\nrace.model.hidden = [[], [3, 2]]\nselection.parameter = [0, 0]"
    )
    (path := tmp_path / "lesson.toml").write_text(f"{SHORT}\n[[slides]]\ntitle = 'Five'\n{keys}")
    lesson = open_lesson(path)
    assert [(ghost.label, ghost.step) for ghost in lesson.slide(5).scene.comparisons.ghosts] == [("Before", 60)]
    write_lesson(lesson, path)
    assert open_lesson(path) == lesson
    assert {name: run.step for name, run in opened(path, 5).runs.items()} == {"current": 0, "lane 1": 0, "ghost 0": 60}


def test_commands_take_a_lessons_name_and_a_slide(nnviz):
    assert json.loads(nnviz("train", "mazur", "--steps", 1, "--json")[1])["train_loss"] == pytest.approx(0.2910277737)
    assert json.loads(nnviz("train", "xor", "--slide", 3, "--steps", 5, "--json")[1])["features"][-1] == "x1*x2"
    assert "no slide 0" in nnviz("train", "xor", "--slide", 0, "--steps", 1)[2]
    assert "Did you mean 'mazur'?" in nnviz("mazr")[2]


def test_lessons_are_listed_without_qt_or_torch():
    code = "import sys; from nnviz.cli import main; main(); assert not {'PySide6', 'torch'} & set(sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, "lessons", "--json"], capture_output=True, check=True)
    listed = json.loads(done.stdout)["lessons"]
    assert {lesson["name"] for lesson in listed} == set(bundled_lessons())
    assert (listed[0]["title"], listed[0]["slides"]) == ("nnviz in two minutes", 5)


def test_only_real_marks_are_markup():
    text = "- $5 or $6, 2 * 3 * 4, \\{step},\n**$a*b$ is {step}** and {1, 2}"
    assert (marked(text, "formula"), marked(text, "number")) == (["a*b"], ["step"])
    assert paragraphs(text)[0].is_item
    assert "".join(marked(text, "text")) == "$5 or $6, 2 * 3 * 4, {step}, is  and {1, 2}"


def test_html_and_broken_tex_are_shown_as_they_were_typed(styled_app, qtbot):
    qtbot.addWidget(words := Words(LIGHT, "Text", 1))
    words.resize(400, 60)
    blank = words.grab().toImage()
    words.show_text(r"<img src='x.png'> $\left(x^$ $\text{<image href='x.png'/>}$")
    assert words.text().startswith("<img src='x.png'>")
    assert words.grab().toImage() != blank


def test_comments_are_read_on_saving_even_from_inside_an_inline_table(tmp_path, monkeypatch):
    path = tmp_path / "a.toml"
    path.write_text('title = "A"\n[[slides]]\ntitle = "B"\nexperiment = {model.hidden = [\n3,  # enough\n]}\n')
    with monkeypatch.context() as patch:
        patch.delattr("tomlkit.parse")  # it is too slow for opening
        lesson = open_lesson(path)
    write_lesson(lesson, path)
    assert "# enough\nexperiment.model.hidden = [3]" in path.read_text()
