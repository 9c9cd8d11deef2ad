"""Answers whatever has opened over the window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
)

from nnviz.app.exporting.dialogs import ClipDialog, PictureDialog
from nnviz.app.tables.preview import Preview
from tests.monkey import controls
from tests.monkey.hands import wait


def foremost():
    if front := QApplication.activePopupWidget() or QApplication.activeModalWidget():
        return front
    return next((top for top in QApplication.topLevelWidgets() if isinstance(top, QDialog) and top.isVisible()), None)


def is_asking():
    return foremost() is not None


def dismiss_all():
    while front := foremost():
        front.reject() if isinstance(front, QDialog) else front.close()


def answer(monkey):
    front, random = foremost(), monkey.random
    if front is None:
        return False
    monkey.oracle.note(type(front).__name__)
    if isinstance(front, QMessageBox):
        random.choice(front.buttons()).click()
    elif random.random() < 0.08:
        monkey.hands.key(Qt.Key.Key_Escape)
    elif isinstance(front, QMenu):
        _pick(monkey, front)
    elif isinstance(front, QFileDialog):
        _name_a_file(monkey, front)
    elif isinstance(front, PictureDialog | Preview):
        _fill_in(monkey, front)
    elif (items := front.findChild(QAbstractItemView)) and (count := items.model().rowCount()):
        items.setCurrentIndex(items.model().index(random.randrange(count), 0))
        monkey.hands.key(Qt.Key.Key_Return)
    else:
        front.close()
    return True


def _pick(monkey, menu):
    actions = [each for each in menu.actions() if each.isEnabled() and each.isVisible() and not each.isSeparator()]
    if action := monkey.choose(actions, lambda each: f"item {each.text()}"):
        menu.setActiveAction(action)
        if not action.menu():
            monkey.hands.key(Qt.Key.Key_Return)
    else:
        menu.close()


def _name_a_file(monkey, dialog):
    """Only by typing a whole path: its other controls could wander out of the monkey's folder."""
    if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
        monkey.oracle.note(path := monkey.files.to_write(monkey.random))
    else:
        path = monkey.choose(monkey.files.to_open(monkey.random), lambda each: f"file {each.name}")
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    with monkey.hands.ready_to_answer():
        dialog.accept()


def _fill_in(monkey, dialog):
    if monkey.random.random() < 0.6:
        monkey.random.choice(controls.ALL)(monkey, dialog)
    elif isinstance(dialog, Preview):
        wait(30)
        monkey.hands.click(dialog.go if dialog.go.isEnabled() or monkey.random.random() < 0.7 else dialog.cancel)
    else:
        if isinstance(dialog, ClipDialog) and monkey.random.random() < 0.8:  # short enough to be finished
            for box, value in ((dialog.seconds, 1), (dialog.fps, 5), (dialog.across, 640), (dialog.down, 480)):
                box.setValue(value)
        monkey.hands.click(dialog.save)
