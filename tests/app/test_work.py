"""Open work keeps its file, its table and its recovery copy, whatever is opened, saved or undone."""

import os
import time

import numpy as np
import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFileDialog

import nnviz
from nnviz.app.window import Window
from nnviz.spec.files import open_experiment
from nnviz.spec.lesson_files import read_lesson
from nnviz.spec.refusal import Refusal
from nnviz.views.intents import Set
from tests.lessons.lecturer import Lecturer

CTRL = Qt.KeyboardModifier.ControlModifier
ROWS = "size,mass,kind\n" + "".join(f"{i * 7 % 31},{i * i % 7}.5,{'ab'[i % 2]}\n" for i in range(30))


def open_file(studio, name, text=None):
    path = studio.folder / name
    if text is not None:
        path.write_text(text)
    studio.window.documents.open(path)
    studio.settle()
    return path


def rate(studio, value):
    studio.do(Set({"training.learning_rate": value}))


def copies(studio):
    runs = map(nnviz.load, studio.preferences.unsaved_folder.glob("*.nnviz"))
    return {(run.experiment.training.learning_rate, run.step) for run in runs}


def press(buttons, text):
    next(button for button in buttons if button.text() == text).click()


def test_each_piece_of_work_has_its_own_recovery_copy(studio):
    for name, value, steps in (("first.toml", 0.11, 30), ("second.toml", 0.22, 40)):
        open_file(studio, name, 'data.source = "moons"')
        rate(studio, value)
        studio.seek(steps)
    studio.tab("Optimiser lab")
    studio.wait(lambda: len(studio.window.recovery.kept()) == 2)
    studio.window.menus.list_recent()
    assert sorted(item.text().split()[-1] for item in studio.window.menus.unsaved.actions()) == [
        "first.toml",
        "second.toml",
    ]
    studio.window.close()
    assert copies(studio) == {(0.11, 30), (0.22, 40)}


def test_an_edit_that_is_still_on_its_way_is_saved_and_kept(studio):
    path = open_file(studio, "a.toml", "")
    studio.session.intend(Set({"training.learning_rate": 0.11}))
    studio.window.documents.save()
    assert open_experiment(path).training.learning_rate == 0.11
    studio.session.intend(Set({"training.learning_rate": 0.22}))
    open_file(studio, "b.toml", "")
    studio.window.close()
    assert copies(studio) == {(0.22, 0)}


def test_only_copies_that_are_old_and_many_are_deleted(studio):
    for number in range(50):
        (path := studio.preferences.unsaved_folder / f"{number:032}.nnviz").touch()
        os.utime(path, (when := time.time() - (number + 0.5) * 86_400, when))
    window = Window(studio.preferences, QSize(1280, 720))
    assert len(window.recovery.kept()) == 30
    window.close()
    window.deleteLater()


def test_after_save_as_an_undo_stays_with_the_new_file(studio):
    original = open_file(studio, "original.toml", "training.learning_rate = 0.5")
    rate(studio, 0.11)
    rate(studio, 0.22)
    studio.window.documents.save_as(variant := studio.folder / "variant.toml", ".toml")
    studio.key(Qt.Key.Key_Z, CTRL)
    assert studio.window.isWindowModified()
    studio.key(Qt.Key.Key_S, CTRL)
    assert original.read_text() == "training.learning_rate = 0.5"
    assert open_experiment(variant).training.learning_rate == 0.11


def test_an_undo_of_opening_goes_back_to_the_earlier_file_and_knows_that_it_is_unsaved(studio):
    first = open_file(studio, "first.toml", "")
    rate(studio, 0.11)
    second = open_file(studio, "second.toml", "training.learning_rate = 0.11")
    studio.key(Qt.Key.Key_Z, CTRL)
    assert studio.window.isWindowModified()
    studio.key(Qt.Key.Key_S, CTRL)
    assert open_experiment(first).training.learning_rate == 0.11
    assert second.read_text() == "training.learning_rate = 0.11"


@pytest.mark.parametrize("name", ["a.toml", "a.nnviz"])
def test_save_asks_before_it_replaces_what_another_program_wrote(studio, name):
    nnviz.build().save(path := studio.folder / name)
    open_file(studio, name)
    rate(studio, 0.11)
    nnviz.build(seed=7).save(path)
    studio.key(Qt.Key.Key_S, CTRL)
    assert "changed by another program" in studio.banner.words.text()
    assert nnviz.load(path).experiment.seed == 7
    press(studio.banner.buttons, "Replace it")
    studio.wait(lambda: studio.banner.words.text() == f"Saved {name}.")
    rate(studio, 0.22)
    studio.key(Qt.Key.Key_S, CTRL)
    studio.wait(lambda: studio.banner.words.text() == f"Saved {name}." and not studio.session.is_modified)
    assert nnviz.load(path).experiment.training.learning_rate == 0.22


