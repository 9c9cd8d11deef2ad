"""Every public name has an implementation, and the reference lists them all."""

from pathlib import Path
from typing import get_args

from nnviz.analysis.catalogue import ANALYSES
from nnviz.messages.requests import Request
from nnviz.model.activations import ACTIVATIONS
from nnviz.model.initialisation import INITIALISATIONS
from nnviz.model.losses import loss_for
from nnviz.spec.model import ModelSpec
from nnviz.spec.reference import key_tables
from nnviz.spec.scene import ViewName
from nnviz.spec.training import ObjectiveSpec, TrainingSpec
from nnviz.stage.registry import VIEWS
from nnviz.training.methods import METHODS


def test_every_name_is_implemented():
    assert {*ModelSpec.choices("activation"), *ModelSpec.choices("output")} - {"auto"} == set(ACTIVATIONS)
    assert set(ModelSpec.choices("init")) == set(INITIALISATIONS)
    assert set(TrainingSpec.choices("method")) == set(METHODS)
    assert len({type(loss_for(name, "sigmoid")) for name in ObjectiveSpec.choices("loss")}) == 5
    assert {name for names in get_args(ViewName) for name in get_args(names)} == set(VIEWS)
    assert {kind for kind in Request.__subclasses__() if not kind.__subclasses__()} <= set(ANALYSES)


def test_the_reference_page_is_the_specs():
    page = (Path(__file__).parents[2] / "docs" / "experiment-file.md").read_text(encoding="utf-8")
    assert page.endswith(key_tables()), "Renew the end of the page with: python -m nnviz.spec.reference"
