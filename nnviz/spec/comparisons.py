"""The runs shown beside the current one: ghosts (earlier runs) and rivals (variants trained alongside in a race)."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field

from nnviz.spec.changes import Change
from nnviz.spec.experiment import Experiment
from nnviz.spec.fields import Index, Spec
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import SECTIONS

MAX_LANES = 6
MAX_GHOSTS = 6
_UNPINNED_GHOSTS = 3
_SHAPING = (
    "model.kind",
    "model.bases",
    "model.hidden",
    "model.output",
    "data.features",
    "data.classes",
    "model.surface",
    "model.formula",
)


class Ghost(Spec):
    number: Index
    label: Annotated[str, Field(max_length=200)]
    experiment: Experiment
    step: Annotated[Index, Field(lt=2**53)]
    pinned: bool = False

    @property
    def name(self) -> str:
        return f"ghost {self.number}"


class Comparisons(Spec):
    ghosts: Annotated[tuple[Ghost, ...], Field(max_length=MAX_GHOSTS + 1)] = ()
    # How each rival differs from the current run, which has the first lane. All give the same dotted keys.
    rivals: Annotated[tuple[dict[str, Any], ...], Field(max_length=MAX_LANES - 1)] = ()

    @property
    def varied(self) -> tuple[str, ...]:
        return tuple(self.rivals[0]) if self.rivals else ()

    def with_ghost(self, label: str, experiment: Experiment, step: int, pinned: bool = False) -> Self:
        """Adds a ghost, dropping the oldest unpinned ones to make room."""
        kept = [ghost for ghost in self.ghosts if ghost.pinned or ghost.experiment != experiment]
        pins = sum(ghost.pinned for ghost in kept)
        if pinned and pins >= MAX_GHOSTS:
            raise Refusal(f"At most {MAX_GHOSTS} ghosts can be pinned. Remove one first.")
        loose = [ghost for ghost in kept if not ghost.pinned]
        room = max(0, min(_UNPINNED_GHOSTS - (not pinned), MAX_GHOSTS - pins - 1))
        kept = [ghost for ghost in kept if ghost.pinned or ghost in loose[max(0, len(loose) - room) :]][-MAX_GHOSTS:]
        number = min(set(range(len(kept) + 1)) - {ghost.number for ghost in kept})
        ghost = Ghost.model_construct(number=number, label=label[:200], experiment=experiment, step=step, pinned=pinned)
        return self.model_copy(update={"ghosts": (*kept, ghost)})

    def with_edited(self, number: int, **values: Any) -> Self:
        ghosts = (ghost.model_copy(update=values) if ghost.number == number else ghost for ghost in self.ghosts)
        return self.model_copy(update={"ghosts": tuple(ghosts)})

    def without(self, number: int) -> Self:
        return self.model_copy(update={"ghosts": tuple(ghost for ghost in self.ghosts if ghost.number != number)})

    def racing(self, rivals: tuple[dict[str, Any], ...]) -> Self:
        return self.model_copy(update={"rivals": rivals})

    def for_other_data(self) -> Comparisons:
        return Comparisons.model_construct(ghosts=tuple(ghost for ghost in self.ghosts if ghost.pinned))


def rival_name(lane: int) -> str:
    return f"lane {lane}"


def rival_of(experiment: Experiment, values: Mapping[str, Any]) -> Experiment:
    """The experiment with a rival's values. It keeps every change except those that would override them."""
    start = experiment.start
    has_own_weights = any(key in values for key in (*_SHAPING, "seed", "model.init"))
    own_start = has_own_weights or "model.start" in values
    given: dict[str, Any] = {"model.weights": None, "model.biases": None} if has_own_weights else {}
    changes: list[Change] = []
    for change in experiment.changes:
        update: dict[str, Any] = {
            section: {key: value for key, value in getattr(change, section).items() if f"{section}.{key}" not in values}
            for section in SECTIONS
        }
        update |= {"edits": ()} if own_start else {}
        update |= (
            {"remove": None, "insert": None} if {"model.hidden", "model.bases", "model.kind"} & values.keys() else {}
        )
        changes.append(change.model_copy(update=update))
    if "model.hidden" in values and not isinstance(start.model.activation, str):
        given |= {"model.activation": (*start.model.activation, "tanh")[0]}
    return Experiment.of(start.updated({**given, **values}), changes)
