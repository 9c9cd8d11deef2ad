"""Stable names for a model's parts. Layer 0 is the first layer of weights; the last is the output."""

import re
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from pydantic import Field, GetCoreSchemaHandler
from pydantic_core import core_schema

from nnviz.spec.refusal import Refusal, quoted

# Validated when read from a file, because a negative index would count from the end.
_Position = Annotated[int, Field(ge=0, lt=2**31)]
_OF_A_DENSE_LAYER = re.compile(r"layer(0|[1-9]\d{0,9})\.(weight|bias)", re.ASCII)
_TEXT = re.compile(r"\s*([^\[\]\s]+)\s*(?:\[((?:\s*\d{1,9}\s*,)*\s*\d{1,9})\s*\])?\s*", re.ASCII)


class Place(NamedTuple):
    """A parameter of a dense layer: a weight, or the unit's bias where `input` is None."""

    layer: _Position
    unit: _Position
    input: _Position | None = None


class Address(NamedTuple):
    """One number in one of a model's named arrays. Files write it as "conv.weight[3,0,2,2]", or as a Place."""

    name: str
    index: tuple[int, ...]  # type: ignore[assignment]

    @classmethod
    def in_layer(cls, layer: int, unit: int, input: int | None = None) -> Address:
        return cls(f"layer{layer}.bias", (unit,)) if input is None else cls(f"layer{layer}.weight", (unit, input))

    @classmethod
    def parse(cls, text: str) -> Address:
        if not (found := _TEXT.fullmatch(text)):
            raise Refusal(f'{quoted(text)} is no parameter. Give a name and an index, as in "hidden.weight[1,0]".')
        return cls(found[1], tuple(map(int, found[2].split(","))) if found[2] else ())

    @property
    def is_dense(self) -> bool:
        return _place(self) is not None

    @property
    def place(self) -> Place:
        """This and the properties below are for an address that `is_dense`."""
        place = _place(self)
        assert place is not None
        return place

    @property
    def layer(self) -> int:
        return self.place.layer

    @property
    def unit(self) -> int:
        return self.place.unit

    @property
    def input(self) -> int | None:
        return self.place.input

    @property
    def neuron(self) -> Neuron:
        return Neuron(self.layer, self.unit)

    def __str__(self) -> str:
        return f"{self.name}[{', '.join(map(str, self.index))}]" if self.index else self.name

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        def read(value: Any, read_place: core_schema.ValidatorFunctionWrapHandler) -> Address:
            if isinstance(value, Address):
                return value
            return cls.parse(value) if isinstance(value, str) else cls.in_layer(*read_place(value))

        def write(address: Address) -> object:
            return tuple(address.place) if address.is_dense else str(address)

        return core_schema.no_info_wrap_validator_function(
            read, handler(Place), serialization=core_schema.plain_serializer_function_ser_schema(write)
        )


class Neuron(NamedTuple):
    """One unit. The input features are layer -1."""

    layer: Annotated[int, Field(ge=-1, lt=2**31)]
    unit: _Position


@lru_cache(maxsize=4096)
def _place(address: Address) -> Place | None:
    found = _OF_A_DENSE_LAYER.fullmatch(address.name)
    if not found or len(address.index) != (2 if found[2] == "weight" else 1):
        return None
    return Place(int(found[1]), *address.index)
