"""The keys, menus and controllers for real data."""

from nnviz.app.menus import Menus


def install(menus: Menus) -> None:
    pass
