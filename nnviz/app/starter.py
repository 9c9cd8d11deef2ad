"""A banner over views that have nothing to show yet, with a button that gives them something."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Slot

from nnviz.app.banner import Banner
from nnviz.app.message import Message
from nnviz.app.session import Session
from nnviz.messages.commands import Play, Seek
from nnviz.messages.frames import Frame
from nnviz.spec.scene import Scene
from nnviz.stage.arrangements import BY_TITLE, RACE
from nnviz.views.bayes.samples import PLACES
from nnviz.views.bayes.sampling import start_sampling
from nnviz.views.comparisons.sweeps import race_of_optimisers
from nnviz.views.intents import Complain, Intent
from nnviz.views.theme import Theme


@dataclass(frozen=True)
class Starter:
    text: str
    button: str
    is_needed: Callable[[Scene, Frame], bool]
    intent: Callable[[Frame], Intent]


def _has_no_race(scene: Scene, frame: Frame) -> bool:
    is_alone = not (scene.comparisons.rivals or scene.comparisons.ghosts)
    return is_alone and scene.layout.shows("race") and RACE.suits(frame.description)


def _shows_bayes(scene: Scene, frame: Frame) -> bool:
    is_shown = scene.layout.shows("predictions") or scene.layout.shows("posterior") or scene.layout.shows("samples")
    return is_shown and BY_TITLE["Bayes"].suits(frame.description)


def _has_no_sampler(scene: Scene, frame: Frame) -> bool:
    return _shows_bayes(scene, frame) and not frame.settings.training.is_sampler


def _has_not_sampled(scene: Scene, frame: Frame) -> bool:
    return _shows_bayes(scene, frame) and not (frame.furthest or frame.playing)


def _skip_to_the_samples(frame: Frame) -> Seek:
    training = frame.settings.training
    return Seek(training.burn_in + PLACES * training.thin)


# The first that is needed is shown.
STARTERS = (
    Starter(
        "A race trains copies of your model side by side, from step 0, each with a different setting.",
        "Race the optimisers",
        _has_no_race,
        race_of_optimisers,
    ),
    Starter(
        "These views show many plausible sets of weights instead of one. A sampler draws them from the posterior.",
        "Start sampling",
        _has_no_sampler,
        partial(start_sampling, "hmc"),
    ),
    Starter(
        "There are no samples yet: the sampler discards its first steps, the burn-in.",
        f"Skip to {PLACES} samples",
        _has_not_sampled,
        _skip_to_the_samples,
    ),
)


class StarterBanner(Banner):
    """Once dismissed, it returns when its views are next opened."""

    def __init__(self, theme: Theme, session: Session) -> None:
        super().__init__(theme)
        self._session = session
        self._needed: Starter | None = None
        self.dismissed.connect(self._dismiss)

    def show_frame(self, frame: Frame | None) -> None:
        """None hides it, as on a slide."""
        needed = next((each for each in STARTERS if frame and each.is_needed(self._session.scene, frame)), None)
        if needed is not self._needed:
            self._needed = needed
            self.show_message(
                Message(needed.text, ((needed.button, partial(self._start, needed)),), False) if needed else None
            )

    @Slot()
    def _dismiss(self) -> None:
        self.show_message(None)

    def _start(self, starter: Starter) -> None:
        if frame := self._session.frame:
            self._session.intend(intent := starter.intent(frame))
            if not isinstance(intent, Complain | Seek):
                self._session.intend(Play())
