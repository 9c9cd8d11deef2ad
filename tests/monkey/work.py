"""From wherever the monkey has got to: makes an edit, goes on to other things, and looks for the edit on disk."""

from nnviz.spec.files import EXPERIMENT_SUFFIX, RUN_SUFFIX
from nnviz.spec.lesson_files import bundled_lessons
from nnviz.views.intents import Set
from tests.monkey import dialogs


def no_work_is_lost(monkey):
    session, random = monkey.session, monkey.random
    dialogs.dismiss_all()
    monkey.window.lessons.leave()
    if (mark := _edit(monkey)) is None:
        return False
    if random.random() < 0.4:
        _save_as_undo_and_save(monkey)
        mark = _edit(monkey)
    for step in random.choices((_open_a_file, _page_through_a_lesson, _undo_and_redo, _save_as), k=3):
        monkey.oracle.note(step.__name__)
        step(monkey)
        session.finish_edits()
        if step is _open_a_file and repr(mark) not in repr(session.scene.experiment):
            _edit(monkey)  # other work, which needs a copy of its own
    was_asked = monkey.close_window()
    if not was_asked and not any(repr(mark).encode() in content for content in _files(monkey.folder).values()):
        monkey.oracle.complain("lost work", "an edit is in no file")
    monkey.tally["edits looked for on disk"] += 1
    monkey.open_window()
    return True


def _edit(monkey):
    """A learning rate that no file has by chance."""
    monkey.session.intend(Set({"training.learning_rate": (rate := 0.01 + monkey.random.random() / 100)}))
    monkey.session.finish_edits()
    return rate if repr(rate) in repr(monkey.session.scene.experiment) else None


def _files(folder):
    return {path: path.read_bytes() for end in (EXPERIMENT_SUFFIX, RUN_SUFFIX) for path in folder.rglob(f"*{end}")}


def _save_as(monkey, suffix=None):
    suffix = suffix or monkey.random.choice((EXPERIMENT_SUFFIX, RUN_SUFFIX))
    path = monkey.folder / "saved" / f"variant {monkey.random.getrandbits(40)}{suffix}"
    monkey.window.documents.save_as(path, suffix)
    return path


def _save_as_undo_and_save(monkey):
    original = _save_as(monkey, EXPERIMENT_SUFFIX)
    before = original.exists() and original.read_bytes()
    _edit(monkey)
    _edit(monkey)
    if before and _save_as(monkey, EXPERIMENT_SUFFIX).exists():
        monkey.session.undo()
        monkey.window.documents.save()
        if original.read_bytes() != before:
            monkey.oracle.complain("lost work", "Save has overwritten the file from before Save as")


def _open_a_file(monkey):
    monkey.window.documents.open(
        monkey.folder / "given" / monkey.random.choice(("iris.toml", "table.toml", "torn.toml"))
    )


def _page_through_a_lesson(monkey):
    lessons = monkey.window.lessons
    monkey.window.documents.open(bundled_lessons()["descent"])
    for _ in range(monkey.random.randrange(10)):
        lessons.turn(1)
    if monkey.random.random() < 0.7:
        lessons.files.close()


def _undo_and_redo(monkey):
    if monkey.session.history.past:
        monkey.session.undo()
        monkey.session.redo()
