"""An experiment: the settings that a run starts with, and what changes as it goes on."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from nnviz.spec.changes import Change, after
from nnviz.spec.fields import Restarts, Whole
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import Settings

FORMAT = 1


class Experiment(Settings):
    format: Annotated[Whole, Field(ge=1), Restarts()] = Field(FORMAT, description="The version of this file format.")
    changes: tuple[Change, ...] = ()

    @classmethod
    def of(cls, start: Settings, changes: Iterable[Change] = ()) -> Experiment:
        """Skips validation, so that a live change need not recheck all the others. The parts must be consistent."""
        return cls.model_construct(**dict(start), changes=tuple(changes))

    @property
    def start(self) -> Settings:
        return Settings.model_construct(**{key: getattr(self, key) for key in Settings.model_fields})

    @model_validator(mode="before")
    @classmethod
    def _not_from_the_future(cls, values: object) -> object:
        if isinstance(values, dict) and isinstance(version := values.get("format"), int) and version > FORMAT:
            raise Refusal(f"format {version} needs a newer nnviz: this one reads format {FORMAT}.")
        return values

    @field_validator("changes")
    @classmethod
    def _in_order(cls, changes: tuple[Change, ...]) -> tuple[Change, ...]:
        return tuple(sorted(changes, key=lambda change: change.step))

    @model_validator(mode="after")
    def _changes_apply(self) -> Self:
        after(self.start, self.changes)
        return self
