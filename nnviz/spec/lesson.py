"""A lesson as it is played. Each beat holds a complete Scene, so a slide looks the same however it is reached."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Scene

Placing = Literal["auto", "above", "beside"]
TO_THE_END = 999  # more stages, or factors, than any slow motion has
TIMELINE = "timeline"  # a control, besides the settings and the views' own buttons
SECONDS = 4.0


class Origin(NamedTuple):
    """Where a lesson or a beat was read from, so that saving can find its comments."""

    text: str  # the whole file
    place: Place | None  # None: the lesson's own keys


@dataclass(frozen=True)
class Beat:
    """One state of a slide: its opening, or the result of one clicker press."""

    scene: Scene
    step: int = 0
    play: int | None = None  # the step to train to while the audience watches
    seconds: float = SECONDS
    slow_motion: int | None = None  # the last backprop stage or factor that further presses step to
    text: str = ""  # shown once it has played
    origin: Origin | None = field(default=None, compare=False, repr=False)

    @property
    def last_step(self) -> int:
        return self.step if self.play is None else self.play

    @property
    def last_scene(self) -> Scene:
        return self.scene if self.slow_motion is None else walked_to(self.scene, self.slow_motion)


def has_slow_motion(scene: Scene) -> bool:
    return scene.layout.shows("backprop") or scene.layout.shows("close_up")


def walked(scene: Scene) -> int:
    """How far a slow motion has got: in factors if a derivation is being revealed, else in stages."""
    return scene.backprop.revealed[1] if scene.backprop.revealed else scene.backprop.stage


def walked_to(scene: Scene, place: int) -> Scene:
    options = scene.backprop
    values = {"revealed": (options.revealed[0], place)} if options.revealed else {"stage": place}
    return scene.having(backprop=options.but(playing=False, **values))


@dataclass(frozen=True)
class Slide:
    title: str
    beats: tuple[Beat, ...]  # the opening, and then the actions
    text: str = ""
    question: str = ""
    notes: str = ""
    controls: tuple[str, ...] = ()
    words: Placing = "auto"

    @property
    def scene(self) -> Scene:
        """The scene after all the actions."""
        return self.beats[-1].last_scene

    @property
    def step(self) -> int:
        return self.beats[-1].last_step

    def furthest_shown(self, beat: int) -> int:
        """The furthest step of a beat's run that the slide has shown by the time that the beat begins."""
        now = self.beats[beat]
        earlier = [each.last_step for each in self.beats[:beat] if each.scene.experiment == now.scene.experiment]
        return max([now.step, *earlier])

    def texts(self) -> dict[str, str]:
        """Every text that may hold formulas and live numbers, by its key in the file."""
        answers = {f"action {number}: text": beat.text for number, beat in enumerate(self.beats) if number}
        return {"text": self.text, "question": self.question, "notes": self.notes, **answers}


class Place(NamedTuple):
    """A position in a lesson, counted from 0."""

    slide: int = 0
    beat: int = 0


@dataclass(frozen=True)
class Lesson:
    title: str
    slides: tuple[Slide, ...]
    summary: str = ""
    credit: str = ""
    minutes: int | None = None
    cover: int = 1  # the slide that the gallery shows
    order: int = 0  # its place in the gallery
    origin: Origin | None = field(default=None, compare=False, repr=False)

    def slide(self, number: int) -> Slide:
        """Counted from 1, as the audience sees them."""
        if not 1 <= number <= len(self.slides):
            raise Refusal(f"there is no slide {number}: this lesson has slides 1 to {len(self.slides)}.")
        return self.slides[number - 1]

    def end_of(self, slide: int) -> Place:
        return Place(slide, len(self.slides[slide].beats) - 1)

    def after(self, place: Place) -> Place | None:
        if place != self.end_of(place.slide):
            return Place(place.slide, place.beat + 1)
        return Place(place.slide + 1) if place.slide + 1 < len(self.slides) else None

    def before(self, place: Place) -> Place | None:
        if place.beat:
            return Place(place.slide, place.beat - 1)
        return self.end_of(place.slide - 1) if place.slide else None

    def splicing(self, start: int, stop: int, *slides: Slide) -> Self:
        """With these slides in place of those from `start` up to `stop`."""
        spliced = (*self.slides[:start], *slides, *self.slides[stop:])
        return replace(self, slides=spliced, cover=min(self.cover, len(spliced)))
