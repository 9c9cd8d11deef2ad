"""Arguments that several commands share."""

from collections.abc import Callable
from functools import reduce, wraps
from pathlib import Path
from typing import Any

import click

TableOptions = dict[str, Any]
FILE = click.Path(path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")

_TABLE_OPTIONS = {
    "target": click.option("--target", metavar="COLUMN", help="The column of a table to predict."),
    "task": click.option(
        "--task", type=click.Choice(["classification", "regression"]), help="Classification or regression."
    ),
    "sheet": click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    "encoding": click.option("--encoding", metavar="NAME", help="The encoding of a text file, such as cp1252."),
    "decimal": click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    "header": click.option("--header/--no-header", default=None, help="Whether the first row names the columns."),
    "categories": click.option(
        "--categories", metavar="COLUMN", multiple=True, help="Read every filled cell as a category. Repeatable."
    ),
}


def table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options for a table, gathered as `table`: those keys of [data] that were given."""

    @wraps(command)
    def with_table(**options: object) -> None:
        given = {key: options.pop(key) for key in _TABLE_OPTIONS}
        command(table={key: value for key, value in given.items() if value not in (None, ())}, **options)

    return reduce(lambda inner, option: option(inner), reversed(_TABLE_OPTIONS.values()), with_table)
