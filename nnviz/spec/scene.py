"""A Scene is all that the window shows, as one immutable value. Undo stores Scenes."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field

from nnviz.spec.address import Address, Neuron
from nnviz.spec.backprop import BackpropOptions, BackpropViewName
from nnviz.spec.comparisons import Comparisons, rival_of
from nnviz.spec.experiment import Experiment
from nnviz.spec.fields import Index, Spec
from nnviz.spec.module import PickledModule
from nnviz.spec.view_options import DataViewOptions, TheoryOptions

ViewName = (
    Literal["network", "boundary", "weights", "loss", "landscape", "race", "results"]
    | BackpropViewName
    | Literal["agreement", "coefficients", "map", "confusion", "mistakes", "digit_network", "digit", "pad", "hidden"]
    | Literal["predictions", "posterior", "samples", "sigmoid", "means", "features", "data_needed"]
)
_Edge = Annotated[float, Field(ge=-1e100, le=1e100)]  # far beyond any data, but safe from overflow


class NetworkOptions(Spec):
    edges: Literal["weights", "both", "gradients"] = "both"


class BoundaryOptions(Spec):
    inputs: tuple[str, str] | None = None  # None: the two most informative
    zoom: tuple[_Edge, _Edge, _Edge, _Edge] | None = None  # left, right, bottom, top; None: all the data
    test_points: bool = True
    target: Index = 0  # which one is mapped, where a regression has several


class WeightsOptions(Spec):
    mode: Literal["steps", "plane"] = "steps"
    log_steps: bool = False
    layer: Index | None = None  # None: every layer
    plane: tuple[Address, Address] | None = None  # None: the first two weights


class LossOptions(Spec):
    log_loss: bool = False
    log_steps: bool = False


class LandscapeOptions(Spec):
    plane: Literal["principal", "pair"] = "principal"  # "pair" uses the two parameters of WeightsOptions.plane
    solid: bool = False
    reach: float = Field(1.0, ge=1 / 64, le=64)
    turn: float = -35.0  # degrees
    pitch: float = 38.0


class Layout(Spec):
    """Rows of views. A view that is in no row is not shown."""

    rows: tuple[tuple[ViewName, ...], ...] = (("network", "boundary"), ("weights", "loss"))
    in_columns: bool = False  # lay out each row as a column
    hidden: frozenset[ViewName] = frozenset()
    enlarged: ViewName | None = None
    panel: bool = True

    def visible_rows(self) -> list[list[ViewName]]:
        if self.enlarged:
            return [[self.enlarged]]
        rows = [[name for name in row if name not in self.hidden] for row in self.rows]
        return [row for row in rows if row]

    def shows(self, name: ViewName) -> bool:
        return any(name in row for row in self.visible_rows())

    def toggled(self, name: ViewName) -> Self:
        """Hides or shows a view. The last visible view cannot be hidden, and a new one joins the last row."""
        if self.enlarged and self.enlarged != name:
            return self.but(enlarged=name)
        if self.shows(name):
            hidden = self.but(hidden=self.hidden | {name}, enlarged=None)
            return hidden if hidden.visible_rows() else self
        is_placed = any(name in row for row in self.rows)
        rows = self.rows if is_placed else (*self.rows[:-1], (*self.rows[-1], name))
        return self.but(rows=rows, hidden=self.hidden - {name})


class Selection(Spec):
    parameter: Address | None = None
    neuron: Neuron | None = None

    @property
    def dense_part(self) -> Address | Neuron | None:
        return self.dense_parameter or (self.neuron if self.neuron and self.neuron.layer >= 0 else None)

    @property
    def dense_parameter(self) -> Address | None:
        """The selection outlasts its model, so a view of dense layers may be shown one of a module."""
        return self.parameter if self.parameter and self.parameter.is_dense else None


class Scene(Spec):
    experiment: Experiment = Field(default_factory=Experiment)
    comparisons: Comparisons = Comparisons()
    layout: Layout = Layout()
    selection: Selection = Selection()
    network: NetworkOptions = NetworkOptions()
    boundary: BoundaryOptions = BoundaryOptions()
    weights: WeightsOptions = WeightsOptions()
    loss: LossOptions = LossOptions()
    landscape: LandscapeOptions = LandscapeOptions()
    theory: TheoryOptions = TheoryOptions()
    backprop: BackpropOptions = BackpropOptions()
    real_data: DataViewOptions = DataViewOptions()

    def having(self, **parts: Any) -> Self:
        """With some parts replaced. The parts are specs, so they are valid already."""
        return self.model_copy(update=parts)

    def experiments(self) -> list[Experiment]:
        """The experiments of the current run, its rivals and the ghosts."""
        rivals = (rival_of(self.experiment, rival) for rival in self.comparisons.rivals)
        return [self.experiment, *rivals, *(ghost.experiment for ghost in self.comparisons.ghosts)]

    @property
    def module(self) -> PickledModule | None:
        """The user's torch module, which a saved copy of the runs needs in order to open."""
        experiments = (self.experiment, *(ghost.experiment for ghost in self.comparisons.ghosts))
        return next((each.model.module for each in experiments if each.model.module), None)

    def with_selected_on_the_plane(self) -> Self:
        """The weights' plane shows the last two parameters that were selected."""
        selected, plane = (
            self.selection.parameter,
            self.weights.plane or (Address.in_layer(0, 0, 0), Address.in_layer(0, 0, 1)),
        )
        is_on_show = self.weights.mode == "plane" or (self.layout.shows("landscape") and self.landscape.plane == "pair")
        if not is_on_show or selected is None or selected in plane:
            return self
        return self.having(weights=self.weights.but(plane=(plane[1], selected)))
