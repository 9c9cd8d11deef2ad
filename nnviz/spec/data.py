"""The [data] section."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import Field, InstanceOf, field_validator, model_validator

from nnviz.spec.fields import Control, Flag, Name, Number, Restarts, Seed, Slider, Spec, Whole
from nnviz.spec.names import (
    BUNDLED,
    GENERATORS,
    MAX_CLASSES,
    MAX_FEATURES,
    MAX_ROWS,
    POINTS,
    WITH_A_DENSITY,
    WITH_CENTRES,
    Task,
)
from nnviz.spec.refusal import Refusal, quoted, suggest
from nnviz.spec.strokes import Strokes, split_strokes

PASTED = "pasted"
SOURCES = (*GENERATORS, *BUNDLED, POINTS, PASTED)
MAX_PASTED = 2_000_000  # characters, so that the saved experiment can be opened again
_LONGEST_PATH = 4096
READING = ("sheet", "encoding", "decimal", "header", "categories")
Row = Annotated[tuple[Number, ...], Field(min_length=1, max_length=MAX_FEATURES)]
_FOR_CLUSTERS = partial(Control, rare=True, applies=lambda data: data.source == "clusters")


@dataclass(frozen=True)
class LoadedTable:
    """A table as it was read. Two are equal if they were read in the same way and hold the same values."""

    origin: tuple[object, ...]
    digest: bytes
    table: Any = field(compare=False, repr=False)  # a nnviz.data.table.Table
    stamp: object = field(default=None, compare=False)  # the file's size and time, when it was read


def _origin(values: Mapping[str, Any]) -> tuple[object, ...]:
    given = (values.get(key) for key in ("source", "text", *READING))
    return tuple(tuple(value) if isinstance(value, list) else value for value in given)


class DataSpec(Spec):
    source: Annotated[str, Restarts()] = Field(
        "spiral", description='A generator, a bundled set, "points", "pasted", or the path of a table.'
    )
    target: Annotated[str | None, Restarts()] = Field(
        None, description="The column of a table to predict. Default: one named like a target, else the last."
    )
    task: Annotated[Name[Task] | None, Restarts(), Control("Task", applies=lambda data: data.is_table)] = Field(
        None, description="Classification or regression. Default: detected from the targets."
    )
    noise: Annotated[
        Annotated[Number, Field(ge=0)] | None,
        Control(
            "Noise",
            Slider(0.01, 10, log=True, first=0.0),
            applies=lambda data: data.is_generated and data.source != "dirichlet",
        ),
    ] = Field(None, description="Standard deviation of the scatter in generated data. Default: the generator's.")
    classes: Annotated[
        Annotated[Whole, Field(ge=2, le=MAX_CLASSES)] | None,
        Control(
            "Classes",
            Slider(2, MAX_CLASSES),
            applies=lambda data: data.is_generated and GENERATORS[data.source].any_classes,
        ),
    ] = Field(
        None,
        description="How many rings, blobs, arms or colours. Default: the generator's. "
        'With "points", y counts this many classes from 0, of which some may be absent.',
    )
    clusters: Annotated[
        Annotated[Whole, Field(ge=1, le=20)] | None,
        Control("Clusters", Slider(1, 10), applies=lambda data: data.source == "clusters"),
    ] = Field(None, description='Blobs for each class of the "clusters" generator. Default: 2.')
    sizes: Annotated[Name[Literal["equal", "two", "random"]] | None, _FOR_CLUSTERS("Spread")] = Field(
        None, description="Standard deviations: all equal to noise, every other one doubled, or 0.5 to 2.5 times noise."
    )
    form: Annotated[Name[Literal["round", "square", "elongated"]] | None, _FOR_CLUSTERS("Shape")] = Field(
        None, description="The clusters' shape. Elongated ones are three times as long, alternately along x1 and x2."
    )
    on_a_grid: Annotated[Flag | None, _FOR_CLUSTERS("Centres on a grid")] = Field(
        None, description="Puts the clusters' centres on a grid, 10 apart. Default: they are drawn from N(0, 10²)."
    )
    dimensions: Annotated[
        Annotated[Whole, Field(ge=1, le=50)] | None,
        Control("Dimensions", Slider(1, 10), applies=lambda data: data.source == "gaussian_mixture"),
    ] = Field(None, description='The inputs of "gaussian_mixture". Default: 2, or as many as the centres have.')
    centres: Annotated[tuple[Row, ...], Field(min_length=1)] | None = Field(
        None, description='Of "blobs", "clusters" or "gaussian_mixture", class by class. Default: the generator\'s.'
    )
    priors: Annotated[tuple[Annotated[Number, Field(ge=1e-9)], ...], Field(min_length=2)] | None = Field(
        None, description='The class priors, in those three and "dirichlet". They need not add up to 1.'
    )
    samples: Annotated[
        Annotated[Whole, Field(ge=1, le=MAX_ROWS)] | None,
        Control("Samples", Slider(10, 10_000, log=True), rare=True, applies=lambda data: data.is_generated),
    ] = Field(None, description="How many rows to use. Default: 500 from a generator, else all.")
    test_fraction: Annotated[
        Annotated[Number, Field(ge=0, lt=1)] | None, Control("Test fraction", Slider(0, 0.9), rare=True)
    ] = Field(
        None,
        description="The fraction of rows held out for testing. Default: 0.5 for generators, 0.2 for tables, "
        '0 for "points", and the standard splits of california and mnist.',
    )
    standardize: Annotated[
        Flag | None, Control("Standardise", rare=True, applies=lambda data: data.source != "mnist")
    ] = Field(
        None,
        description="Shift and scale the inputs, and the target of a linear output, to mean 0 and deviation 1 "
        "on the training rows. Default: true for tables, bundled ones too, but not for mnist.",
    )
    seed: Seed | None = Field(
        None,
        description="A separate seed for the data and the split. Default: the experiment's seed.",
    )
    features: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_FEATURES)] | None = Field(
        None,
        description='The input features: a table\'s columns, or "x1", "x2", "x1^2", "x2^2", "x1*x2", '
        '"sin(x1)" and "sin(x2)". Default: all inputs.',
    )
    sheet: Annotated[str | None, Restarts()] = Field(
        None, description="Which sheet of a workbook holds the table. Default: detected."
    )
    encoding: Annotated[str | None, Restarts()] = Field(
        None, description='The encoding of a text table, such as "cp1252". Default: detected.'
    )
    decimal: Annotated[Literal[".", ","] | None, Restarts()] = Field(
        None, description="A table's decimal mark. Default: detected."
    )
    header: Annotated[Flag | None, Restarts()] = Field(
        None, description="Whether a table has a header row. Default: detected."
    )
    categories: Annotated[tuple[str, ...] | None, Restarts()] = Field(
        None, description='Columns in which every filled cell is a category, even a number or "NA".'
    )
    missing: Annotated[dict[str, Number] | None, Restarts()] = Field(
        None, description="The number that stands for a missing value, by column, as in { depth = -999 }."
    )
    x: Annotated[tuple[Row, ...], Field(min_length=1, max_length=MAX_ROWS)] | None = Field(
        None, description='The inputs of "points", a row for each point.'
    )
    columns: Annotated[tuple[str, ...] | None, Restarts()] = Field(
        None, description='The names of the inputs of "points". Default: "x1", "x2" and so on.'
    )
    y: tuple[Number, ...] | tuple[str, ...] | tuple[Row, ...] | None = Field(
        None, description='The targets of "points": labels, numbers, or rows of numbers.'
    )
    text: Annotated[str | None, Restarts()] = Field(None, description='The table of "pasted", as a CSV file has it.')
    drawn: Strokes = Field(
        None,
        description='Points added, sprayed, moved and erased by hand, such as "add 1 0.5 2; erase 0.3 0.3 4 4". '
        '"set 7 0 2.5" puts 2.5 in row 7, column 0. Test rows follow training rows, and targets follow inputs.',
    )
    drawing: Strokes = Field(
        None, description="The latest strokes, which follow those in drawn. A change need not repeat the earlier ones."
    )
    drawn_on: tuple[str, ...] | None = Field(
        None,
        description="The task, inputs and target that the strokes were drawn on. With others they are set aside. "
        "Default: they always apply.",
    )
    # Keeps the rows with the experiment, whatever happens to the file. Reset when `origin` changes.
    loaded: Annotated[InstanceOf[LoadedTable] | None, Restarts()] = Field(None, exclude=True, repr=False)

    def __hash__(self) -> int:
        return hash((self.source, self.target, self.noise, self.samples, self.seed, self.features))

    @property
    def origin(self) -> tuple[object, ...]:
        """Where a table comes from, and how it is read."""
        return _origin(vars(self))

    @property
    def table_key(self) -> object:
        """A key that is equal for specs with the same table."""
        return self.loaded or self.origin

    @property
    def is_own_table(self) -> bool:
        return self.is_file or self.source == PASTED

    @property
    def is_generated(self) -> bool:
        return self.source in GENERATORS

    @property
    def has_a_density(self) -> bool:
        return self.source in WITH_A_DENSITY and not (self.drawn or self.drawing)

    @property
    def is_file(self) -> bool:
        return self.source not in SOURCES

    @property
    def is_table(self) -> bool:
        return self.is_file or (self.source in (*BUNDLED, PASTED) and self.source != "mnist")

    @property
    def strokes(self) -> tuple[str, ...]:
        return split_strokes(self.drawn) + split_strokes(self.drawing)

    def filled(self) -> Self:
        """A copy with the defaults that depend only on the source's name filled in."""
        defaults: dict[str, object] = {
            "standardize": self.is_table,
            "test_fraction": 0.0 if self.source == POINTS else 0.2,
        }
        if generator := GENERATORS.get(self.source):
            defaults |= {"samples": 500, "test_fraction": 0.5, "task": generator.task, "clusters": 2}
            defaults |= {"noise": generator.noise, "classes": generator.classes}
            defaults |= {"sizes": "equal", "form": "round", "on_a_grid": False}
            defaults |= {
                "dimensions": len(self.centres[0]) if self.centres and self.source == "gaussian_mixture" else 2
            }
            if given := self.priors or (self.source != "clusters" and self.centres):
                defaults["classes"] = len(given)
        return self.model_copy(update={k: v for k, v in defaults.items() if getattr(self, k) is None})

    @model_validator(mode="before")
    @classmethod
    def _another_origin_is_read_anew(cls, values: Any) -> Any:
        if isinstance(values, dict) and (loaded := values.get("loaded")) is not None:
            if not isinstance(loaded, LoadedTable):
                raise Refusal(f"unknown key 'loaded'. {cls._advise('loaded')}")
            if loaded.origin != _origin(values):
                return values | {"loaded": None}
        return values

    @field_validator("source")
    @classmethod
    def _known_or_a_path(cls, source: str) -> str:
        if (name := source.strip().lower()) in SOURCES:
            return name
        if "\0" in source or not (PurePath(source).suffix or "/" in source or "\\" in source):
            raise Refusal(f"{quoted(source)} is no data set and no table's path. {suggest(source, SOURCES)}")
        if len(source) > _LONGEST_PATH:
            raise Refusal(f"is longer than the limit of {_LONGEST_PATH:,} characters.")
        return source

    @field_validator("x", mode="before")
    @classmethod
    def _one_input_needs_no_brackets(cls, x: object) -> object:
        if isinstance(x, list | tuple) and all(isinstance(value, int | float) for value in x):
            return [[value] for value in x]
        return x

    @model_validator(mode="after")
    def _keys_suit_the_source(self) -> Self:
        generator = GENERATORS.get(self.source)
        suits = {
            "noise": self.is_generated and (self.source != "dirichlet" or not self.noise),
            "classes": generator.task == "classification" if generator else self.source == POINTS,
            **dict.fromkeys(("clusters", "sizes", "form", "on_a_grid"), self.source == "clusters"),
            "dimensions": self.source == "gaussian_mixture",
            "centres": self.source in WITH_CENTRES,
            "priors": self.source in WITH_A_DENSITY,
            "target": self.is_table,
            **dict.fromkeys(("sheet", "encoding"), self.is_file),
            **dict.fromkeys(("decimal", "header", "categories", "missing"), self.is_own_table),
            **dict.fromkeys(("drawn", "drawing"), self.source != "mnist"),
            "text": self.source == PASTED,
            **dict.fromkeys(("x", "y", "columns"), self.source == POINTS),
        }
        for key, suitable in suits.items():
            if getattr(self, key) is not None and not suitable:
                raise Refusal(f"{key} does not apply to source = {quoted(self.source)}.")
        if generator and self.task not in (None, generator.task):
            raise Refusal(f"task must be {generator.task!r} for source = {self.source!r}.")
        if generator and not generator.any_classes and self.classes not in (None, 2):
            raise Refusal(f"classes must be 2 for source = {self.source!r}.")
        if self.source == PASTED and self.text is None:
            raise Refusal('source = "pasted" needs the table as text.')
        if len(self.text or "") > MAX_PASTED:
            raise Refusal(f"text is longer than the limit of {MAX_PASTED:,} characters: save the table as a file.")
        if self.features and len(set(self.features)) < len(self.features):
            raise Refusal("features names an input twice.")
        return self

    @model_validator(mode="after")
    def _centres_and_priors_fit_the_classes(self) -> Self:
        data = self.filled()
        classes, each = data.classes or 2, (data.clusters or 1) if self.source == "clusters" else 1
        if (self.centres or self.priors) and not 2 <= classes <= MAX_CLASSES:
            raise Refusal(f"centres and priors must be for 2 to {MAX_CLASSES} classes.")
        if self.centres and [len(row) for row in self.centres] != [data.dimensions] * (classes * each):
            raise Refusal(f"centres needs {classes * each} rows of {data.dimensions} numbers.")
        if self.priors and len(self.priors) != classes:
            raise Refusal(f"priors needs {classes} numbers, one for each class.")
        return self

    @model_validator(mode="after")
    def _points_line_up(self) -> Self:
        if self.source != POINTS:
            return self
        if self.x is None or self.y is None:
            raise Refusal('source = "points" needs both x and y.')
        if len(self.x) != len(self.y):
            raise Refusal(f"x has {len(self.x)} rows but y has {len(self.y)}.")
        for key, rows in (("x", self.x), ("y", self.y)):
            if len({len(row) for row in rows if isinstance(row, tuple)}) > 1:
                raise Refusal(f"the rows of {key} differ in length.")
        if self.columns is not None and not len(set(self.columns)) == len(self.columns) == len(self.x[0]):
            raise Refusal(f"columns needs {len(self.x[0])} different names, one for each input.")
        return self
