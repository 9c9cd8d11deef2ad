"""What can be changed while a run goes on: settings, single parameters and the network's shape."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from nnviz.spec.address import Address
from nnviz.spec.fields import Index, Number, Spec
from nnviz.spec.model import ModelSpec, Width
from nnviz.spec.refusal import Refusal, quoted
from nnviz.spec.settings import SECTIONS, Settings

_RESETTABLE = tuple(
    f"{section}.{key}"
    for section, spec in SECTIONS.items()
    for key, field in spec.model_fields.items()
    if field.default is None
)


class Edit(Spec):
    """Sets one number: a `parameter` by name, or else a layer's weight, or its bias where `input` is left out."""

    layer: Index | None = None
    unit: Index | None = None
    input: Index | None = None
    parameter: Address | None = None
    value: Number

    @property
    def address(self) -> Address:
        return self.parameter or Address.in_layer(self.layer or 0, self.unit or 0, self.input)

    @model_validator(mode="after")
    def _names_one_number(self) -> Self:
        if self.parameter and (self.layer, self.unit, self.input) != (None, None, None):
            raise Refusal("give either parameter, or layer and unit.")
        if not self.parameter and None in (self.layer, self.unit):
            raise Refusal(f"{'layer' if self.layer is None else 'unit'} is missing.")
        return self


def edit_of(address: Address, value: float) -> dict[str, Any]:
    """The keys of an Edit."""
    return {**(address.place._asdict() if address.is_dense else {"parameter": address}), "value": float(value)}


class Removal(Spec):
    """Takes out one hidden unit, or a whole hidden layer where `unit` is left out."""

    layer: Index
    unit: Index | None = None


class Insertion(Spec):
    """Puts in a hidden layer, which becomes number `layer`."""

    layer: Index
    units: Width


class Change(Spec):
    step: Annotated[Index, Field(lt=2**53)]
    data: dict[str, Any] = Field(default_factory=dict)
    model: dict[str, Any] = Field(default_factory=dict)
    objective: dict[str, Any] = Field(default_factory=dict)
    training: dict[str, Any] = Field(default_factory=dict)
    remove: Removal | None = None
    insert: Insertion | None = None
    edits: tuple[Edit, ...] = ()

    @classmethod
    def setting(cls, values: Mapping[str, Any], step: int = 0) -> Self:
        """Builds a change from dotted keys, such as "training.learning_rate"."""
        plain: dict[str, Any] = {"step": step}
        for key, value in values.items():
            section, name = key.split(".")
            plain.setdefault(section, {})[name] = value
        return cls.read(plain)

    @property
    def values(self) -> dict[str, Any]:
        return {f"{section}.{k}": v for section in SECTIONS for k, v in getattr(self, section).items()}

    @property
    def is_surgery(self) -> bool:
        return self.remove is not None or self.insert is not None

    @model_validator(mode="before")
    @classmethod
    def _read_resets(cls, values: Any) -> Any:
        """TOML has no null, so a file lists the keys that go back to their defaults."""
        if not (isinstance(values, dict) and "reset" in values):
            return values
        values = dict(values)
        if not (isinstance(keys := values.pop("reset"), list) and all(key in _RESETTABLE for key in keys)):
            raise Refusal(f'reset must list keys whose default is automatic, as in ["data.noise"], not {quoted(keys)}.')
        for section, name in (key.split(".") for key in keys):
            if isinstance(given := values.get(section, {}), dict):
                values[section] = {name: None, **given}
        return values

    @model_serializer(mode="wrap")
    def _write_resets(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        values: dict[str, Any] = dump(self)
        for key in (key for key, value in self.values.items() if value is None):
            section, name = key.split(".")
            del values[section][name]
            values.setdefault("reset", []).append(key)
        return {key: value for key, value in values.items() if value != {}}

    @model_validator(mode="after")
    def _can_happen_mid_run(self) -> Self:
        for key in self.values:
            if key.count(".") > 1:
                raise Refusal(f"unknown key {quoted(key)}.")
            if Settings.restarts(key):
                raise Refusal(f"{key} defines the start of a run, so it cannot change while the run goes on.")
        if (self.remove is not None) + (self.insert is not None) + ("hidden" in self.model) > 1:
            raise Refusal("use only one of remove, insert and model.hidden in a change.")
        return self

    def overwrites(self, other: Change) -> bool:
        """Whether this change, made straight after `other`, overrides it completely."""
        return (
            not (self.is_surgery or other.is_surgery or {"hidden", "bases"} & self.model.keys())
            and self.values.keys() == other.values.keys()
            and [edit.address for edit in self.edits] == [edit.address for edit in other.edits]
        )

    def applied_to(self, settings: Settings) -> Settings:
        values = {**self._reshaping(settings.model), **self.values}
        return settings.updated(values) if values else settings

    def lineage(self, before: ModelSpec) -> list[tuple[int, list[int]] | None]:
        """For each hidden layer after this change: its old index and its units' old indices, or None if it is new."""
        layers: list[tuple[int, list[int]] | None]
        layers = [(layer, list(range(width))) for layer, width in enumerate(before.widths)]
        if self.remove and self.remove.unit is None:
            del layers[self.remove.layer]
        elif self.remove:
            units = range(before.widths[self.remove.layer])
            layers[self.remove.layer] = (self.remove.layer, [u for u in units if u != self.remove.unit])
        elif self.insert:
            layers.insert(self.insert.layer, None)
        elif before.kind == "mlp" and isinstance(hidden := self.model.get("hidden"), list | tuple):
            layers = [*layers, *[None] * len(hidden)][: len(hidden)]
        return layers

    def _reshaping(self, before: ModelSpec) -> dict[str, Any]:
        """The model settings implied by a change of shape."""
        self._check_surgery(before.widths)
        if before.kind != "mlp" and self.is_surgery:
            if self.remove is None or self.remove.unit is None or before.kind != "radial":
                raise Refusal("only a network has layers to insert or remove.")
            return {"model.bases": before.bases - 1}
        values: dict[str, Any] = {}
        lineage = self.lineage(before)
        if self.is_surgery:
            new_width = self.insert.units if self.insert else 0
            values["model.hidden"] = [len(origin[1]) if origin else new_width for origin in lineage]
        if len(lineage) != len(before.widths) and not isinstance(before.activation, str):
            like_the_last = before.activation[-1] if before.activation else "tanh"
            values["model.activation"] = [before.activation[o[0]] if o else like_the_last for o in lineage]
        return values

    def _check_surgery(self, hidden: tuple[int, ...]) -> None:
        if self.insert and self.insert.layer > len(hidden):
            raise Refusal(f"insert.layer must be at most {len(hidden)}.")
        if self.remove and self.remove.layer >= len(hidden):
            raise Refusal(f"remove: there is no hidden layer {self.remove.layer}.")
        if self.remove and (self.remove.unit or 0) >= hidden[self.remove.layer]:
            raise Refusal(f"remove: hidden layer {self.remove.layer} has no unit {self.remove.unit}.")


class LiveChange(Change):
    """A change made in the window, as opposed to one scheduled by the opened file. Both are saved the same way."""


def after(settings: Settings, changes: Iterable[Change]) -> Settings:
    """The settings once the changes have been made."""
    for change in changes:
        try:
            settings = change.applied_to(settings)
        except Refusal as refusal:
            raise Refusal(f"changes at step {change.step}: {refusal}") from None
    return settings
