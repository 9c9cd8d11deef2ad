"""The part of a Scene for the views of backpropagation."""

from typing import Literal

from nnviz.spec.fields import Spec

BackpropViewName = Literal["backprop"]


class BackpropOptions(Spec):
    pass
