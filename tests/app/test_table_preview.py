"""Opening, pasting and typing tables in the window."""

import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLabel

import nnviz
from nnviz.app.panel.columns import Columns
from nnviz.app.tables.importer import Importer
from nnviz.data import source
from nnviz.spec.files import parse, to_toml
from nnviz.views.intents import Set

TEXT = "<b>size</b>,mass,kind\n" + "".join(f"{i},{i * i % 7}.5,{'ab'[i % 2]}\n" for i in range(30))


def preview(studio):
    importer = studio.window.findChild(Importer)
    studio.wait(lambda: not importer.reading.is_busy)
    return importer.preview


def opened(studio, text=TEXT):
    (path := studio.folder / "mine.csv").write_text(text)
    studio.window.documents.open(path)
    return preview(studio)


def use(studio):
    shown = preview(studio)
    studio.wait(shown.go.isEnabled)
    studio.click(shown.go)
    studio.activate()
    return studio.frame.description.data


def test_a_file_is_previewed_then_trained_on_and_read_only_once_off_the_gui_thread(studio, monkeypatch):
    threads, read = [], source.read_table
    monkeypatch.setattr(source, "read_table", lambda *a: threads.append(threading.current_thread()) or read(*a))
    shown = opened(studio)
    assert not shown.isModal()
    assert shown.use.text() == "Predicts “kind”, one of 2 classes, from 2 inputs. 24 rows to train on, 6 to test."
    studio.choose(shown.choices["target"], "mass")
    preview(studio)
    box = shown.list.visualRect(shown.list.columns.index(2, 0))
    studio.click(shown.list.viewport(), QPoint(box.left() + 10, box.center().y()))
    data = use(studio)
    assert (data.targets, data.chosen, data.task) == (("mass",), ("<b>size</b>",), "regression")
    assert len(threads) == 1
    assert threads[0] is not threading.main_thread()


def test_names_from_a_file_stay_plain_text(studio):
    shown = opened(studio, TEXT.replace("kind", "<i>kind</i>"))
    assert "&lt;b&gt;size" in shown.list.columns.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert {label.textFormat() for label in shown.findChildren(QLabel) if "<i>" in label.text()} == {
        Qt.TextFormat.PlainText
    }
    use(studio)
    studio.tab("Hidden space")
    studio.choose(studio.view("hidden").layer, "Inputs (2)")
    assert studio.view("hidden").plot.bottom.label.toPlainText().strip() == "<b>size</b>"


def test_an_ambiguous_file_is_asked_about(studio):
    shown = opened(studio, "x;y\n1,234;2\n2,345;4\n3,456;7\n")
    assert "'1,234' on line 2 may have decimals or thousands" in shown.banner.words.text()
    assert not shown.go.isEnabled()
    next(button for button in shown.banner.buttons if button.text() == "Decimal comma").click()
    assert use(studio).inputs[0].high == 3.456
    assert studio.frame.settings.data.decimal == ","


@pytest.mark.parametrize(("text", "words"), [("", "mine.csv: is empty."), ("x,y\n1,a\n2,a\n", "only one class")])
def test_a_bad_file_is_explained_and_the_run_stays(studio, text, words):
    shown = opened(studio, text)
    assert words in shown.banner.words.text()
    assert not shown.go.isEnabled()
    studio.click(shown.cancel)
    assert (preview(studio), studio.frame.settings.data.source) == (None, "spiral")


def test_cancel_stops_the_reading(studio, monkeypatch):
    stopped = threading.Event()

    def endless(path, options, report):
        try:
            while not stopped.wait(0.001):
                report(0.5)
        finally:
            stopped.set()

    monkeypatch.setattr(source, "read_table", endless)
    studio.window.documents.open(studio.folder / "large.csv")
    shown = studio.window.findChild(Importer).preview
    studio.wait(lambda: shown.progress.value() == 50)
    studio.click(shown.cancel)
    studio.wait(stopped.is_set)


