"""The views of backpropagation."""

from nnviz.spec.scene import ViewName
from nnviz.views.backprop.activations import ActivationsView
from nnviz.views.backprop.animation.view import BackpropView
from nnviz.views.backprop.close_up.view import CloseUpView
from nnviz.views.backprop.gradient_sizes import GradientSizesView
from nnviz.views.backprop.spotlight import Spotlight
from nnviz.views.view import Addon, View

BACKPROP_ROWS: tuple[tuple[ViewName, ...], ...] = (("backprop", "boundary"), ("close_up",))
VIEWS: tuple[type[View], ...] = (BackpropView, CloseUpView, GradientSizesView, ActivationsView)
ADDONS: tuple[tuple[ViewName, type[Addon]], ...] = (("boundary", Spotlight),)
