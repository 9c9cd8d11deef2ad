"""What the window sets by itself when a posterior is wanted."""

from typing import Any

from nnviz.messages.commands import Apply
from nnviz.messages.frames import Frame
from nnviz.spec.changes import LiveChange
from nnviz.views.comparisons.wording import setting_name, value_text

# Burn-in and thinning. A step of HMC goes as far as hundreds of Langevin's.
_KEEPING = {"langevin": (10_000, 1000), "hmc": (20, 5)}
# With hidden layers or bases, HMC's long paths are nearly all rejected at the higher rate.
_RATE, _HMC_RATE = 0.1, 0.002


def start_sampling(method: str, frame: Frame) -> Apply:
    settings, values = frame.settings, _for_a_posterior(frame)
    if (settings.training.burn_in, settings.training.thin) in _KEEPING.values():
        wanted = dict(zip(("training.burn_in", "training.thin"), _KEEPING[method], strict=True))
        values |= {key: value for key, value in wanted.items() if settings.get(key) != value}
    if method == "hmc" and not settings.training.is_sampler and _has_hidden_units(frame):
        values |= _rate_of_at_most(_HMC_RATE, frame)
    return _saying(
        "Sampling needs a prior, and the loss summed over all the training data", values, {"training.method": method}
    )


def make_a_posterior(frame: Frame) -> Apply:
    return _saying(
        "A posterior needs a prior, and the loss summed over all the training data", _for_a_posterior(frame), {}
    )


def _for_a_posterior(frame: Frame) -> dict[str, Any]:
    values = frame.settings.posterior_needs()
    if "objective.reduction" in values:
        values |= _rate_of_at_most(_RATE, frame)
        for key in ("objective.l2", "objective.l1"):
            if penalty := frame.settings.get(key):  # it must grow with the loss, or the prior would be far too weak
                values[key] = float(f"{penalty * frame.description.data.train_rows:.2g}")
    return values


def _rate_of_at_most(for_one_row: float, frame: Frame) -> dict[str, float]:
    """A loss that is summed over n rows is n times as steep as their mean."""
    most = float(f"{for_one_row / frame.description.data.train_rows:.1g}")
    return {"training.learning_rate": most} if frame.settings.training.learning_rate > most else {}


def _has_hidden_units(frame: Frame) -> bool:
    return frame.description.has("radial bases") or bool(frame.description.activations)


def _saying(why: str, values: dict[str, Any], chosen: dict[str, Any]) -> Apply:
    listed = ", ".join(f"{setting_name(key)}: {value_text(key, value).lower()}" for key, value in values.items())
    return Apply(
        LiveChange.setting(values | chosen), note=f"{why}. These settings have changed. {listed}." if values else ""
    )
