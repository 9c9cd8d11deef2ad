"""What the window sets by itself when a posterior is wanted."""

from typing import Any

from nnviz.messages.commands import Apply
from nnviz.messages.frames import Frame
from nnviz.spec.changes import LiveChange
from nnviz.views.comparisons.wording import setting_name, value_text

# Burn-in and thinning. A step of HMC goes as far as hundreds of Langevin's.
_KEEPING = {"langevin": (10_000, 1000), "hmc": (20, 5)}


def start_sampling(method: str, frame: Frame) -> Apply:
    settings, values = frame.settings, _for_a_posterior(frame)
    if (settings.training.burn_in, settings.training.thin) in _KEEPING.values():
        wanted = dict(zip(("training.burn_in", "training.thin"), _KEEPING[method], strict=True))
        values |= {key: value for key, value in wanted.items() if settings.get(key) != value}
    return _saying("A sampler draws from the posterior of all the training rows", values, {"training.method": method})


def make_a_posterior(frame: Frame) -> Apply:
    return _saying(
        "A posterior needs a prior, and the loss summed over all the training rows", _for_a_posterior(frame), {}
    )


def _for_a_posterior(frame: Frame) -> dict[str, Any]:
    values = frame.settings.posterior_needs()
    gentle = float(f"{0.1 / frame.description.data.train_rows:.1g}")
    if "objective.reduction" in values and frame.settings.training.learning_rate > gentle:
        values["training.learning_rate"] = gentle  # a sum is that much steeper than a mean
    return values


def _saying(why: str, values: dict[str, Any], chosen: dict[str, Any]) -> Apply:
    listed = ", ".join(f"{setting_name(key)}: {value_text(key, value).lower()}" for key, value in values.items())
    return Apply(LiveChange.setting(values | chosen), note=f"{why}, so these are now set. {listed}." if values else "")
