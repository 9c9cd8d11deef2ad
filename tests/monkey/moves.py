"""What the monkey can do. A move gives False if it finds nothing to do it to."""

import math

import psutil
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QSplitterHandle, QWidget

from nnviz.app.engine import Engine
from nnviz.app.exporting.jobs import Jobs
from nnviz.messages.commands import Play, SetPace
from nnviz.stage.arrangements import BY_TITLE
from nnviz.views.network.canvas import NetworkCanvas
from tests.monkey import controls, dialogs, pointer, work
from tests.monkey.files import TABLES
from tests.monkey.hands import LEFT, PLAIN, wait
from tests.monkey.pictures import live_stage

_CLICKER = ["PgDown"] * 6 + ["PgUp", "PgUp", "Right", "Left", "B", "S", "Shift+PgDown", "Home", "End", "T"]
_UNBOUND = ["Del", "Backspace", "Tab", "Shift+Tab", "Return", "Up", "Down", "A", "7", "Esc"]
_SIZES = [(900, 560), (1024, 768), (1280, 720), (1280, 720), (1920, 1080), (900, 1000), (1900, 560)]
_EXPENSIVE = ("quit", "export", "dark", "larger", "smaller")  # these have moves of their own


def _is_blocked():
    return bool(QApplication.activeModalWidget() or QApplication.activePopupWidget())


def _within(monkey):
    presenter = monkey.window.lessons.presenter
    return monkey.window if presenter and presenter.has_console and monkey.random.random() < 0.5 else monkey.front


def _use(control, area=_within):
    def move(monkey):
        return not _is_blocked() and (within := area(monkey)) is not None and control(monkey, within)

    move.__name__ = control.__name__
    return move


def _strike(monkey, keys):
    if isinstance(QApplication.activeModalWidget(), QFileDialog):  # where Delete would delete a file
        keys = ["Esc"]
    combination = QKeySequence(monkey.choose(keys, lambda each: f"key {each}"))[0]
    monkey.hands.key(combination.key(), combination.keyboardModifiers())


def _items(menu):
    menu.aboutToShow.emit()
    for action in menu.actions():
        if action.isEnabled() and action.isVisible() and not action.isSeparator():
            yield from _items(action.menu()) if action.menu() else [action]


def _trigger(monkey, wanted):
    """One of the menus' items, by the start of its name."""
    menus = monkey.window.menus
    names = {action: name for name, action in menus.actions.items()}
    items = [item for title in monkey.window.menuBar().actions() if title.menu() for item in _items(title.menu())]
    items = [item for item in items if wanted(names.get(item, "listed"))]
    action = not _is_blocked() and monkey.choose(items, lambda each: f"menu {names.get(each, 'listed')}")
    if action:
        action.trigger()
    return bool(action)


def _named(name, *starts):
    def move(monkey):
        return _trigger(monkey, lambda each: each.startswith(starts))

    move.__name__ = name
    return move


def _target(monkey):
    """Somewhere on a view, or on the console's mirror of one. Units and edges are small, so they are aimed at."""
    random, lessons, stage = monkey.random, monkey.window.lessons, live_stage(monkey.window)
    if _is_blocked() or not (stage and stage.shown):
        return None
    view = monkey.choose(stage.shown, lambda each: f"view {each.name}")
    areas = [view, *(each for each in view.findChildren(QWidget) if each.isVisible())]
    area = random.choices(areas, [1 + each.width() * each.height() for each in areas])[0]
    if lessons.presenter and lessons.presenter.has_console and random.random() < 0.3:
        area = lessons.console.mirror if lessons.files.is_open else lessons.console
    point = QPoint(*(random.randrange(max(1, side)) for side in area.size().toTuple()))
    if isinstance(area, NetworkCanvas) and area.layout_of and len(area.layout_of.edges) and random.random() < 0.6:
        (x, y, to_x, to_y), share = random.choice(area.layout_of.edges), random.choice((-0.05, 0.5, 1.05))
        point = QPointF(x + share * (to_x - x), y + share * (to_y - y)).toPoint()
    return area.window(), area.mapTo(area.window(), point)


def point(monkey):
    if target := _target(monkey):
        monkey.hands.hover(*target)
        monkey.choose(pointer.WAYS, lambda way: way.__name__)(monkey, *target)
    return bool(target)


def drag(monkey):
    if target := _target(monkey):
        pointer.stroke(monkey, *target, meanwhile=key if monkey.random.random() < 0.2 else None)
    return bool(target)


