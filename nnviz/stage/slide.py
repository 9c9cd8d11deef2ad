"""One slide as the audience sees it. It needs no window: give it a slide and frames, and handle the Watch it emits."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout

from nnviz.messages.frames import Frame
from nnviz.spec.lesson import Lesson, Place, Slide
from nnviz.spec.scene import Scene
from nnviz.stage.slide_text import SlideText
from nnviz.stage.stage import Stage
from nnviz.views.faults import show_or_fade
from nnviz.views.lessons.words import Words, queries_in
from nnviz.views.stylesheet import apply_theme
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import plain_label

_ROOM = QSize(860, 620)  # what a slide needs at scale 1
_WIDE_VIEWS = ("backprop", "close_up", "digit_network", "digit", "activations", "race", "predictions")
_BESIDE, _USUAL_ABOVE, _MOST_ABOVE = 0.35, 0.155, 0.36  # the text's share of the width, or of the height


def slide_theme(theme: Theme, size: QSize, text_size: float = 1.0) -> Theme:
    """The theme, with fonts and lines scaled to fit a slide of this size."""
    times = min(size.width() / _ROOM.width(), size.height() / _ROOM.height())
    return theme.scaled(max(0.6, round(times * min(text_size, 1.2) * 20) / 20))


class SlideWidget(QFrame):
    intended = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setObjectName("slide")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        apply_theme(self, theme)
        self.theme = theme
        self.title, self.slide_text, self.stage = Words(theme, "Title", 2.25, bold=True), SlideText(theme), Stage(theme)
        self.title.setFixedHeight(theme.px(40))
        self.steps, self.number = plain_label(font=theme.font(1.1, bold=True)), plain_label(muted=True)
        self.steps.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.steps.setFixedSize(theme.px(98), theme.px(18))  # so that a new number causes no relayout
        self.credit = Words(theme, "Credit", 0.95, colour=theme.muted)
        self.footer = QHBoxLayout()
        self.footer.setSpacing(theme.px(12))
        for part in (self.credit, self.steps, self.number):
            self.footer.addWidget(part, part is self.credit)
        self._body = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._body.addWidget(self.slide_text)
        self._body.addWidget(self.stage, 1)
        self.column = QVBoxLayout(self)
        self.column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        self.column.setContentsMargins(theme.px(18), theme.px(12), theme.px(18), theme.px(8))
        self.column.setSpacing(theme.px(7))
        self.column.addWidget(self.title)
        self.column.addLayout(self._body, 1)
        self.column.addLayout(self.footer)
        self.stage.intended.connect(self.intended)
        self._slide: Slide | None = None
        self._answer = ""
        self._description: object = None
        self._coming: Scene | None = None

    def show_slide(self, lesson: Lesson, place: Place, is_played: bool = True) -> None:
        """Shows the slide's text immediately. For a finished slide, as in a handout, pass `lesson.end_of(index)`."""
        self._slide = slide = lesson.slides[place.slide]
        self._answer = slide.beats[place.beat].text if is_played else ""
        self.title.show_text(slide.title)
        is_at_an_end = place.slide in (0, len(lesson.slides) - 1)
        self.credit.show_text(lesson.credit if lesson.credit and is_at_an_end else lesson.title)
        presses = "".join("●" if beat <= place.beat else "○" for beat in range(1, len(slide.beats)))
        self.number.setText(f"{presses}   {place.slide + 1} / {len(lesson.slides)}".strip())
        self.stage.show_buttons(slide.controls)
        texts = (slide.title, *slide.texts().values())
        self.stage.ask_also({query for text in texts for query in queries_in(text)})
        apply_theme(self, self.theme)
        self._arrange()

    def show_only_the_views(self) -> None:
        """For presenting without a lesson. The step is then the only thing that says where the talk is."""
        for part in (self.title, self.slide_text, self.number):
            part.hide()
        self.steps.setFont(self.theme.font(1.4, bold=True))
        self.steps.setFixedSize(self.theme.px(170), self.theme.px(22))
        self.column.setContentsMargins(*map(self.theme.px, (8, 8, 8, 4)))
        self.column.setSpacing(self.theme.px(4))
        self.footer.setContentsMargins(self.theme.px(10), 0, self.theme.px(10), 0)
        self.stage.show_buttons(())
        self.stage.ask_also()

    def show_scene(self, scene: Scene, with_next_frame: bool = False) -> None:
        """A scene of another run is deferred until that run's first frame, which decides which views apply."""
        if with_next_frame or self._coming:
            self._coming = scene
        else:
            self.stage.show_scene(scene)
            apply_theme(self, self.theme)

    def show_frame(self, frame: Frame) -> None:
        coming, self._coming = self._coming, None
        self.stage.show_frame(frame, coming)
        if coming or frame.description != self._description:
            self._description = frame.description
            apply_theme(self, self.theme)
        for part in (self.title, self.slide_text):
            show_or_fade(part, part.show_frame, frame)
        self.steps.setText(f"Step {frame.step:,}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        if (slide := self._slide) is None:
            return
        theme, is_beside = self.theme, _has_words_beside(slide)
        width = self.width() - 2 * self.column.contentsMargins().left()
        self.slide_text.show_slide(slide, self._answer, is_beside)
        self._body.setDirection(QBoxLayout.Direction.LeftToRight if is_beside else QBoxLayout.Direction.TopToBottom)
        self._body.setSpacing(theme.px(18 if is_beside else 10))
        self.slide_text.setMinimumSize(0, 0)
        self.slide_text.setMaximumSize(2**20, 2**20)
        if is_beside:
            self.slide_text.setFixedWidth(round(width * _BESIDE))
        else:
            self.slide_text.setFixedHeight(
                min(
                    self.slide_text.fit_a_band(width, round(self.height() * _USUAL_ABOVE)),
                    round(self.height() * _MOST_ABOVE),
                )
            )
        self.column.activate()


def _has_words_beside(slide: Slide) -> bool:
    if slide.words != "auto":
        return slide.words == "beside"
    layouts = [beat.scene.layout for beat in slide.beats]
    is_narrow = all(len(each.rows) == 1 if each.in_columns else max(map(len, each.rows)) == 1 for each in layouts)
    return is_narrow and not any(name in _WIDE_VIEWS for each in layouts for row in each.rows for name in row)
