"""Everything that is in force at one step of a run."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field

from nnviz.spec.data import DataSpec
from nnviz.spec.fields import HOMES, Control, Restarts, Seed, Spec
from nnviz.spec.model import ModelSpec
from nnviz.spec.training import ObjectiveSpec, TrainingSpec

SECTIONS: dict[str, type[Spec]] = {
    "data": DataSpec,
    "model": ModelSpec,
    "objective": ObjectiveSpec,
    "training": TrainingSpec,
}
HOMES.update({key: section for section, spec in SECTIONS.items() for key in spec.model_fields})


class Settings(Spec):
    seed: Annotated[Seed, Restarts()] = Field(
        0, description="Fixes the data, the split, the first weights, the batch order and dropout."
    )
    data: DataSpec = DataSpec()
    model: ModelSpec = ModelSpec()
    objective: ObjectiveSpec = ObjectiveSpec()
    training: TrainingSpec = TrainingSpec()

    @property
    def data_seed(self) -> int:
        return self.seed if self.data.seed is None else self.data.seed

    def has_control(self, key: str) -> bool:
        """Whether a dotted key has a control, and any effect under these settings."""
        spec, name = self.owner(key)
        control = spec.mark(name, Control)
        return bool(control and self.model.kind in control.kinds and control.applies(self.get(key.partition(".")[0])))

    def get(self, key: str) -> Any:
        """The value of a dotted key, such as "training.learning_rate"."""
        section, _, name = key.rpartition(".")
        return getattr(getattr(self, section) if section else self, name)

    def updated(self, values: Mapping[str, Any]) -> Self:
        """With new values for dotted keys, validated together."""
        plain = dict(self)
        for key, value in values.items():
            section, _, name = key.rpartition(".")
            if section:
                plain[section] = {**dict(plain[section]), name: value}
            else:
                plain[name] = value
        return self.read(plain)

    @staticmethod
    def owner(key: str) -> tuple[type[Spec], str]:
        """The class that defines a dotted key, and the key's name there."""
        section, _, name = key.rpartition(".")
        return SECTIONS.get(section, Settings), name

    @staticmethod
    def restarts(key: str) -> bool:
        spec, name = Settings.owner(key)
        return spec.defines_the_start(name)