def _drag_on(monkey, widgets):
    widgets = [widget for widget in widgets if widget.isVisible() and not _is_blocked()]
    if widgets:
        widget = monkey.random.choice(widgets)
        spot = QPoint(monkey.random.randrange(max(1, widget.width())), widget.height() // 2)
        pointer.stroke(monkey, widget.window(), widget.mapTo(widget.window(), spot))
    return bool(widgets)


def seek(monkey):
    return _drag_on(monkey, [monkey.window.studio.transport.timeline])


def split(monkey):
    return _drag_on(monkey, monkey.front.findChildren(QSplitterHandle))


def branch(monkey):
    """A change in the past."""
    if seek(monkey):
        wait(20)
        return controls.slide(monkey, monkey.window.studio.panel)
    return False


def race(monkey):
    stage = live_stage(monkey.window)
    if stage and (view := stage.views.get("race")) and view.isVisible() and not _is_blocked():
        return monkey.random.choice((controls.press, controls.press, controls.choose, controls.type_in))(monkey, view)
    return tab(monkey, ["Race"])


def tab(monkey, titles=None):
    tabs, bar = monkey.window.tabs, monkey.window.lesson_menu.corner.tab_bar
    titles = [title for title in titles or tabs.offered if title in tabs.offered and bar.isVisible()]
    if title := not _is_blocked() and monkey.choose(titles, lambda each: f"tab {each}"):
        monkey.hands.click(bar.groups.buttons[BY_TITLE[title].group.title])
        if tabs.current.title != title:
            button = bar.arrangements.buttons[title]
            monkey.hands.click(button) if button.isVisible() else tabs.arrange(title)
    return bool(title)


def key(monkey):
    actions = monkey.window.menus.actions
    bound = {
        each.toString() for name in actions if not name.startswith(_EXPENSIVE) for each in actions[name].shortcuts()
    }
    _strike(monkey, sorted(bound) + _UNBOUND)


def clicker(monkey):
    if not monkey.window.lessons.files.is_open:
        return False
    for _ in range(monkey.random.choice((1, 1, 4))):
        _strike(monkey, [monkey.random.choice(_CLICKER)])
    return True


def undo(monkey):
    for _ in range(monkey.random.choice((1, 1, 3))):
        _strike(monkey, ["Ctrl+Z", "Ctrl+Shift+Z"][: monkey.random.randint(1, 2)])


def menu(monkey):
    return _trigger(monkey, lambda name: not name.startswith(_EXPENSIVE))


def play(monkey):
    monkey.session.intend(SetPace(monkey.random.choice((5, 200, 200, 1000, math.inf))))
    monkey.session.intend(Play())


def drop(monkey):
    if _is_blocked():
        return False
    path = monkey.choose(monkey.files.to_open(monkey.random), lambda each: f"file {each.name}")
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path)])
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(monkey.window, kind(QPointF(300, 300), Qt.DropAction.CopyAction, content, LEFT, PLAIN))
    return True


def paste(monkey):
    QApplication.clipboard().setText(monkey.random.choice(list(TABLES.values())))
    return _trigger(monkey, "paste".__eq__)


def export(monkey):
    """Its dialogs are answered at once. As often as not the export is then left to run into whatever comes next."""
    if not _trigger(monkey, lambda name: name.startswith("export")):
        return False
    for _ in range(12):
        dialogs.answer(monkey)
    wait(30)
    jobs = monkey.window.findChild(Jobs)
    for _ in range(monkey.random.choice((0, 100))):
        if jobs.strip:
            wait(50)
    return True


def present(monkey):
    monkey.has_projector = monkey.random.random() < 0.6
    if presenter := monkey.window.lessons.presenter:
        presenter.place()  # as when a projector is plugged in or out
        return True
    return _trigger(monkey, "present".__eq__)


def leave(monkey):
    """Without this, most of the time would be spent in lessons."""
    if presenter := monkey.window.lessons.presenter:
        return presenter.audience.close()
    return _trigger(monkey, "close lesson".__eq__)


def resize(monkey):
    monkey.window.showNormal()
    monkey.window.resize(*monkey.choose(_SIZES, lambda size: f"size {size}"))


def close(monkey):
    if monkey.random.random() < 0.5:
        _trigger(monkey, "quit".__eq__)
    monkey.close_window()
    monkey.open_window()


def kill_the_engine(monkey):
    """An engine on a thread cannot be killed, and is given up instead."""
    engine = monkey.random.choice(monkey.window.findChildren(Engine))
    if not engine.process.is_running:
        return False
    psutil.Process(engine.process.pid).kill() if hasattr(engine.process, "pid") else engine.give_up()
    monkey.tally["engines killed"] += 1
    return True


def _stage(monkey):
    return live_stage(monkey.window)


def _editor(monkey):
    editor = monkey.window.lessons.editor
    return editor if editor and editor.isVisible() else None


def author(monkey):
    if editor := _editor(monkey):
        return not _is_blocked() and monkey.random.choice((controls.press, *controls.ALL))(monkey, editor)
    return monkey.random.random() < 0.15 and _trigger(monkey, ("edit lesson", "add slide", "new lesson").__contains__)


WEIGHTS = {
    _use(controls.press): 90,
    _use(controls.press, _stage): 70,
    _use(controls.choose): 45,
    _use(controls.slide): 40,
    _use(controls.type_in): 50,
    point: 120,
    drag: 90,
    key: 50,
    menu: 40,
    tab: 60,
    play: 130,
    seek: 20,
    branch: 12,
    race: 20,
    split: 5,
    undo: 30,
    clicker: 50,
    author: 30,
    present: 14,
    leave: 12,
    drop: 22,
    paste: 2,
    _named("open", "open", "listed"): 6,
    _named("save", "save"): 6,
    export: 2.5,
    _named("theme", "dark"): 3,
    _named("text_size", "larger", "smaller"): 3,
    resize: 6,
    close: 1.5,
    kill_the_engine: 4,
    work.no_work_is_lost: 6,
}
