import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QSpinBox

from nnviz.app.exporting.dialogs import ClipDialog, FigureDialog
from nnviz.app.exporting.jobs import Jobs
from nnviz.spec.lesson_files import bundled_lessons
from tests.export.exporting import SMALL, export, pixels_in, saved


def opened(studio, action, kind):
    studio.window.menus.actions[action].trigger()
    return next(dialog for dialog in studio.window.findChildren(kind) if dialog.isVisible())


def save_as(studio, name):
    dialog = next(dialog for dialog in studio.window.findChildren(QFileDialog) if dialog.isVisible())
    dialog.fileSelected.emit(str(studio.folder / name))
    dialog.reject()


def hear(studio, words):
    studio.wait(lambda: studio.session.message and words in studio.session.message.text)
    studio.session.say(None)


def test_the_menu_exports_what_the_command_line_would_while_training_goes_on(studio):
    studio.open(SMALL, 30)
    dialog = opened(studio, "export figure", FigureDialog)
    studio.choose(dialog.view, "Loss and accuracy")
    dialog.scale.setValue(1)
    studio.session.toggle_playing()
    dialog.save.click()
    save_as(studio, "loss")
    hear(studio, "Saved loss.png")
    assert studio.frame.playing
    assert studio.frame.step > 30
    assert studio.session.path is None
    studio.session.toggle_playing()
    studio.settle()
    direct = export(saved(SMALL, 30), studio.folder / "direct.png", view="loss")
    assert (pixels_in(studio.folder / "loss.png") == pixels_in(direct)).all()

    studio.window.menus.actions["export copy"].trigger()
    hear(studio, "Copied")
    assert QApplication.clipboard().image().size().toTuple() == (3200, 1800)
    QApplication.clipboard().clear()

    studio.window.menus.actions["export samples"].trigger()
    save_as(studio, "samples.csv")
    hear(studio, "sgd keeps none")

    studio.window.documents.open(bundled_lessons()["tour"])
    studio.wait(lambda: studio.window.lessons.files.is_open)
    studio.window.menus.actions["export slide"].trigger()
    save_as(studio, "slide.pdf")
    hear(studio, "Saved slide.pdf")

    dialog, jobs = opened(studio, "export clip", ClipDialog), studio.window.findChild(Jobs)
    dialog.seconds.setValue(600)
    dialog.save.click()
    save_as(studio, "clip.mp4")
    studio.wait(lambda: jobs.strip and "frames" in jobs.strip.words.text())
    jobs.strip.cancel.click()
    hear(studio, "cancelled")
    assert jobs.strip is None
    assert not [*studio.folder.glob("clip*"), *studio.folder.glob(".nnviz*")]


@pytest.mark.parametrize("kind", [FigureDialog, ClipDialog])
def test_a_dialog_names_its_controls_and_says_what_cannot_be_made(studio, kind):
    dialog = kind(studio.window, studio.window.appearance.theme, studio.frame, *[False] * (kind is ClipDialog))
    controls = [control for each in (QAbstractButton, QComboBox, QSpinBox) for control in dialog.findChildren(each)]
    assert all(control.toolTip() and control.accessibleName() for control in controls)
    assert dialog.save.isEnabled()
    dialog.across.setValue(7679)
    if kind is FigureDialog:
        dialog.scale.setValue(32)
    assert not dialog.save.isEnabled()
    assert ("even width" if kind is ClipDialog else "million pixels") in dialog.summary.text()
