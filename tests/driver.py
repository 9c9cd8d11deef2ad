"""Uses the window as a person would, and waits on conditions."""

from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from nnviz.app.preferences import Preferences
from nnviz.app.window import Window
from nnviz.messages.commands import Seek
from nnviz.spec.files import parse
from nnviz.stage.arrangements import BY_TITLE

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


class Driver:
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.preferences = Preferences(folder / "preferences.ini")
        self.window = Window(self.preferences, QSize(1280, 720), parse(""))
        self.session = self.window.session
        self.faults = []
        self.window.faults.met.connect(self.faults.append)
        self.window.show()
        self.activate()

    def activate(self):
        """Offscreen, nothing gives the keys back to the window after a pop-up."""
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        self.settle()

    def resize(self, width, height, text_size=1.0):
        self.preferences.text_size = text_size
        self.window.resize(width, height)
        self.window.appearance.fit(self.window.size())
        self.wait(self.window.studio.isVisible)
        self.settle()

    def close(self):
        has_closed = self.window.close()
        self.window.quitting.without_asking()
        QApplication.sendPostedEvents(self.window.faults)
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert not self.faults, self.faults[0]
        assert has_closed

    @property
    def frame(self):
        return self.session.frame

    @property
    def panel(self):
        return self.window.studio.panel

    @property
    def transport(self):
        return self.window.studio.transport

    @property
    def banner(self):
        return self.window.studio.banner

    @property
    def tab_bar(self):
        return self.window.lesson_menu.corner.tab_bar

    def view(self, name):
        return self.window.studio.stage.views[name]

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(self.faults or condition()), timeout=60_000)
        assert not self.faults, self.faults[0]

    def settle(self):
        """Until every command has been obeyed, and every view has its final results."""
        while True:
            self.wait(lambda: self.session.engine.is_idle)
            self.qtbot.wait(1)  # the last frame may have made a view ask for more
            if self.session.engine.is_idle:
                return

    def open(self, toml, step=0):
        self.session.open(parse(toml))
        self.seek(step)

    def do(self, intent):
        self.session.intend(intent)
        self.settle()

    def seek(self, step):
        self.do(Seek(step))

    def tab(self, title):
        """Clicks an arrangement's tab, and then the arrangement if the tab has opened on another."""
        bar = self.tab_bar
        self.click(bar.groups.buttons[BY_TITLE[title].group.title])
        if self.window.tabs.current.title != title:
            self.click(bar.arrangements.buttons[title])
        assert self.window.tabs.current.title == title

    def key(self, key, modifiers=Qt.KeyboardModifier.NoModifier, settle=True):
        self.qtbot.keyClick(QApplication.focusWidget() or self.window, key, modifiers)
        if settle:
            self.settle()

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClick(field, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(field, text)
        self.key(Qt.Key.Key_Return)

    def choose(self, box, text):
        index = box.findText(text)
        assert index >= 0
        box.setCurrentIndex(index)
        box.activated.emit(index)
        self.settle()

    def mouse(self, widget, kind, point, button=NO_BUTTON, held=NO_BUTTON):
        point = QPointF(point)
        event = QMouseEvent(kind, point, widget.mapToGlobal(point), button, held, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(widget, event)

    def hover(self, widget, point):
        self.mouse(widget, QEvent.Type.MouseMove, point)
        self.settle()

    def click(self, widget, point=None):
        self.drag(widget, [widget.rect().center() if point is None else point])

    def double_click(self, widget, point):
        self.click(widget, point)
        self.mouse(widget, QEvent.Type.MouseButtonDblClick, point, LEFT, LEFT)
        self.mouse(widget, QEvent.Type.MouseButtonRelease, point, LEFT)
        self.settle()

    def drag(self, widget, points):
        assert widget.isVisible()
        self.mouse(widget, QEvent.Type.MouseButtonPress, points[0], LEFT, LEFT)
        for point in points[1:]:
            self.qtbot.wait(15)  # pyqtgraph drops moves that come faster than a mouse sends them
            self.mouse(widget, QEvent.Type.MouseMove, point, held=LEFT)
        self.mouse(widget, QEvent.Type.MouseButtonRelease, points[-1], LEFT)
        self.settle()
