"""The command line. Heavy modules are imported inside the commands that need them."""

import gc
import io
import sys
from pathlib import Path

import click

from nnviz.assets import missing_libraries
from nnviz.cli import data, explain, export, lessons
from nnviz.cli.options import FILE, TableOptions, json_option, table_options
from nnviz.spec.refusal import Refusal

slide_option = click.option("--slide", type=int, metavar="N", help="Which slide of a lesson, from 1.")


class _OpensByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_known = bool(args) and args[0] in (*self.commands, "-h", "--help", "--version")
        return super().parse_args(ctx, args if is_known else ["open", *args])


@click.group(cls=_OpensByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="nnviz")
def nnviz() -> None:
    """A studio for teaching neural networks live.

    With no command, opens the window: on FILE, if one is given. That is an experiment or a lesson (.toml), a saved run
    (.nnviz), a table, or the name of a bundled lesson.
    """


@nnviz.command("open")
@click.argument("file", type=FILE, required=False)
@slide_option
@table_options
def open_window(file: Path | None, slide: int | None, table: TableOptions) -> None:
    """Open the window. The word "open" can be left out."""
    gc.disable()  # the window runs the collector itself, and imports are faster without it
    if table and not file:
        raise Refusal(f"--{next(iter(table))}: give a table too.")
    from nnviz.processes import engine

    process = engine.start()  # it loads torch while this process loads Qt
    try:
        from nnviz.cli.opening import ask_the_engine, check_for

        check = check_for(file, slide, table) if file else None
        from nnviz.app.launch import launch

        if check:
            ask_the_engine(process, check)
        sys.exit(launch(file, slide if file else None, table, process))
    finally:
        process.stop()


@nnviz.command()
@click.argument("file", type=FILE)
@click.option("--steps", type=click.IntRange(0), help="Train until this step.")
@click.option("--epochs", type=click.IntRange(0), help="Train until this many epochs are done.")
@click.option("--predict", "rows", multiple=True, metavar="X1,X2", help="Raw inputs to predict for. Repeatable.")
@click.option("--save", type=FILE, metavar="RUN", help="Save the run, with its history, as a .nnviz file.")
@slide_option
@table_options
@json_option
def train(
    file: Path,
    steps: int | None,
    epochs: int | None,
    rows: tuple[str, ...],
    save: Path | None,
    slide: int | None,
    table: TableOptions,
    as_json: bool,
) -> None:
    """Train without a window. FILE is an experiment, a table, a saved run or a lesson. Steps count from 0."""
    if (steps is None) == (epochs is None):
        raise Refusal("give either --steps or --epochs.")
    from nnviz.cli.opening import check_destination, opened

    if save:
        check_destination(save)
    saved = opened(file, slide, table)
    from nnviz.cli.train import train_and_report

    train_and_report(saved, steps, epochs, rows, save, as_json)


@nnviz.command()
@click.argument("file", type=FILE, required=False)
@click.option("--seconds", type=click.FloatRange(0.1, 3600), default=5.0, show_default=True, help="How long to play.")
@slide_option
@table_options
@json_option
def bench(file: Path | None, seconds: float, slide: int | None, table: TableOptions, as_json: bool) -> None:
    """Report what this machine can do. It plays flat out in the real window."""
    from nnviz.cli.opening import opened

    experiment = opened(file, slide, table).scene.experiment if file else None
    from nnviz.cli.bench import measure_and_report

    measure_and_report(experiment, seconds, as_json)


for _command in (lessons.lessons, *explain.COMMANDS, *data.COMMANDS, *export.COMMANDS):
    nnviz.add_command(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows a pipe would get a code page, which has no ∂
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # Windows would expand marks[1].csv as a glob pattern and open marks1.csv.
        nnviz.main(prog_name="nnviz", standalone_mode=False, windows_expand_args=False)
    except (Refusal, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"nnviz: {' '.join(message.split())}", err=True)
        sys.exit(2)
    except ImportError as error:
        if ".so" not in str(error):
            raise
        click.echo(f"nnviz: {error}. {missing_libraries('')}", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
