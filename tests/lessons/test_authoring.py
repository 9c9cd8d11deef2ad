import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from nnviz.messages.lesson_checks import open_lesson
from nnviz.views.intents import Set
from tests.app.test_table_preview import preview, use

CTRL = Qt.KeyboardModifier.ControlModifier


class Writer:
    def __init__(self, lecturer):
        self.studio, self.lessons = lecturer.studio, lecturer.lessons

    @property
    def titles(self):
        return [slide.title for slide in self.lessons.player.lesson.slides]

    def press(self, button):
        self.studio.click(self.lessons.editor.buttons[button])

    def write(self, key, text):
        field = self.lessons.editor.form.fields[key]
        field.setFocus()
        field.selectAll()
        self.studio.qtbot.keyClicks(field, text)
        field.clearFocus()

    def save_as(self, name):
        self.press("save")
        dialog = self.studio.window.findChild(QFileDialog)
        dialog.fileSelected.emit(str(self.studio.folder / name))
        dialog.close()
        self.studio.activate()
        return self.studio.folder / name


@pytest.fixture
def writer(lecturer):
    return Writer(lecturer)


def test_a_lesson_written_in_the_window_reopens_the_same_without_its_table(lecturer, writer, studio):
    table = studio.folder / "plants.csv"
    rows = [f"{i};{i % 7},5;{'NA' if i == 3 else i * i % 11};{'tall' if i % 7 > 3 else 'low'}" for i in range(40)]
    table.write_text("\n".join(["id;height;age;kind", *rows]))
    studio.window.documents.open_as_it_is(table)
    studio.settle()
    studio.key(Qt.Key.Key_M, CTRL)
    writer.write("title", "Plants & <b>pots</b>")
    writer.write("text", r"Is $\alpha$ 'small'?")
    writer.write("question", "Will it learn?")
    menu = writer.lessons.editor.form.menu
    menu.aboutToShow.emit()
    next(item for item in menu.actions() if item.text() == "Learning rate").trigger()
    studio.seek(20)
    studio.do(Set({"training.learning_rate": 0.2}))
    studio.seek(40)
    trained = studio.view("loss").scores.result.train_loss
    writer.press("add action")
    writer.write("answer", "{train_loss:.9f}")
    studio.type(writer.lessons.editor.form.fields["seconds"], "0.1")
    studio.panel.rows["training.momentum"].sweep(studio.frame)
    studio.settle()
    writer.press("add slide")
    writer.write("title", "Race")
    path, written = writer.save_as("plants.toml"), lecturer.player.lesson
    lecturer.trigger("close lesson")
    table.unlink()

    lecturer.open(path.read_text())
    assert lecturer.player.lesson == written
    assert lecturer.slide.exposed.rows["training.learning_rate"].isVisible()
    lecturer.on()
    assert lecturer.words == ["Plants & <b>pots</b>", r"Is \alpha 'small'?", "Will it learn?", f"{trained:.9f}"]
    lecturer.on()
    assert len(studio.frame.statuses) == 4


def test_slides_keep_their_states_when_reordered_duplicated_deleted_and_undone(lecturer, writer, studio):
    lecturer.open()
    original = lecturer.player.lesson
    lecturer.trigger("edit lesson")
    writer.press("down")
    writer.press("duplicate")
    assert writer.titles == ["Two", "One", "One", "Three", "Four"]
    writer.lessons.editor.outline.setCurrentRow(0)
    writer.press("delete")
    studio.key(Qt.Key.Key_S, CTRL)
    assert open_lesson(studio.folder / "lesson.toml").slides == original.slides[:1] * 2 + original.slides[2:]
    studio.do(Set({"training.momentum": 0.5}))
    studio.key(Qt.Key.Key_Z, CTRL)
    assert (len(writer.titles), studio.frame.settings.training.momentum) == (4, 0)
    for _ in range(3):
        writer.press("undo")
    assert lecturer.player.lesson == original
    writer.press("redo")
    assert writer.titles[:2] == ["Two", "One"]


