"""The keys of a lesson file. See docs/lessons.md."""

from typing import Annotated, Any, Self, get_args

from pydantic import Field, create_model, field_validator, model_validator

from nnviz.spec.fields import Control, Flag, Index, Name, Number, Spec, Whole
from nnviz.spec.lesson import SECONDS, TIMELINE, Placing
from nnviz.spec.refusal import Refusal, quoted, suggest
from nnviz.spec.scene import Layout, Scene, ViewName
from nnviz.spec.settings import SECTIONS

FORMAT = 1
MAX_SLIDES, MAX_ACTIONS, MAX_TITLE, MAX_SUMMARY = 200, 40, 120, 400
# The parts of a Scene that a slide sets under their own names: the selection, and each view's options.
PARTS = tuple(name for name in Scene.model_fields if name not in ("experiment", "comparisons", "layout"))
SETTINGS = tuple(
    f"{name}.{key}" for name, spec in SECTIONS.items() for key in spec.model_fields if spec.mark(key, Control)
)
CONTROLS = (TIMELINE, *SETTINGS, *Layout.choices("enlarged"))

Table = dict[str, Any]
Step = Annotated[Index, Field(le=10**9)]
Title = Annotated[str, Field(max_length=MAX_TITLE)]
Summary = Annotated[str, Field(max_length=MAX_SUMMARY)]
Row = Annotated[tuple[Name[ViewName], ...], Field(min_length=1)]

_part_fields: dict[str, Any] = dict.fromkeys(PARTS, (Table | None, None))
_Parts: Any = create_model("_Parts", __base__=Spec, **_part_fields)


class ActionForm(_Parts, Spec):
    """What an action changes from the previous state. A slide's opening has the same keys."""

    text: str = ""
    ghost: Title | None = None
    experiment: Table | None = None
    set: Table | None = None
    race: Table | None = None
    company: Table | None = None
    step: Step | None = None
    change: Table | None = None
    views: Annotated[tuple[Row, ...], Field(min_length=1)] | None = None
    columns: Flag = False
    play: Step | None = None
    seconds: Annotated[Number, Field(ge=0.1, le=3600)] = SECONDS
    slow_motion: Flag | Index = False

    @field_validator("views", mode="before")
    @classmethod
    def _one_row_needs_no_brackets(cls, views: object) -> object:
        if isinstance(views, str):
            return [[views]]
        return [views] if isinstance(views, list) and views and all(isinstance(v, str) for v in views) else views

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        shown = [name for row in self.views or () for name in row]
        if len({*shown}) < len(shown):
            raise Refusal("views: a view can be shown only once.")
        if self.columns and not self.views:
            raise Refusal("columns: needs views beside it.")
        if self.play is not None and self.slow_motion is not False:
            raise Refusal("slow_motion: cannot go with play. Make them two actions.")
        return self


class SlideForm(ActionForm):
    title: Title
    question: str = ""
    notes: str = ""
    controls: tuple[str, ...] = ()
    words: Name[Placing] = get_args(Placing)[0]
    actions: Annotated[tuple[Table, ...], Field(max_length=MAX_ACTIONS)] = ()

    @field_validator("controls")
    @classmethod
    def _are_controls(cls, controls: tuple[str, ...]) -> tuple[str, ...]:
        for control in controls:
            if control not in CONTROLS:
                raise Refusal(f"{quoted(control)} is no control. {suggest(control, CONTROLS)}")
        return tuple(dict.fromkeys(controls))


class LessonForm(Spec):
    format: Annotated[Whole, Field(ge=1)] = FORMAT
    title: Title
    summary: Summary = ""
    credit: Summary = ""
    minutes: Annotated[Whole, Field(ge=1, le=600)] | None = None
    cover: Annotated[Whole, Field(ge=1)] = 1
    order: Whole = 0
    tables: dict[str, str] = Field(default_factory=dict)
    slides: Annotated[tuple[Table, ...], Field(min_length=1, max_length=MAX_SLIDES)]

    @model_validator(mode="before")
    @classmethod
    def _not_from_the_future(cls, values: Any) -> Any:
        if isinstance(version := values.get("format"), int) and version > FORMAT:
            raise Refusal(f"format {version} needs a newer nnviz: this one reads lessons of format {FORMAT}.")
        return values
