"""Finds the faults in a lesson that only building its runs can show, before an audience does. It needs no Qt."""

from pathlib import Path

from nnviz.messages.lesson_checks import open_lesson
from nnviz.spec.company import rival_of
from nnviz.spec.experiment import Experiment
from nnviz.spec.lesson import Lesson
from nnviz.spec.lesson_files import bundled_lessons
from nnviz.spec.lesson_reading import at_fault


def open_rehearsed(path: Path) -> Lesson:
    lesson = open_lesson(path)
    if path not in bundled_lessons().values():  # the tests play those
        with at_fault(path.name):
            _rehearse(lesson)
    return lesson


def _rehearse(lesson: Lesson) -> None:
    from nnviz.training.run import Run

    tried: list[Experiment] = []
    for number, slide in enumerate(lesson.slides, start=1):
        for action, beat in enumerate(slide.beats):
            experiment, company = beat.scene.experiment, beat.scene.company
            rivals = (rival_of(experiment, rival) for rival in company.rivals)
            for each in (experiment, *rivals, *(ghost.experiment for ghost in company.ghosts)):
                if each not in tried and each.data.source != "mnist":  # which is slow to load
                    tried.append(each)
                    with at_fault(f"slide {number}" + f": action {action}" * bool(action)):
                        Run(each)
