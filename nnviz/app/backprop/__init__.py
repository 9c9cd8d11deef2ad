"""The keys, menus and controllers for backpropagation."""

from nnviz.app.menus import Menus


def install(menus: Menus) -> None:
    pass