def test_pasted_cells_are_saved_in_the_experiment_and_can_be_undone(studio):
    QApplication.clipboard().setText("hours\tmark\n1\t2\n2\t4\n3\t6\n")
    studio.key(Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    data = use(studio)
    assert (data.targets, data.train_rows, data.test_rows) == (("mark",), 3, 0)
    assert parse(to_toml(studio.frame.experiment)) == studio.frame.experiment
    studio.session.undo()
    studio.settle()
    assert studio.frame.settings.data.source == "spiral"


def test_a_typed_table_can_be_typed_on_and_keeps_the_network(studio):
    studio.click(studio.panel.sources.typed)
    assert use(studio).train_rows == 3
    studio.do(Set({"model.hidden": [7]}))
    studio.click(studio.panel.sources.typed)
    preview(studio).editor.appendPlainText("4, 8")
    assert use(studio).train_rows == 4
    assert studio.frame.description.shape.widths == (1, 7, 1)


def test_a_review_reads_the_file_as_it_is_now(studio):
    opened(studio)
    use(studio)
    (studio.folder / "mine.csv").write_text(TEXT + "99,1.5,a\n")
    studio.window.menus.actions["review"].trigger()
    preview(studio)
    studio.window.appearance.toggle_theme()
    assert use(studio).inputs[0].high == 99


def test_a_review_waits_for_the_slides_table_to_be_on_show(studio):
    studio.session.take_up_slide(studio.session.scene.having(experiment=parse('data.source = "iris"')), 0)
    review = studio.window.menus.actions["review"]
    review.trigger()
    assert preview(studio) is None
    studio.settle()
    review.trigger()
    assert preview(studio).go.isEnabled()


def test_the_preview_asks_for_an_unclear_target(studio):
    shown = opened(studio, "late,owed,earnings\n" + "".join(f"{'ny'[i % 2]},{i * i % 7}.5,{i}.25\n" for i in range(30)))
    assert not shown.go.isEnabled()
    assert [button.text() for button in shown.banner.buttons] == ["late", "earnings"]
    studio.wait(shown.banner.buttons[0].isVisible)  # Qt shows a new child at the next event
    studio.click(shown.banner.buttons[0])
    assert use(studio).targets == ("late",)


def test_the_preview_lets_na_and_a_code_for_missing_be_values(studio):
    rows = (f"{i * 7 % 31 + 0.5 if i % 10 else -999},{i}.5,{('EU', 'NA', 'AS')[i % 3]}\n" for i in range(30))
    shown = opened(studio, "depth,b,region\n" + "".join(rows))
    assert "12 of 30 rows are left out" in shown.notes.text()
    for column in ("depth", "region"):
        shown.gaps.boxes[column].click()
        assert not preview(studio).gaps.boxes[column].isChecked()
    data = use(studio)
    assert (data.classes, data.inputs[0].low, data.train_rows) == (("AS", "EU", "NA"), -999, 24)


def test_another_target_leaves_unticked_columns_unticked(studio):
    shown = opened(studio)
    shown.list.columns.toggled.emit("<b>size</b>")
    studio.choose(preview(studio).choices["target"], "mass")
    assert use(studio).chosen == ("kind",)
    studio.choose(studio.panel.findChild(Columns).target, "kind")
    assert studio.frame.description.data.chosen == ("mass",)


def test_a_table_keeps_the_network_and_the_optimiser(studio):
    studio.open('model.hidden = [5, 3]\ntraining.method = "adam"', step=10)
    studio.do(Set({"training.learning_rate": 0.02, "model.activation": "relu"}))
    before = studio.frame.settings
    opened(studio)
    assert use(studio).targets == ("kind",)
    assert (studio.frame.settings.model, studio.frame.settings.training) == (before.model, before.training)


def test_a_network_that_does_not_fit_a_table_is_replaced_only_if_asked(studio):
    studio.open('model.hidden = [70]\ntraining.method = "newton"')
    opened(studio, "a,b,c,y\n" + "".join(f"{i}.5,{i * i % 7}.5,{i * i % 11}.5,{i % 2}\n" for i in range(30)))
    assert use(studio).name != "mine.csv"
    assert "Newton" in studio.banner.words.text()
    studio.click(studio.banner.buttons[0])
    assert studio.frame.description.data.name == "mine.csv"


@pytest.mark.parametrize("rows", ["2, 5", "2, 5\n30, 7\n4, 1"])
def test_typed_numbers_are_used_as_typed_and_are_unsaved_work(studio, rows):
    studio.window.menus.actions["type a table"].trigger()
    preview(studio).editor.setPlainText(f"x, y\n{rows}")
    use(studio)
    assert nnviz.build(studio.session.scene.experiment).features([[2]]).tolist() == [[2]]
    assert not studio.session.has_no_work
    assert not studio.session.work.is_saved(studio.session.scene)


def test_a_review_says_if_the_file_has_changed_and_works_without_it(studio):
    opened(studio)
    use(studio)
    (path := studio.folder / "mine.csv").write_text(TEXT + "3,1.5,a\n")
    studio.window.menus.actions["review"].trigger()
    assert "The file has changed" in preview(studio).notes.text()
    path.unlink()
    studio.window.menus.actions["review"].trigger()
    assert use(studio).train_rows == 24
