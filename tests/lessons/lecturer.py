"""Gives a lesson in the real window, with the keys that a clicker sends."""

from PySide6.QtCore import Qt

from nnviz.spec.lesson_files import bundled_lessons

SHORT = """
title = "Short"

[[slides]]
title = "One"
text = 'A slope $w_1$ of {weight(0, 0, 0):.6f}, at step {step}.'
question = "Will it learn?"
notes = "Ask the room."
experiment.data = { source = "blobs", samples = 40 }
experiment.model.hidden = [2]
views = ["boundary", "loss"]
controls = ["training.learning_rate", "loss"]

[[slides.actions]]
play = 30
seconds = 0.2
text = "Loss {train_loss:.9f}."

[[slides]]
title = "Two"
text = "{train_loss:.9f}"
change.training.learning_rate = 0.5
play = 60
seconds = 1000

[[slides]]
title = "Three"
views = ["backprop"]
slow_motion = true

[[slides]]
title = "Four"
views = ["loss"]
"""


class Lecturer:
    def __init__(self, studio):
        self.studio, self.lessons = studio, studio.window.lessons
        self.player = self.lessons.player

    @property
    def slide(self):
        return self.lessons.page.slide

    @property
    def words(self):
        return [part.text() for part in (self.slide.title, *self.slide.slide_text.parts)]

    def open(self, lesson=SHORT):
        """A bundled lesson's name, or the text of a file."""
        path = bundled_lessons().get(lesson, self.studio.folder / "lesson.toml")
        if lesson not in bundled_lessons():
            path.write_text(lesson, encoding="utf-8")
        self.studio.window.documents.open(path)
        self.studio.wait(lambda: self.slide)
        self.studio.settle()

    def present(self):
        self.studio.key(Qt.Key.Key_F5)
        self.studio.wait(self.lessons.presenter.audience.isActiveWindow)
        self.studio.qtbot.wait(120)  # the slide is built anew for the screen's size
        self.studio.settle()

    def on(self, settle=True):
        self.studio.key(Qt.Key.Key_PageDown, settle=settle)

    def back(self, settle=True):
        self.studio.key(Qt.Key.Key_PageUp, settle=settle)

    def trigger(self, action):
        self.studio.window.menus.actions[action].trigger()
        self.studio.settle()