def test_retaking_and_timing_change_only_the_chosen_beat(lecturer, writer, studio):
    lecturer.open()
    lecturer.trigger("edit lesson")
    later = lecturer.player.lesson.slides[1:]
    studio.do(Set({"data.noise": 2.0}))
    writer.press("retake")
    studio.type(writer.lessons.editor.form.fields["play"], "12")
    assert (lecturer.player.beat.scene.experiment.data.noise, studio.frame.step) == (2, 12)
    studio.type(writer.lessons.editor.form.fields["step"], "50")
    assert "play: must be past step 50" in studio.banner.words.text()
    assert (lecturer.player.beat.step, lecturer.player.lesson.slides[1:]) == (0, later)


def test_half_written_words_are_not_saved_but_are_never_lost(lecturer, writer, studio):
    lecturer.open()
    before = (studio.folder / "lesson.toml").read_text()
    lecturer.trigger("edit lesson")
    writer.write("text", "{trian_loss}")
    assert "Did you mean 'train_loss'?" in writer.lessons.editor.form.fault.text()
    writer.press("save")
    assert "slide 1: text" in studio.banner.words.text()
    assert (studio.folder / "lesson.toml").read_text() == before
    lecturer.trigger("close lesson")
    studio.click(studio.banner.buttons[0])
    assert lecturer.player.slide.text == "{trian_loss}"
    writer.write("text", "Better")
    studio.window.close()
    assert [open_lesson(path).slides[0].text for path in writer.lessons.files.draft.kept()] == ["Better"]


def test_the_window_stays_open_if_an_unsaved_lesson_cannot_be_kept(lecturer, writer, studio):
    (studio.preferences.unsaved_folder / "lessons").write_text("a file, where the folder should be")
    studio.key(Qt.Key.Key_M, CTRL)
    writer.write("title", "Mine")
    assert not studio.window.close()
    assert "Save it now" in studio.banner.words.text()


def test_a_bad_file_leaves_the_open_lesson_as_it_was(lecturer, studio):
    lecturer.open()
    (studio.folder / "bad.toml").write_text("title = 'x'\n[[slides]]\ntitle = 'y'\nexperiment.model.weights = [[[1]]]")
    studio.window.documents.open(studio.folder / "bad.toml")
    assert "bad.toml: slide 1: model.weights" in lecturer.slide.banner.words.text()
    assert lecturer.words[0] == "One"


