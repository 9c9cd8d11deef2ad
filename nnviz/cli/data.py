"""`nnviz data`."""

from pathlib import Path

import click

from nnviz.cli.options import FILE, TableOptions, json_option, table_options


@click.command()
@click.argument("file", metavar="TABLE", type=FILE)
@table_options
@json_option
def data(file: Path, table: TableOptions, as_json: bool) -> None:
    """Say how a table is read.

    TABLE is a CSV, TSV, XLSX, ODS, ARFF or numpy file, or an experiment that names one.
    Each option is a key of [data] too.
    """
    from nnviz.cli.data_report import read_and_report

    read_and_report(file, table, as_json)


COMMANDS: tuple[click.Command, ...] = (data,)
