"""The views of real data."""

from nnviz.spec.scene import ViewName
from nnviz.views.view import Addon, Arrangement, View

VIEWS: tuple[type[View], ...] = ()
ADDONS: tuple[tuple[ViewName, type[Addon]], ...] = ()
ARRANGEMENTS: tuple[Arrangement, ...] = ()
