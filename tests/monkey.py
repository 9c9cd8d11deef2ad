"""Uses the real window at random, while it trains. For a long run: NNVIZ_MONKEY=20000 pytest -k monkey --timeout 0."""

import random

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QLineEdit, QMenu, QSlider, QWidget

from nnviz.app.documents import examples
from nnviz.messages.commands import Play, SetPace
from tests.driver import LEFT

TYPED = [
    "0",
    "1",
    "-1",
    "0,5",
    "10",
    "1e12",
    "1e-9",
    "all",
    "max",
    "8x6",
    "",
    "x^2 - y",
    "<b>",
    "3, 4",
    "sgd, newton",
    "200",
]
# These would wait for a person, or end the run.
SKIPPED = ("open", "save", "quit", "full screen", "export", "present")


class Monkey:
    def __init__(self, studio, seed):
        self.studio, self.random, self.log = studio, random.Random(seed), []
        self.moves = [self.press] * 6 + [self.point] * 7 + [self.choose, self.slide, self.type, self.act] * 2
        self.moves += [self.change_tab, self.change_tab, self.play, self.open_example]

    def move(self):
        self.random.choice(self.moves)()
        self.studio.qtbot.wait(self.random.choice((1, 1, 20)))
        for window in QApplication.topLevelWidgets():
            if window is not self.studio.window and window.isVisible():
                if isinstance(window, QMenu) and (actions := [a for a in window.actions() if a.isEnabled()]):
                    self.random.choice(actions).trigger()
                window.reject() if isinstance(window, QDialog) else window.close()
                self.studio.window.activateWindow()
        assert not self.studio.faults, self.log[-8:]

    def pick(self, kind):
        found = [
            widget for widget in self.studio.window.findChildren(kind) if widget.isVisible() and widget.isEnabled()
        ]
        widget = self.random.choice(found) if found else None
        self.log.append(widget and (kind.__name__, widget.accessibleName()))
        return widget

    def press(self):
        button = self.pick(QAbstractButton)
        if not (hasattr(button, "menu") and button.menu()):
            button.click()

    def choose(self):
        if (box := self.pick(QComboBox)) and box.count():
            box.setCurrentIndex(index := self.random.randrange(box.count()))
            box.activated.emit(index)

    def slide(self):
        if slider := self.pick(QSlider):
            slider.setValue(self.random.randint(slider.minimum(), slider.maximum()))

    def type(self):
        if field := self.pick(QLineEdit):
            field.setText(self.random.choice(TYPED))
            field.setModified(True)
            self.studio.qtbot.keyClick(field, Qt.Key.Key_Return)

    def act(self):
        actions = self.studio.window.menus.actions
        self.log.append(name := self.random.choice([name for name in actions if not name.startswith(SKIPPED)]))
        actions[name].trigger()

    def change_tab(self):
        buttons = [button for button in self.studio.window.menus.tabs.buttons.values() if button.isVisible()]
        if buttons:
            self.random.choice(buttons).click()

    def play(self):
        self.studio.session.intend(SetPace(self.random.choice((5, 200, float("inf")))))
        self.studio.session.intend(Play())

    def open_example(self):
        self.log.append(path := self.random.choice(examples()))
        self.studio.window.documents.open(path)

    def point(self):
        window, studio = self.studio.window, self.studio
        stage = window.studio.stage
        area = self.random.choice([stage] * 9 + [window.studio.transport.timeline])
        spot = area.mapTo(
            window, QPoint(self.random.randrange(max(1, area.width())), self.random.randrange(max(1, area.height())))
        )
        widget = window.childAt(spot)
        if not isinstance(widget, QWidget) or isinstance(widget, QAbstractButton | QComboBox):
            return
        at, way = (
            QPointF(widget.mapFrom(window, spot)),
            self.random.choice(("hover", "drag", "double", "wheel", "menu")),
        )
        self.log.append((way, type(widget.parent()).__name__))
        studio.mouse(widget, QEvent.Type.MouseMove, at)
        if way == "wheel":
            rest = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
            turn = QPoint(0, self.random.choice((-1200, -120, 120, 1200)))
            QApplication.sendEvent(widget, QWheelEvent(at, widget.mapToGlobal(at), QPoint(), turn, *rest))
        elif way == "menu":
            QApplication.sendEvent(
                widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at.toPoint(), at.toPoint())
            )
        elif way != "hover":
            studio.mouse(
                widget,
                QEvent.Type.MouseButtonDblClick if way == "double" else QEvent.Type.MouseButtonPress,
                at,
                LEFT,
                LEFT,
            )
            for _ in range(self.random.randrange(3)):
                at += QPointF(self.random.uniform(-80, 80), self.random.uniform(-80, 80))
                studio.mouse(widget, QEvent.Type.MouseMove, at, held=LEFT)
            studio.mouse(widget, QEvent.Type.MouseButtonRelease, at, LEFT)
