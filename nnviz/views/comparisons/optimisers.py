"""In a race, SGD with momentum goes by the textbooks' name, as an optimiser of its own. Files hold its two settings."""

from collections.abc import Mapping
from typing import Any

from nnviz.spec.settings import Settings

METHOD, MOMENTUM = "training.method", "training.momentum"
WITH_MOMENTUM = "momentum"  # a value of METHOD in the window only
_USUAL_MOMENTUM = 0.9
_READ_MOMENTUM = ("sgd", "rmsprop")

Lane = dict[str, Any]


def named(values: Mapping[str, Any]) -> Lane:
    """The values as they are shown: momentum is left out where the optimiser's name says all there is to say."""
    shown = dict(values)
    if METHOD in shown and MOMENTUM in shown:
        if (shown[METHOD], shown[MOMENTUM]) == ("sgd", _USUAL_MOMENTUM):
            shown[METHOD] = WITH_MOMENTUM
        if shown[METHOD] not in _READ_MOMENTUM or not shown[MOMENTUM]:
            del shown[MOMENTUM]
    return shown


def named_lanes(lanes: list[Lane]) -> list[Lane]:
    """Named, if that has a Momentum lane and loses nothing, so that the race is one list of optimisers."""
    shown = [named(lane) for lane in lanes]
    is_one_list = any(lane.get(METHOD) == WITH_MOMENTUM for lane in shown) and all(MOMENTUM not in s for s in shown)
    return shown if is_one_list else lanes


def as_settings(lanes: list[Lane], settings: Settings) -> list[Lane]:
    """Turns optimisers' names into settings. SGD and RMSprop have no momentum, unless the first lane had it before."""
    if METHOD not in lanes[0]:
        return lanes
    now = named({key: settings.get(key) for key in (METHOD, MOMENTUM)})
    kept = now.get(MOMENTUM, 0.0) if lanes[0][METHOD] == now[METHOD] else 0.0
    full = [
        {**lane, METHOD: "sgd", MOMENTUM: _USUAL_MOMENTUM}
        if lane[METHOD] == WITH_MOMENTUM
        else {**lane, MOMENTUM: lane.get(MOMENTUM, 0.0 if number else kept)}
        for number, lane in enumerate(lanes)
    ]
    is_varied = MOMENTUM in lanes[0] or any(lane[MOMENTUM] for lane in full)
    return full if is_varied else [full[0], *lanes[1:]]  # rivals take what they do not vary from the first lane
