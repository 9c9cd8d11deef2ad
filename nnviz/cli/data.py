"""`nnviz data`."""

from pathlib import Path

import click

from nnviz.cli.options import FILE, json_option


@click.command()
@click.argument("table", type=FILE)
@click.option("--target", metavar="COLUMN", help="The column to predict.")
@click.option("--task", type=click.Choice(["classification", "regression"]), help="Predict a class or a number.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--encoding", metavar="NAME", help="The encoding of a text file, such as cp1252.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark.")
@click.option("--header/--no-header", default=None, help="Whether the first row names the columns.")
@json_option
def data(table: Path, as_json: bool, **options: object) -> None:
    """Say how a table is read.

    TABLE is a CSV, TSV, XLSX or ODS file, or an experiment that names one. Each option is a key of [data] too.
    """
    from nnviz.cli.data_report import read_and_report

    read_and_report(table, {key: value for key, value in options.items() if value is not None}, as_json)


COMMANDS: tuple[click.Command, ...] = (data,)
