"""Chooses each action from the seed and its number alone, so that one that threads have upset upsets few others."""

import gc
import random
import time
import traceback
from collections import Counter
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QApplication

from nnviz.app.lessons.presenter import other_screen
from nnviz.app.preferences import Preferences
from nnviz.app.window import Window
from nnviz.messages.commands import Play
from nnviz.stage.registry import VIEWS
from tests.monkey import dialogs, moves
from tests.monkey.files import Files
from tests.monkey.hands import Hands, wait
from tests.monkey.oracle import Oracle
from tests.monkey.pictures import inspect, live_stage


class Monkey:
    def __init__(self, folder, seed):
        self.folder, self.seed = folder, seed
        self.files, self.oracle = Files(folder), Oracle(folder)
        self.hands = Hands(lambda: dialogs.answer(self))
        self.random = random.Random(seed)
        self.window = None
        self.has_projector = True
        self.kinds, self.used, self.tally, self.seconds = Counter(), Counter(), Counter(), Counter()
        self.views, self.actions = set(), set()

    @property
    def session(self):
        return self.window.session

    def run(self, actions, inspecting_every=100):
        def projector(own):
            return other_screen(own) if self.has_projector else None

        with self.oracle.watching(), mock.patch("nnviz.app.lessons.presenter.other_screen", projector):
            self.open_window()
            try:
                for number in range(actions):
                    self.act(number)
                    if (number + 1) % inspecting_every == 0 or number + 1 == actions:
                        self.inspect()
            finally:
                self.close_window()

    def act(self, number):
        self.random, began = random.Random(f"{self.seed} {number}"), time.perf_counter()
        self.tally["actions while training"] += bool(self.session.frame and self.session.frame.playing)
        self.tally["actions while presenting"] += self.window.lessons.presenter is not None
        while True:  # until a move finds something to use
            move = self.random.choices(list(moves.WEIGHTS), list(moves.WEIGHTS.values()))[0]
            if dialogs.is_asking() and self.random.random() < 0.85:
                move = dialogs.answer
            self.oracle.begin(f"{number} {move.__name__}")
            if self._try(move) is not False:
                break
        wait(self.random.choice((0, 0, 0, 5, 20)))
        self.hands.restore_the_keys(self.front)
        if stage := live_stage(self.window):
            self.views.update(view.name for view in stage.shown)
        self.kinds[move.__name__] += 1
        self.seconds[move.__name__] += time.perf_counter() - began

    def _try(self, move):
        """A timer may take a widget away in the middle of a move. Only if nnviz then touches it is that a fault."""
        try:
            return move(self)
        except RuntimeError as error:
            place = Path(traceback.extract_tb(error.__traceback__)[-1].filename)
            if "already deleted" not in str(error) or place.parent != Path(__file__).parent:
                raise
            self.tally["moves given up, as their widget had gone"] += 1
            return False

    def inspect(self):
        began = time.perf_counter()
        self.oracle.begin("inspection")
        dialogs.dismiss_all()
        self.tally.update(inspect(self.window, self.hands, self.oracle))
        self.oracle.check_threads(self.window)
        gc.collect(1)
        self.session.intend(Play())
        self.seconds["inspection"] += time.perf_counter() - began

    def choose(self, options, name):
        """Those that have been used least are the likeliest, so that every one has its turn."""
        if not options:
            return None
        chosen = self.random.choices(options, [1 / (1 + self.used[name(each)]) for each in options])[0]
        self.used[name(chosen)] += 1
        self.oracle.note(name(chosen))
        return chosen

    @property
    def front(self):
        presenter = self.window.lessons.presenter
        return presenter.audience if presenter else self.window

    def open_window(self):
        self.window = Window(Preferences(self.folder / "preferences.ini"), QSize(1280, 720))
        self.session.said.connect(self.hear)
        for name, action in self.window.menus.actions.items():
            action.triggered.connect(lambda _=False, name=name: self.actions.add(name))
        self.offered = set(self.window.menus.actions)
        self.window.show()
        self.hands.restore_the_keys(self.window)

    def close_window(self):
        window, self.window = self.window, None
        # If the engine is killed while it writes the copy of work that has been left, quitting rightly asks.
        was_asked = not window.close() and "the engine stopped" in window.quitting.question.text()
        if was_asked:
            self.tally["questions on quitting, after a kill"] += 1
            window.quitting.without_asking()
        self.oracle.check_closed(window)
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        del window
        gc.collect()
        return was_asked

    def hear(self, message):
        text = message.text if message else ""
        self.tally["files saved or exported"] += text.startswith(("Saved ", "Copied "))
        if text.startswith("Not exported") and "fault" in text:
            self.oracle.complain("exception", text)

    def report(self):
        lines = [f"{count:7,} {kind:<16} {self.seconds[kind]:6.1f} s" for kind, count in self.kinds.most_common()]
        lines += [f"{self.kinds.total():7,} actions in {self.seconds.total():.0f} s"]
        lines += [f"The window's process used {time.process_time():.0f} s of a core", ""]
        lines += [f"{count:7,} {what}" for what, count in sorted(self.tally.items())]
        lines += [
            f"{len(self.used):7,} different controls, keys and files",
            f"Inspecting took {self.seconds['inspection']:.0f} s",
            f"Views never shown: {', '.join(sorted(set(VIEWS) - self.views)) or 'none'}",
            f"Menu items never used: {', '.join(sorted(self.offered - self.actions)) or 'none'}",
            f"Problems: {len(self.oracle.problems)}",
        ]
        return "\n".join(lines + [f"  {kind}: {what}" for kind, what in self.oracle.problems])
