import tomllib

import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from nnviz.cli.opening import opened_lesson
from nnviz.messages.lesson_checks import check_text, save_lesson
from nnviz.spec.lesson_files import find_lesson
from nnviz.spec.scene import Layout
from nnviz.training.workspace import Workspace
from tests.properties.spoiling import examples, or_refused, spoiled, spoiled_text

LESSON = r"""
title = "All the keys"
minutes = 5
cover = 2
tables.sizes = "a,b\n1,2\n2,5\n4,1\n"

[[slides]]
title = "One"
text = '**Loss** {train_loss:.2f} at $\eta$ = {training.learning_rate}, and {weight(0, 0, 0)}'
experiment = {data = {source = "xor", samples = 20}, model.hidden = [2]}
views = [["network", "boundary"], ["loss"]]
controls = ["timeline", "training.learning_rate"]
boundary.zoom = [-1, 1, -1, 1]
selection.parameter = [0, 0, 0]
actions = [
    {play = 3, seconds = 1, text = "{predict(1, 2)}"},
    {ghost = "Before", change = {training.learning_rate = 0.1, edits = [{layer = 0, unit = 0, value = 1}]}},
    {set = {seed = 2, model.activation = "relu"}, step = 2},
    {race = {training.method = ["sgd", "adam"], model.hidden = [[2], [3]]}, play = 2},
]

[[slides]]
title = "Two"
question = "Why?"
experiment = {data.table = "sizes", model.hidden = []}
company.rivals = [{objective.l2 = 0.5}]
company.ghosts = [{number = 0, label = "Old", step = 1, experiment = {data.table = "sizes"}}]
views = "backprop"
backprop = {stage = 1, sample = 0}
actions = [{slow_motion = 3}]
"""
WORDS = (*Layout.choices("enlarged"), "sizes", "newton", "hmc", "iris")
MARKS = (*"{}$*\\().:,-0 \n", "**", "{step", "{lane2.", "{predict(", "nan", "\\frac", "\\def", ":.9f", "{scores.")


def check(path, text):
    """What opens can be played on every beat, and is the same once it has been saved."""
    path.write_bytes(text.encode())
    lesson = None
    find_lesson(path)
    with or_refused():
        lesson = opened_lesson(path)
    if lesson is None:
        return
    for beat in (beat for slide in lesson.slides for beat in slide.beats):
        workspace = Workspace()
        workspace.open(beat.scene.experiment)
        workspace.set_comparisons(beat.scene.comparisons)
        workspace.seek(2)
        workspace.catch_up(2)
    save_lesson(lesson, path)
    assert opened_lesson(path) == lesson


def test_the_lesson_that_is_spoiled_is_sound(tmp_path):
    check(path := tmp_path / "a.toml", LESSON)
    assert len(opened_lesson(path).slides) == 2


@examples(30)
@given(values=spoiled(tomllib.loads(LESSON), WORDS))
def test_spoiled_values_give_a_lesson_or_a_refusal(tmp_path, values):
    check(tmp_path / "a.toml", tomlkit.dumps(values))


@examples(40)
@given(text=spoiled_text(LESSON))
def test_spoiled_text_gives_a_lesson_or_a_refusal(tmp_path, text):
    check(tmp_path / "a.toml", text)


@examples(100)
@given(
    text=spoiled_text(tomllib.loads(LESSON)["slides"][0]["text"], MARKS) | st.lists(st.sampled_from(MARKS)).map("".join)
)
def test_any_words_are_accepted_or_refused(text):
    with or_refused():
        check_text(text)
