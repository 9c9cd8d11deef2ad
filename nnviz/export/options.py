"""What is to be exported. It is checked before any work is done, and needs neither Qt nor torch."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from nnviz.spec.fields import Flag, Index, Name, Number, Spec, Whole
from nnviz.spec.refusal import Refusal, quoted, suggest
from nnviz.spec.scene import ViewName

What = Literal[
    "figure", "training", "update", "script", "weights", "history", "samples", "data", "handout", "worksheet", "answers"
]
# Of those that share an ending, the first is the default.
ENDINGS: dict[What, tuple[str, ...]] = {
    "figure": (".png", ".svg", ".pdf"),
    "training": (".mp4", ".gif"),
    "update": (".mp4", ".gif"),
    "script": (".py", ".ipynb"),
    "weights": (".pt", ".pth"),
    "history": (".csv",),
    "samples": (".csv",),
    "data": (".csv",),
    "handout": (".pdf",),
    "worksheet": (".pdf",),
    "answers": (".pdf",),
}
USUAL_STEPS = 2000  # for a clip of a run that has not been trained
WIDTHS, HEIGHTS = (320, 7680), (240, 4320)
MOST_GIF_FPS = 50  # browsers slow down anything faster
_MOST_PIXELS = 250_000_000
_MOST_FRAMES = 18_000
# What is being done, and how much of it is behind. It stops the work by raising.
Report = Callable[[str, float], None]


def ignore_progress(doing: str, share: float) -> None:
    pass


class ExportOptions(Spec):
    path: Path
    what: Name[What] | None = None  # None: by the ending
    steps: Annotated[Index, Field(le=10**9)] | None = None  # None: where the run stands
    view: Name[ViewName] | None = None  # None: the whole layout
    slide: Whole | None = None
    width: Annotated[Whole, Field(ge=WIDTHS[0], le=WIDTHS[1])] | None = None
    height: Annotated[Whole, Field(ge=HEIGHTS[0], le=HEIGHTS[1])] | None = None
    scale: Annotated[Number, Field(ge=0.1, le=32)] = 1.0  # a PNG's pixels to one of the layout's
    theme: Name[Literal["light", "dark"]] = "light"
    text_size: Annotated[Number, Field(ge=0.5, le=6)] | None = None  # None: to suit the size
    start: Index = 0
    seconds: Annotated[Number, Field(gt=0, le=3600)] | None = None
    fps: Annotated[Whole, Field(ge=1, le=120)] | None = None
    log_time: Flag = False
    notes: Flag = False

    @property
    def ending(self) -> str:
        return self.path.suffix.lower()

    @property
    def kind(self) -> What:
        return self.what or next(what for what, endings in ENDINGS.items() if self.ending in endings)

    @property
    def rate(self) -> int:
        return self.fps or (20 if self.ending == ".gif" else 30)

    @property
    def size(self) -> tuple[int, int]:
        usual = {".mp4": (1920, 1080), ".gif": (960, 540)}.get(self.ending, (960, 640) if self.view else (1600, 900))
        return self.width or usual[0], self.height or usual[1]

    def frames(self, usual_seconds: float) -> int:
        return max(2, round((self.seconds or usual_seconds) * self.rate))

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        known = ENDINGS[self.what] if self.what else tuple(dict.fromkeys(e for each in ENDINGS.values() for e in each))
        if self.ending not in known:
            thing = f"the {self.what}" if self.what else "a file"
            raise Refusal(f"nnviz cannot write {thing} as {quoted(self.path.name)}. {suggest(self.ending, known)}")
        width, height = self.size
        if self.ending == ".png" and width * height * self.scale**2 > _MOST_PIXELS:
            raise Refusal(f"scale: that is more than the limit of {_MOST_PIXELS // 10**6} million pixels.")
        if self.ending == ".mp4" and (width % 2 or height % 2):
            raise Refusal("an MP4 needs an even width and an even height.")
        if self.ending == ".gif" and self.rate > MOST_GIF_FPS:
            raise Refusal(f"fps: a GIF plays at most {MOST_GIF_FPS} frames a second.")
        if self.kind == "training" and self.steps is not None and self.steps <= self.start:
            raise Refusal(f"a clip that starts at step {self.start:,} must end after it, not at step {self.steps:,}.")
        if self.frames(1) > _MOST_FRAMES:
            raise Refusal(f"seconds: a clip has at most {_MOST_FRAMES:,} frames.")
        return self
