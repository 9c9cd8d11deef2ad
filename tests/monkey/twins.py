"""What a view may rightly keep from its past, and a new one must be given before the two can be compared."""

from PySide6.QtCore import QTimer

from nnviz.views.backprop.close_up.sheet import EquationSheet
from nnviz.views.backprop.tween import Tween
from nnviz.views.bayes.predictions import PredictionsView
from nnviz.views.plotting.plot import Plot
from nnviz.views.plotting.scales import Scale
from nnviz.views.widgets.live_table import LiveTable

_LIMITS = ("limit", "_reach", "_longest", "_times")


def bring_to_rest(stage):
    """Hurries movements to their ends. Whether all is still."""
    for tween in stage.findChildren(Tween):
        if tween.is_running:
            tween._began -= 100
    timers = [timer for timer in stage.findChildren(QTimer) if timer.isActive()]
    return not any(timer.interval() < 2000 for timer in timers)


def take_after(view, new, frame):
    """Scales move in rare jumps, so where they stand depends on what has been shown before."""
    _copy(view, new, set())
    for feed in new.feeds:
        feed.result = None
    new.show_frame(frame)
    for sheet, other in zip(view.findChildren(EquationSheet), new.findChildren(EquationSheet), strict=True):
        if sheet.isVisible() and sheet.equations:
            other.turn_to(sheet.page)
    for table, other in zip(view.findChildren(LiveTable), new.findChildren(LiveTable), strict=True):
        other.bar.setValue(table.bar.value())


def _copy(old, new, seen):
    if isinstance(old, list | tuple) and type(old) is type(new):
        for pair in zip(old, new, strict=False):
            _copy(*pair, seen)
    elif type(old) is type(new) and type(old).__module__.startswith("nnviz.views") and id(old) not in seen:
        seen.add(id(old))
        if isinstance(old, Plot):  # wide labels narrow the picture, which may then call for those very labels
            new.left.setWidth(old.left.width())
        if getattr(old, "_z", None) is not None:  # the sum that has been dragged in a neuron's close-up
            new._try(old._z)
        if hasattr(old, "_firsts"):  # how far the layers have been scrolled
            new._firsts = old._firsts
            new._ask()
        if isinstance(old, PredictionsView) and old.points.result:  # a probe put in the margin leaves it as it is
            new._home = old._home
        for name, value in getattr(old, "__dict__", {}).items():
            if hasattr(old, "__dataclass_fields__"):
                return
            if name == "_signs" or _is_a_scale(value) or (isinstance(value, float) and name.endswith(_LIMITS)):
                setattr(new, name, value)
            else:
                _copy(value, vars(new).get(name), seen)
            if _is_a_scale(value) and isinstance(old, Plot):
                new.show_scales(old.mapping().x, old.mapping().y)


def _is_a_scale(value):
    return isinstance(value, Scale) or (type(value) is tuple and bool(value) and all(map(_is_a_scale, value)))
