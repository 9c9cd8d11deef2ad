"""The experiments that ship with nnviz."""

from pathlib import Path

from nnviz.assets import asset
from nnviz.spec.experiment import Experiment
from nnviz.spec.files import EXPERIMENT_SUFFIX, parse


def examples() -> list[Path]:
    return sorted(asset("examples").glob(f"*{EXPERIMENT_SUFFIX}"))


def first_experiment(kind: str = "mlp") -> Experiment:
    return parse(asset("examples", "bowl.toml" if kind == "surface" else "spiral.toml").read_text(encoding="utf-8"))
