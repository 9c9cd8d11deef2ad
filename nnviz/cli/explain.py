"""`nnviz explain`."""

import re
from pathlib import Path

import click

from nnviz.cli.options import FILE, TableOptions, json_option, table_options
from nnviz.spec.address import Address
from nnviz.spec.backprop import NotationName
from nnviz.spec.refusal import Refusal, quoted


@click.command()
@click.argument("file", type=FILE)
@click.option("--steps", type=click.IntRange(0), default=0, show_default=True, help="Train until this step first.")
@click.option("--weight", metavar="LAYER,UNIT,INPUT", help="The weight to explain, counted from 0.")
@click.option("--bias", metavar="LAYER,UNIT", help="The bias to explain, counted from 0.")
@click.option("--sample", type=click.IntRange(0), default=0, help="The sample to follow: its place in the batch.")
@click.option("--notation", type=click.Choice(["indexed", "mazur"]), default="indexed", show_default=True)
@click.option("--decimals", type=click.IntRange(1, 15), default=9, show_default=True)
@table_options
@json_option
def explain(
    file: Path, steps: int, weight: str | None, bias: str | None, sample: int, notation: NotationName,
    decimals: int, table: TableOptions, as_json: bool,
) -> None:  # fmt: skip
    """Print the chain rule for one weight, in the update that follows."""
    if (weight is None) == (bias is None):
        raise Refusal("give either --weight LAYER,UNIT,INPUT or --bias LAYER,UNIT.")
    address = _address("--bias", bias or "", 2) if weight is None else _address("--weight", weight, 3)
    from nnviz.cli.opening import opened

    saved = opened(file, table=table)
    from nnviz.cli.explain_report import explain_and_report
    from nnviz.messages.backprop import DerivationRequest

    explain_and_report(saved, steps, DerivationRequest(sample, address, notation, check=True), decimals, as_json)


def _address(option: str, text: str, count: int) -> Address:
    parts = [part.strip() for part in text.split(",")]
    if len(parts) != count or not all(re.fullmatch("[0-9]{1,9}", part) for part in parts):
        example = ",".join("0" * count)
        raise Refusal(f"{option} needs {count} whole numbers counted from 0, such as {example}, not {quoted(text)}.")
    return Address.in_layer(*map(int, parts))


COMMANDS: tuple[click.Command, ...] = (explain,)
