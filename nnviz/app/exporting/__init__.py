"""The File menu's exports."""

from nnviz.app.menus import Menus


def install(menus: Menus) -> None:
    pass
