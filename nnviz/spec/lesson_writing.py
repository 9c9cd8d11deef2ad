"""Converts a lesson to the values of its file. Each beat stores only what differs from the previous one."""

from typing import Any

from nnviz.spec.backprop import OF_FORMAT_1
from nnviz.spec.comparisons import Comparisons
from nnviz.spec.experiment import Experiment
from nnviz.spec.fields import Spec
from nnviz.spec.lesson import SECONDS, TO_THE_END, Beat, Lesson, Slide
from nnviz.spec.lesson_form import FORMAT, PARTS, Table
from nnviz.spec.module import needs_the_module
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Scene


def lesson_values(lesson: Lesson) -> Table:
    tables: dict[str, str] = {}  # maps each pasted table's text to its name
    slides, last = [], None
    for slide in lesson.slides:
        slides.append(_slide(slide, last, tables))
        last = slide.beats[-1]
    about = _given(summary=lesson.summary, credit=lesson.credit, minutes=lesson.minutes, order=lesson.order)
    about |= {"cover": lesson.cover} if lesson.cover > 1 else {}
    data = _given(tables={name: text for text, name in tables.items()})
    return {"format": FORMAT, "title": lesson.title, **about, "slides": slides, **data}


def _slide(slide: Slide, last: Beat | None, tables: dict[str, str]) -> Table:
    opening, *actions = (
        _beat(beat, before, tables) for beat, before in zip(slide.beats, (last, *slide.beats), strict=False)
    )
    words = _given(text=slide.text, question=slide.question, notes=slide.notes, controls=list(slide.controls))
    words |= {} if slide.words == "auto" else {"words": slide.words}
    return {"title": slide.title, **words, **opening, **_given(actions=actions)}


def _beat(beat: Beat, last: Beat | None, tables: dict[str, str]) -> Table:
    scene, values = beat.scene, _given(text=beat.text)
    is_carried_on = last is not None and last.scene.experiment == scene.experiment
    comparisons, step = (last.scene.comparisons, last.last_step) if last and is_carried_on else (Comparisons(), 0)
    if not is_carried_on:
        values["experiment"] = _experiment(scene.experiment, tables)
    if scene.comparisons != comparisons:
        ghosts = [dict(g) | {"experiment": _experiment(g.experiment, tables)} for g in scene.comparisons.ghosts]
        values["company"] = _given(ghosts=ghosts, rivals=_plain(scene.comparisons.rivals))
    if beat.step != step:
        values["step"] = beat.step
    if last is None or _shown(scene) != _shown(last.last_scene):
        values |= _shown(scene)
    values |= _given(play=beat.play, slow_motion=beat.slow_motion == TO_THE_END or beat.slow_motion)
    return values | ({} if beat.seconds == SECONDS else {"seconds": beat.seconds})


def _shown(scene: Scene) -> Table:
    options = {name: _departures(getattr(scene, name)) for name in PARTS}
    options["backprop"].pop("page", None)
    if scene.backprop.page != OF_FORMAT_1.page:
        options["backprop"]["page"] = scene.backprop.page
    return _given(views=scene.layout.visible_rows(), columns=scene.layout.in_columns, **options)


def _experiment(experiment: Experiment, tables: dict[str, str]) -> Table:
    if experiment.model.kind == "module":
        raise Refusal(needs_the_module("a slide cannot show"))
    values = _departures(experiment)
    if Experiment.read(values).start != experiment.start:  # some defaults depend on other keys
        values |= _plain(experiment.start.model_dump(mode="json"))
    if (text := experiment.data.text) is not None:
        del values["data"]["text"], values["data"]["source"]
        values["data"]["table"] = tables.setdefault(text, f"table{len(tables) + 1}")
    return values


def _departures(spec: Spec) -> Table:
    values: Table = _plain(spec.model_dump(mode="json", exclude_defaults=True))
    return values


def _plain(value: Any) -> Any:
    """TOML has no null: a key is left out, and a bias's address has two numbers."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    return [_plain(item) for item in value if item is not None] if isinstance(value, list | tuple) else value


def _given(**values: Any) -> Table:
    return {key: value for key, value in values.items() if value}
