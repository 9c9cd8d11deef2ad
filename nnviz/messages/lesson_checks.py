"""Opens and saves lessons, and checks their text too. It is here because live numbers refer to requests."""

from pathlib import Path

from nnviz.messages.lesson_numbers import live_number
from nnviz.spec.experiment import Experiment
from nnviz.spec.lesson import Lesson
from nnviz.spec.lesson_files import bundled_lessons, read_lesson, write_lesson
from nnviz.spec.lesson_reading import at_fault
from nnviz.spec.lesson_text import MAX_TEXT, check_backslashes, check_formula, marked
from nnviz.spec.refusal import Refusal


def open_lesson(path: Path) -> Lesson:
    lesson = read_lesson(path)
    with at_fault(path.name):
        check_words(lesson)
    return lesson


def save_lesson(lesson: Lesson, path: Path) -> None:
    """Never writes a file that could not be opened again."""
    with at_fault(f"{path.name} was not saved"):
        check_words(lesson)
    write_lesson(lesson, path)


def experiments_to_check(lesson: Lesson, path: Path) -> tuple[tuple[str, Experiment], ...]:
    """Each experiment with its location in the lesson. Some errors appear only on building a run, which needs torch."""
    found: list[tuple[str, Experiment]] = []
    slides = () if path in bundled_lessons().values() else lesson.slides  # the tests cover bundled lessons
    for number, slide in enumerate(slides, start=1):
        for action, beat in enumerate(slide.beats):
            place = f"{path.name}: slide {number}" + (f": action {action}" if action else "")
            for experiment in beat.scene.experiments():
                is_slow_to_load = experiment.data.source == "mnist"
                if not (is_slow_to_load or any(experiment == known for _, known in found)):
                    found.append((place, experiment))
    return tuple(found)


def catalogue() -> dict[str, Lesson]:
    """The bundled lessons by name, in the gallery's order."""
    lessons = {name: open_lesson(path) for name, path in bundled_lessons().items()}
    return dict(sorted(lessons.items(), key=lambda item: item[1].order))


def check_words(lesson: Lesson) -> None:
    for number, slide in enumerate(lesson.slides, start=1):
        for key, text in slide.texts().items():
            with at_fault(f"slide {number}: {key}"):
                check_text(text)


def check_text(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise Refusal(f"is longer than the limit of {MAX_TEXT:,} characters.")
    check_backslashes(text)
    for tex in marked(text, "formula"):
        check_formula(tex)
    for name in marked(text, "number"):
        live_number(name)