def test_a_run_whose_table_is_absent_survives_a_lesson_and_can_be_a_slide_or_an_experiment(studio):
    (table := studio.folder / "t.csv").write_text(ROWS)
    nnviz.load(table).save(studio.folder / "a.nnviz")
    table.unlink()
    open_file(studio, "a.nnviz")
    rate(studio, 0.11)
    studio.seek(25)
    loss, lecturer = studio.view("loss").scores.result.train_loss, Lecturer(studio)
    lecturer.open("descent")
    for _ in lecturer.player.lesson.slides:
        lecturer.trigger("next slide")
    lecturer.trigger("close lesson")
    assert (studio.view("loss").scores.result.train_loss, studio.session.path.name) == (loss, "a.nnviz")
    assert copies(studio) == {(0.11, 25)}

    studio.window.documents.save_as(studio.folder / "b.toml", ".toml")
    assert "t.csv is not there" in studio.banner.words.text()
    assert nnviz.load(studio.folder / "b.toml").train(25).scores.train_loss == loss
    lecturer.trigger("add slide")
    assert nnviz.build(lecturer.player.beat.scene.experiment).train(25).scores.train_loss == loss


def test_a_table_that_changes_on_disk_does_not_change_the_work(studio):
    (table := studio.folder / "t.csv").write_text(ROWS)
    path = open_file(studio, "a.toml", 'data.source = "t.csv"')
    rows = nnviz.load(path).train_data[0]
    studio.key(Qt.Key.Key_S, CTRL)
    assert open_experiment(path).data.is_file
    table.write_text(ROWS + "1,1,a\n" * 30)
    for seed in range(12):  # until nothing of the first run is left in memory
        studio.open(f"seed = {seed}")
    open_file(studio, "a.toml")
    assert studio.frame.description.data.train_rows == 48
    for _ in range(13):
        studio.session.undo()
    studio.settle()
    assert studio.frame.description.data.train_rows == 24
    studio.key(Qt.Key.Key_M, CTRL)
    studio.window.lessons.files.draft.save(lesson := studio.folder / "lesson.toml")
    assert np.array_equal(nnviz.build(read_lesson(lesson).slides[0].scene.experiment).train_data[0], rows)


@pytest.fixture
def full_disk(studio, monkeypatch):
    from nnviz.spec.disk import write_whole

    def write(path, content):
        if path.parent == studio.preferences.unsaved_folder:
            raise Refusal(f"{path.name} cannot be saved: No space left on device.")
        write_whole(path, content)

    monkeypatch.setattr("nnviz.training.run_file.write_whole", write)


@pytest.mark.usefixtures("full_disk")
def test_quitting_asks_about_work_that_cannot_be_kept_even_if_it_was_left(studio):
    open_file(studio, "first.toml", "")
    rate(studio, 0.11)
    open_file(studio, "second.toml", "")
    for answer in ("Cancel", "Save…"):
        assert not studio.window.close()
        question = studio.window.quitting.question
        assert "“first.toml” is not saved" in question.text()
        assert "No space left" in question.text()
        press(question.buttons(), answer)
    dialog = studio.window.findChild(QFileDialog)
    dialog.fileSelected.emit(str(path := studio.folder / "rescued.nnviz"))
    dialog.close()
    assert studio.window.close()
    assert nnviz.load(path).experiment.training.learning_rate == 0.11


@pytest.mark.usefixtures("full_disk")
def test_work_that_cannot_be_kept_can_be_given_up(studio):
    rate(studio, 0.11)
    assert not studio.window.close()
    press(studio.window.quitting.question.buttons(), "Quit and lose it")
    assert not studio.window.isVisible()


def test_going_back_to_an_earlier_state_of_left_work_keeps_the_later_one(studio):
    rate(studio, 0.11)
    studio.tab("Optimiser lab")
    studio.key(Qt.Key.Key_Z, CTRL)
    rate(studio, 0.22)
    open_file(studio, "bowl.toml", 'model.kind = "surface"')
    studio.tab("Training")
    studio.window.close()
    assert copies(studio) == {(0.11, 0), (0.22, 0)}
