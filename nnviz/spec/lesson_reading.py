"""Works out each slide's whole state from what a lesson file says has changed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from nnviz.spec.backprop import OF_FORMAT_1
from nnviz.spec.changes import Change, after
from nnviz.spec.comparisons import MAX_LANES, Comparisons, rival_of
from nnviz.spec.data import PASTED
from nnviz.spec.editing import with_change
from nnviz.spec.experiment import Experiment
from nnviz.spec.lesson import TO_THE_END, Beat, Lesson, Slide, has_slow_motion, walked
from nnviz.spec.lesson_form import PARTS, ActionForm, LessonForm, SlideForm, Table
from nnviz.spec.refusal import Refusal, quoted, suggest
from nnviz.spec.scene import Layout, Scene
from nnviz.spec.settings import SECTIONS

_KEYS = ("seed", *(f"{name}.{key}" for name, spec in SECTIONS.items() for key in spec.file_keys()))


@contextmanager
def at_fault(place: str) -> Iterator[None]:
    """Prefixes any Refusal with a location."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal}") from None


def lesson_from(values: Mapping[str, Any]) -> Lesson:
    form, slides, last = LessonForm.read(values), [], Beat(Scene(backprop=OF_FORMAT_1))
    for number, table in enumerate(form.slides, start=1):
        with at_fault(f"slide {number}"):
            slides.append(_slide(SlideForm.read(table), last, form.tables))
        last = slides[-1].beats[-1]
    lesson = Lesson(form.title, tuple(slides), form.summary, form.credit, form.minutes, form.cover, form.order)
    with at_fault("cover"):
        lesson.slide(lesson.cover)
    return lesson


def _slide(form: SlideForm, last: Beat, tables: Mapping[str, str]) -> Slide:
    beats = [_beat(form, last, tables, "")]
    for number, table in enumerate(form.actions, start=1):
        with at_fault(f"action {number}"):
            action = ActionForm.read(table)
            beats.append(_beat(action, beats[-1], tables, action.text))
    return Slide(form.title, tuple(beats), form.text, form.question, form.notes, form.controls, form.words)


def _beat(form: ActionForm, last: Beat, tables: Mapping[str, str], text: str) -> Beat:
    scene, step = _run(form, last, tables)
    scene = _shown(form, scene)
    if form.play is not None and form.play <= step:
        raise Refusal(f"play: must be past step {step:,}, where the run stands.")
    until = None if form.slow_motion is False else TO_THE_END if form.slow_motion is True else form.slow_motion
    if until is not None and not has_slow_motion(scene):
        raise Refusal('slow_motion: needs the view "backprop" or "close_up".')
    if until is not None and until <= walked(scene):
        raise Refusal("slow_motion: has nowhere to go. Give backprop.stage = 0 to start it again.")
    return Beat(scene, step, form.play, form.seconds, until, text)


def _run(form: ActionForm, last: Beat, tables: Mapping[str, str]) -> tuple[Scene, int]:
    experiment, comparisons, step = last.scene.experiment, last.scene.comparisons, last.last_step
    if form.experiment is not None:
        experiment, comparisons, step = (
            Experiment.read(_with_table(form.experiment, tables), "experiment"),
            Comparisons(),
            0,
        )
    if form.company is not None:
        with at_fault("company"):
            comparisons = _comparisons(form.company, tables)
    if form.ghost is not None:
        with at_fault("ghost"):
            comparisons = comparisons.with_ghost(form.ghost, last.scene.experiment, last.last_step, pinned=True)
    if form.set is not None:
        with at_fault("set"):
            experiment, comparisons, step = (
                Experiment.of(experiment.start.updated(_dotted(form.set))),
                comparisons.racing(()),
                0,
            )
    if form.race is not None:
        with at_fault("race"):
            first, *rivals = _lanes(_dotted(form.race))
            experiment, comparisons, step = rival_of(experiment, first), comparisons.racing(tuple(rivals)), 0
    step = step if form.step is None else form.step
    if form.change is not None:
        experiment = _changed(experiment, Change.read({"step": step, **form.change}, "change"))
    with at_fault("race" if form.race else "company.rivals"):
        lanes = [rival_of(experiment, rival) for rival in comparisons.rivals]
    for each in (experiment, *lanes, *(ghost.experiment for ghost in comparisons.ghosts)):
        if each.data.is_file:
            raise Refusal(f"data.source: a lesson opens no file, {quoted(each.data.source)} included. Use data.table.")
    return last.scene.having(experiment=experiment, comparisons=comparisons), step


def _changed(experiment: Experiment, change: Change) -> Experiment:
    with at_fault("change"):
        changed = with_change(experiment, change)
        after(changed.start, changed.changes)
    return changed


def _shown(form: ActionForm, scene: Scene) -> Scene:
    """Listing `views` resets all view options to their defaults. Otherwise they carry over."""
    if form.views:
        layout = Layout(rows=form.views, in_columns=form.columns)
        scene = Scene(layout=layout, backprop=OF_FORMAT_1).having(
            experiment=scene.experiment, comparisons=scene.comparisons
        )
    for name in PARTS:
        if (values := getattr(form, name)) is not None:
            part = getattr(scene, name)
            kept = {} if name == "selection" else dict(part)
            scene = scene.having(**{name: part.read({**kept, **values}, name)})
    return scene


def _comparisons(values: Table, tables: Mapping[str, str]) -> Comparisons:
    if isinstance(ghosts := values.get("ghosts"), list) and all(isinstance(ghost, dict) for ghost in ghosts):
        ghosts = [ghost | {"experiment": _with_table(ghost.get("experiment"), tables)} for ghost in ghosts]
        values = values | {"ghosts": ghosts}
    comparisons = Comparisons.read(values)
    rivals = tuple({key: _frozen(value) for key, value in _dotted(rival).items()} for rival in comparisons.rivals)
    if any(rival.keys() != rivals[0].keys() for rival in rivals):
        raise Refusal("rivals: each must give the same keys.")
    return comparisons.racing(rivals)


def _with_table(experiment: Any, tables: Mapping[str, str]) -> Any:
    """`data.table` names one of the lesson's own tables."""
    if not (isinstance(experiment, dict) and isinstance(data := experiment.get("data"), dict) and "table" in data):
        return experiment
    if (name := str(data["table"])) not in tables:
        raise Refusal(f"data.table: [tables] has no {quoted(name)}. {suggest(name, tables) if tables else ''}".strip())
    rest = {key: value for key, value in data.items() if key != "table"}
    return experiment | {"data": {"source": PASTED, "text": tables[name], **rest}}


def _dotted(values: Table) -> Table:
    flat: Table = {}
    for name, value in values.items():
        flat |= {f"{name}.{key}": item for key, item in value.items()} if isinstance(value, dict) else {name: value}
    for key in flat:
        if key not in _KEYS:
            raise Refusal(f"unknown key {quoted(key)}. {suggest(key, _KEYS)}")
    return flat


def _lanes(columns: Table) -> list[Table]:
    counts = {len(values) if isinstance(values, list) else 0 for values in columns.values()}
    if len(counts) != 1 or not 2 <= min(counts) <= MAX_LANES:
        raise Refusal(f"give each setting a list of one length: a value for each of 2 to {MAX_LANES} lanes.")
    return [dict(zip(columns, map(_frozen, lane), strict=True)) for lane in zip(*columns.values(), strict=True)]


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
