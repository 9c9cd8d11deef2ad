"""The keys of lessons and the paths of live numbers are in users' files. One may be added, but none may go."""

import json
from pathlib import Path

import pytest

from nnviz.messages.lesson_numbers import live_number
from nnviz.spec.lesson_form import CONTROLS, PARTS, LessonForm, SlideForm
from nnviz.spec.scene import Scene

RELEASED = json.loads((Path(__file__).parents[1] / "released" / "lesson-format-1.json").read_text())


def test_every_released_key_is_still_read():
    options = {f"{part}.{key}" for part in PARTS for key in type(getattr(Scene(), part)).model_fields}
    known = {*LessonForm.model_fields, *SlideForm.model_fields, *options, *CONTROLS}
    assert set(RELEASED["keys"].split()) <= known


@pytest.mark.parametrize("name", RELEASED["live numbers"])
def test_every_released_live_number_is_still_read(name):
    for key in RELEASED["live numbers"][name].split():
        assert live_number(f"{name}.{key}").path == (key,)
