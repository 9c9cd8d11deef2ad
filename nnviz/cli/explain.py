"""`nnviz explain`."""

import click

COMMANDS: tuple[click.Command, ...] = ()
