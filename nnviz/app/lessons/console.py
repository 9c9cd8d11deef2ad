"""The presenter's console: the notes, what comes next, and the time."""

from PySide6.QtCore import QTime, QTimer, Slot
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from nnviz.app.lessons.mirror import Mirror, Print
from nnviz.app.lessons.player import LessonPlayer
from nnviz.app.lessons.presenter import Presenter
from nnviz.app.session import Session
from nnviz.messages.frames import Frame
from nnviz.spec.lesson import Place
from nnviz.views.lessons.words import Words
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import icon_button
from nnviz.views.widgets.labels import plain_label


class Console(QWidget):
    def __init__(self, theme: Theme, session: Session, player: LessonPlayer, presenter: Presenter) -> None:
        super().__init__()
        self._theme, self._session, self._player, self._presenter = theme, session, player, presenter
        self.mirror = Mirror(theme, presenter.audience)
        self.next_slide = Print(theme, "Next slide", "The next slide, as it opens")
        self.next_title = Words(theme, "Next slide’s title", 1.12, bold=True)
        self.next_title.setFixedHeight(theme.px(20))
        self.next_press = plain_label(font=theme.font(1.12, bold=True))
        self.notes, self.coming = Words(theme, "Notes", 1.5), Words(theme, "The next answer", 1.15, colour=theme.muted)
        self.elapsed, self.time = (
            plain_label(font=theme.font(2.4, bold=True)),
            plain_label(font=theme.font(1.3), muted=True),
        )
        self.restart = icon_button(theme, "restore", "Start the clock again", flat=True)
        clocks = QHBoxLayout()
        for part in (self.elapsed, self.restart, self.time):
            clocks.addWidget(part)
        clocks.insertStretch(2)
        clock_card, press_card = _card(theme), _card(theme, self.next_press, self.coming)
        clock_card[1].addLayout(clocks)
        side = QVBoxLayout()
        side.addWidget(clock_card[0])
        side.addWidget(_card(theme, self.next_title, self.next_slide)[0], 1)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(theme.px(8))
        grid.addWidget(self.mirror, 0, 0)
        grid.addLayout(side, 0, 1)
        grid.addWidget(_card(theme, plain_label("Notes", theme.font(1.12, bold=True)), self.notes)[0], 1, 0)
        grid.addWidget(press_card[0], 1, 1)
        for line, share in enumerate((64, 36)):
            grid.setColumnStretch(line, share)
            grid.setRowStretch(line, share)

        self._pictured: int | None = None
        self._is_awake = False
        self._ticking = QTimer(self, interval=500)
        self._ticking.timeout.connect(self._tick)
        self._ticking.start()
        self.restart.clicked.connect(self._restart)
        player.moved.connect(self._show_place)
        session.frame_ready.connect(self._show_frame)
        session.scene_changed.connect(self._show_next_press)
        presenter.slide_capture.taken.connect(self._show_picture)
        self._show_place()
        self._tick()

    def set_awake(self, is_awake: bool) -> None:
        """With one screen the console is hidden behind the slide, so it captures no pictures."""
        self._is_awake = is_awake
        self.mirror.set_awake(is_awake)
        if self._session.frame:
            self._show_frame(self._session.frame)

    @Slot()
    def _show_place(self) -> None:
        player = self._player
        slides, slide = player.lesson.slides, player.place.slide
        is_last = slide + 1 == len(slides)
        self.notes.show_text(player.slide.notes)
        self.next_title.show_text("This is the last slide" if is_last else f"Next: {slides[slide + 1].title}")
        self._show_next_press()
        if self._pictured != slide + 1:
            self._pictured = None
            self.next_slide.show_picture(QPixmap())
        if self._session.frame:
            self.notes.show_frame(self._session.frame)

    @Slot(object)
    def _show_frame(self, frame: Frame) -> None:
        self.notes.show_frame(frame)
        self._show_next_press()
        lesson, following = self._player.lesson, self._player.place.slide + 1
        # Training for the next slide's preview must not slow down the current slide.
        if not frame.is_settled and self._presenter.slide_capture.give_way():
            self._pictured = None
        if frame.is_settled and self._pictured != following and following < len(lesson.slides) and self._is_awake:
            self._pictured = following
            self._presenter.slide_capture.take(lesson, Place(following), self._theme, self._presenter.audience.size())

    @Slot(object)
    def _show_picture(self, slide: QWidget) -> None:
        if self._pictured == self._player.place.slide + 1:
            self.next_slide.show_picture(slide.grab())

    @Slot()
    def _show_next_press(self) -> None:
        doing, answer = self._player.next_press()
        self.next_press.setText(f"Next press: {doing}")
        self.coming.show_text(answer)

    def _restart(self) -> None:
        self._presenter.clock.restart()
        self._tick()

    def _tick(self) -> None:
        minutes, seconds = divmod(self._presenter.clock.elapsed() // 1000, 60)
        self.elapsed.setText(f"{minutes}:{seconds:02}")
        self.time.setText(QTime.currentTime().toString("HH:mm"))


def _card(theme: Theme, *parts: QWidget) -> tuple[QFrame, QVBoxLayout]:
    card = QFrame()
    card.setObjectName("card")
    column = QVBoxLayout(card)
    column.setContentsMargins(theme.px(12), theme.px(8), theme.px(12), theme.px(8))
    for part in parts:
        column.addWidget(part, part is parts[-1])
    return card, column
