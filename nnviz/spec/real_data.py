"""The part of a Scene for the views of real data."""

from typing import Literal

from nnviz.spec.fields import Spec

RealDataViewName = Literal["confusion"]


class RealDataOptions(Spec):
    pass
