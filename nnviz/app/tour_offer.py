"""Offers the tour in a banner, the first time that nnviz starts."""

from PySide6.QtCore import QObject, Slot

from nnviz.app.message import Message
from nnviz.app.preferences import Preferences
from nnviz.app.window import Window

_WELCOME = "Welcome to nnviz. Press Space to start training, or take a short tour first."


class TourOffer(QObject):
    def __init__(self, window: Window, preferences: Preferences) -> None:
        """If the window has something else to say, such as that it has kept unsaved work, the offer waits a start."""
        super().__init__(window)
        self._session, self._lessons = window.session, window.lessons
        self._message = Message(_WELCOME, (("Take the tour", window.menus.actions["tour"].trigger),), is_alarm=False)
        if not (preferences.has_offered_the_tour or self._session.message):
            preferences.has_offered_the_tour = True
            self._session.say(self._message)
            self._lessons.changed.connect(self._withdraw)

    @Slot()
    def _withdraw(self) -> None:
        """The audience should not see it, and the gallery has the tour already."""
        if self._session.message is self._message and (self._lessons.presenter or self._lessons.is_browsing):
            self._session.say(None)
