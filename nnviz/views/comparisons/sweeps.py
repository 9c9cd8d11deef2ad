"""Sets a race up."""

from collections.abc import Mapping, Sequence
from typing import Any

from nnviz.messages.frames import Frame
from nnviz.spec.comparisons import MAX_LANES
from nnviz.spec.fields import Control
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import SECTIONS, Settings
from nnviz.views.comparisons.optimisers import METHOD, MOMENTUM, WITH_MOMENTUM, as_settings, named
from nnviz.views.intents import Complain, StartRace

_FOR_A_RACE: dict[str, list[Any]] = {
    "model.kind": ["mlp", "radial"],
    "model.hidden": [(), (3,), (8,), (8, 8), (8, 8, 8, 8)],
    "model.activation": ["tanh", "relu", "sigmoid", "silu", "sine", "linear"],
    "training.batch_size": [1, 10, 100, "all"],
    "training.momentum": [0.0, 0.5, 0.9, 0.99],
    "objective.l1": [0.0, 0.001, 0.01, 0.1],
    "objective.l2": [0.0, 0.001, 0.01, 0.1],
    "objective.loss": ["squared", "absolute"],
    "model.output": ["sigmoid", "linear"],
    "data.classes": [2, 3, 5],
    "data.samples": [20, 100, 500, 2000],
}
# Lanes on different problems would have nothing to compare.
_NOT_SWEPT = ("data.task", "model.surface", "model.formula")


def can_sweep(key: str) -> bool:
    return key not in _NOT_SWEPT


def sweepable(settings: Settings) -> list[str]:
    keys = [f"{section}.{name}" for section in reversed(SECTIONS) for name in SECTIONS[section].model_fields]
    seed = ["seed"] if settings.model.kind != "surface" else []
    return [key for key in keys if settings.has_control(key) and can_sweep(key)] + seed


def suggested(key: str, frame: Frame) -> list[Any]:
    """Values worth racing, the present one first."""
    spec, name = Settings.owner(key)
    now, control = frame.in_force(key), spec.mark(name, Control)
    others: Sequence[Any]
    if key in _FOR_A_RACE:
        others = _FOR_A_RACE[key]
    elif key == "seed":
        others = [(now + lane) % 2**63 for lane in range(1, MAX_LANES)]
    elif key == METHOD:
        now = named({key: now, MOMENTUM: frame.in_force(MOMENTUM)})[key]
        others = [
            "sgd",
            WITH_MOMENTUM,
            "adam",
            "rmsprop",
            *(["coordinate", "newton"] if frame.description.has("surface") else ["adagrad"]),
        ]
    elif isinstance(now, bool):
        others = [not now]
    elif control and (slider := control.slider) and slider.log:
        others = [float(f"{(now or 100 * slider.low) * factor:.2g}") for factor in (0.1, 1 / 3, 3, 10)]
    elif control and (slider := control.slider):
        others = [type(now)(round(slider.low + (slider.high - slider.low) * share, 1)) for share in (0.1, 0.3, 0.6)]
    else:
        others = spec.choices(name)
    return list(dict.fromkeys([now, *others]))[:MAX_LANES]


def race_of(columns: Mapping[str, Sequence[Any]], settings: Settings) -> StartRace | Complain:
    """A lane for each position in the lists. A shorter list repeats its last value."""
    count = max(map(len, columns.values()))
    if count > MAX_LANES or not all(columns.values()):
        return Complain(f"Race: give from 1 to {MAX_LANES} values.")
    lanes = [{key: values[min(lane, len(values) - 1)] for key, values in columns.items()} for lane in range(count)]
    first, *rivals = as_settings(lanes, settings)
    try:
        for lane in (first, *rivals):
            settings.updated({**lane, "model.activation": "tanh"} if "model.hidden" in lane else lane)
    except Refusal as refusal:
        return Complain(f"Race: {refusal}")
    if "seed" in columns:
        first["data.seed"] = settings.data_seed  # other weights and batches, on the same data
    return StartRace(first, tuple(rivals))


def race_of_optimisers(frame: Frame) -> StartRace | Complain:
    return race_of({METHOD: suggested(METHOD, frame)}, frame.settings)
