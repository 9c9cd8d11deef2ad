"""`nnviz export`."""

import re
import sys
from pathlib import Path
from typing import Any

import click

from nnviz.cli.options import FILE, TableOptions, table_options
from nnviz.spec.disk import check_writable
from nnviz.spec.refusal import Refusal, quoted


@click.command()
@click.argument("file", type=FILE)
@click.argument("out", type=FILE)
@click.option("--steps", type=int, help="Train until this step. Default: where a saved run or a slide stands.")
@click.option("--view", metavar="NAME", help="One view, such as boundary, network, weights or loss. Default: all.")
@click.option("--slide", type=int, help="One slide of a lesson, counted from 1.")
@click.option(
    "--what",
    metavar="KIND",
    help="For a file type with several uses. PDF: figure, handout, worksheet, answers. "
    "GIF and MP4: training, update. CSV: history, samples, data.",
)
@click.option("--size", metavar="WxH", help="In pixels, such as 1920x1080.")
@click.option("--scale", type=float, help="Multiplies a PNG's pixels, and keeps its layout.")
@click.option("--theme", metavar="light|dark", help="Default: light.")
@click.option("--text-size", type=float, help="1 is 13 pixels. Default: to suit the size.")
@click.option("--start", type=int, help="The step that a clip starts at. Default: 0.")
@click.option("--seconds", type=float, help="A clip's length. Default: 10, or for an update as long as in the window.")
@click.option("--fps", type=int, help="Frames a second. Default: 30, or 20 for a GIF.")
@click.option("--log-time", is_flag=True, help="Give a clip's early steps more of its time.")
@click.option("--notes", is_flag=True, help="Put the speaker's notes in a handout.")
@table_options
def export(file: Path, out: Path, size: str | None, table: TableOptions, **options: Any) -> None:
    """Write what OUT's ending asks for. It needs no display.

    \b
    .png .svg .pdf  a figure; .pdf also a lesson's handout, or a backprop worksheet
    .gif .mp4       a clip of training, of a race or of one update
    .py .ipynb      PyTorch code that repeats the run
    .pt             the weights, for torch.nn.Sequential
    .csv            the history, a sampler's samples, or the data
    """
    from nnviz.export.options import ExportOptions

    if size is not None:
        if not (found := re.fullmatch(r"(\d{1,9})[x×](\d{1,9})", size.lower())):
            raise Refusal(f"--size: give a width and a height, such as 1920x1080, not {quoted(size)}.")
        options |= {"width": int(found[1]), "height": int(found[2])}
    job = ExportOptions.read({"path": out, **{key: value for key, value in options.items() if value is not None}})
    check_writable(job.path)

    from rich.console import Console
    from rich.progress import Progress

    from nnviz.cli.opening import lesson_in, opened
    from nnviz.cli.output import print_rows
    from nnviz.data.table_summary import prediction_task
    from nnviz.messages.frames import CURRENT
    from nnviz.spec.lesson import Lesson

    source = lesson_in(file, job.slide, table) or opened(file, table=table)
    from nnviz.export import making

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        bar = progress.add_task("Starting", total=1)

        def report(doing: str, share: float) -> None:
            progress.update(bar, description=doing, completed=share)

        note = making.export(source, job, report)
    rows = [("Wrote", str(out))]
    data = None if isinstance(source, Lesson) else source.runs[CURRENT].problem.description.data_or_none
    if data and not isinstance(source, Lesson) and source.scene.experiment.data.is_table:
        rows.append(("Task", prediction_task(data)))
    print_rows([*rows, ("Note", note)] if note else rows)


COMMANDS: tuple[click.Command, ...] = (export,)
