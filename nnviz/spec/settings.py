"""Everything that is in force at one step of a run."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from nnviz.spec.data import DataSpec
from nnviz.spec.fields import HOMES, Control, Restarts, Seed, Spec
from nnviz.spec.model import ModelSpec
from nnviz.spec.names import SAMPLERS
from nnviz.spec.refusal import Refusal
from nnviz.spec.training import ObjectiveSpec, TrainingSpec

# Centres that were dragged into place do not survive a change of these.
_PLACE_THE_CENTRES = {"data.classes", "data.clusters", "data.dimensions", "data.on_a_grid", "data.source"}
_PRIOR = 0.01
SECTIONS: dict[str, type[Spec]] = {
    "data": DataSpec,
    "model": ModelSpec,
    "objective": ObjectiveSpec,
    "training": TrainingSpec,
}
HOMES.update({key: section for section, spec in SECTIONS.items() for key in spec.file_keys()})


class Settings(Spec):
    seed: Annotated[Seed, Restarts()] = Field(
        0, description="Fixes the data, the split, the initial weights, the batch order and dropout."
    )
    data: DataSpec = DataSpec()
    model: ModelSpec = ModelSpec()
    objective: ObjectiveSpec = ObjectiveSpec()
    training: TrainingSpec = TrainingSpec()

    @property
    def data_seed(self) -> int:
        return self.seed if self.data.seed is None else self.data.seed

    def posterior_needs(self) -> dict[str, Any]:
        """What must change for exp(−objective) to be a posterior: all rows, summed, and a prior on everything."""
        objective, model = self.objective, self.model
        wanted: dict[str, Any] = {"objective.reduction": "sum", "training.batch_size": "all", "model.dropout": 0.0}
        wanted |= {} if objective.l2 or objective.l1 else {"objective.l2": _PRIOR}
        wanted |= {"objective.penalize_biases": True} if model.train_biases and model.kind == "mlp" else {}
        return {key: value for key, value in wanted.items() if self.get(key) != value and model.kind != "surface"}

    @model_validator(mode="before")
    @classmethod
    def _samplers_default_to_a_posterior(cls, values: Any) -> Any:
        training = values.get("training") if isinstance(values, dict) else None
        if isinstance(training, dict) and str(training.get("method")).lower() in SAMPLERS:
            defaults = {"reduction": "sum", "penalize_biases": True, "l2": _PRIOR}
            if isinstance(objective := values.get("objective", {}), dict):
                return {**values, "objective": defaults | objective}
        return values

    @model_validator(mode="after")
    def _a_sampler_has_a_posterior(self) -> Self:
        for key, value in self.posterior_needs().items() if self.training.is_sampler else ():
            wanted = "more than 0" if key == "objective.l2" else json.dumps(value)
            raise Refusal(
                f"{key} must be {wanted} for {self.training.method}, which samples the posterior of all rows."
            )
        return self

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
        if str(values.get("training.method")).lower() in SAMPLERS and not self.training.is_sampler:
            values = {**self.posterior_needs(), **values}
        if values.keys() & _PLACE_THE_CENTRES:
            values = {"data.centres": None, **({"data.priors": None} if "data.classes" in values else {}), **values}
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
