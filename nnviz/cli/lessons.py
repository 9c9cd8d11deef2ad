"""`nnviz lessons`."""

import click

from nnviz.cli.options import json_option
from nnviz.cli.output import print_json, print_rows


@click.command()
@json_option
def lessons(as_json: bool) -> None:
    """List the bundled lessons. `nnviz NAME` opens one."""
    from nnviz.messages.lesson_checks import catalogue

    listed = [
        {
            "name": name,
            "title": each.title,
            "slides": len(each.slides),
            "minutes": each.minutes,
            "summary": each.summary,
        }
        for name, each in catalogue().items()
    ]
    if as_json:
        print_json({"lessons": listed})
    else:
        print_rows(
            (str(each["name"]), "{slides:>2} slides {minutes:>3} min  {title}".format(**each)) for each in listed
        )