COMMENTED = """# For week 3
title = "Notes # not a comment"

# Ask first
[[slides]]
title = 'One'
text = \"\"\"
# nor is this, with its "quotes" \"\"\"
views = [
    "loss",  # and no more
]
[slides.experiment.data]
source = "moons"  # easy

[[slides.actions]]
# long enough
play = 5

[[slides]]
title = "Two"
views = ["boundary"]
set.training.learning_rate = 0.5  # was 0.3
# The end
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_comments_stay_with_their_slides_and_keys_through_an_edit(lecturer, writer, studio, newline):
    path = studio.folder / "notes.toml"
    path.write_text(COMMENTED, newline=newline)
    files = lecturer.lessons.files
    files.open(path, to_edit=True)
    studio.settle()
    files.author.write("title", "Renamed")
    files.author.time_beat(step=2)
    files.author.move(1)
    files.save()
    text = path.read_text()
    assert text.startswith("# For week 3\n")
    for kept in (
        '# Ask first\n[[slides]]\ntitle = "Renamed"',
        "# and no more\nviews =",
        '# easy\nexperiment.data.source = "moons"',
        "# long enough\nplay = 5",
        '# was 0.3\n# The end\n[[slides]]\ntitle = "Two"',
    ):
        assert kept in text
    assert text.count("#") == COMMENTED.count("#")
    assert open_lesson(path) == lecturer.player.lesson


def test_a_setting_changed_in_the_editor_stays_with_its_slide(lecturer, writer, studio):
    def first_slide():
        return lecturer.player.lesson.slides[0].scene.experiment

    lecturer.open()
    original = lecturer.player.lesson
    lecturer.trigger("edit lesson")
    studio.do(Set({"objective.l2": 0.02}))
    studio.type(writer.lessons.editor.form.fields["play"], "12")
    assert (studio.frame.step, studio.frame.settings.objective.l2, first_slide().objective.l2) == (12, 0.02, 0.02)

    studio.session.intend(Set({"model.dropout": 0.3}))  # and no waiting for it
    writer.lessons.editor.outline.setCurrentRow(2)
    studio.settle()
    assert studio.frame.settings.model.dropout == 0
    writer.lessons.editor.outline.setCurrentRow(0)
    studio.settle()
    assert (studio.frame.step, studio.frame.settings.model.dropout) == (12, 0.3)

    studio.do(Set({"objective.l1": 0.01}))
    studio.type(writer.lessons.editor.form.fields["play"], "8")
    settings = studio.frame.settings
    assert (studio.frame.step, settings.objective.l1, settings.model.dropout) == (8, 0.01, 0.3)
    studio.do(Set({"training.momentum": 0.5}))
    writer.press("save")
    assert open_lesson(studio.folder / "lesson.toml").slides[0].scene.experiment.changes[0].training == {
        "momentum": 0.5
    }
    assert lecturer.player.lesson.slides[1:] == original.slides[1:]


def test_looking_through_the_slides_or_adding_one_changes_no_other(lecturer, writer, studio):
    lecturer.open()
    original = lecturer.player.lesson
    lecturer.trigger("edit lesson")
    for row in (1, 2, 3, 4, 0):
        writer.lessons.editor.outline.setCurrentRow(row)
        studio.settle()
    assert lecturer.player.lesson is original
    studio.do(Set({"objective.l2": 0.02}))
    writer.press("add slide")
    writer.press("done")
    first, added, *rest = lecturer.player.lesson.slides
    assert ((first, *rest), added.scene.experiment.objective.l2) == (original.slides, 0.02)


def test_saving_asks_before_it_replaces_a_lesson_that_was_edited_elsewhere(lecturer, writer, studio):
    lecturer.open()
    lecturer.trigger("edit lesson")
    writer.write("title", "Mine")
    (path := studio.folder / "lesson.toml").write_text(theirs := path.read_text().replace("Four", "Theirs"))
    writer.press("save")
    assert ("changed by another program" in studio.banner.words.text(), path.read_text()) == (True, theirs)


@pytest.mark.parametrize("source", ["file", "pasted", "lesson"])
def test_a_saved_lesson_holds_only_the_columns_in_use(lecturer, writer, studio, source):
    rows = "hours,secret,passed\n" + "".join(f"{i * 7 % 31},{77100 + i * i},{'ny'[i % 2]}\n" for i in range(30))
    (table := studio.folder / "marks.csv").write_text(rows)
    data = f"source = '{table}'" if source == "file" else f"source = 'pasted', text = {json.dumps(rows)}"
    data = f"data = {{ {data}, features = ['hours'] }}"
    if source == "lesson":
        lecturer.open(f"title = 'Old'\n[[slides]]\ntitle = 'One'\nexperiment.{data}")
    else:
        studio.open(data, step=5)
        lecturer.trigger("ghost")
        lecturer.trigger("add slide")
    writer.lessons.files.draft.save(path := studio.folder / "class.toml")
    assert "hours,passed" in path.read_text()
    assert "secret" not in path.read_text()
    assert "771" not in path.read_text()


@pytest.mark.parametrize("way", ["chip", "review"])
def test_a_column_unticked_after_training_is_not_in_the_lesson(lecturer, writer, studio, way):
    rows = "hours,secret,passed\n" + "".join(f"{i * 7 % 31},{77100 + i * i},{'ny'[i % 2]}\n" for i in range(30))
    (table := studio.folder / "marks.csv").write_text(rows)
    studio.open(f"data.source = '{table}'", step=20)
    lecturer.trigger("add slide")
    if way == "chip":
        studio.click(studio.panel.columns.chips["secret"])
    else:
        lecturer.trigger("review")
        preview(studio).list.columns.toggled.emit("secret")
        use(studio)
    text = writer.save_as("class.toml").read_text()
    assert ("hours" in text, "secret" in text, "771" in text) == (True, False, False)
