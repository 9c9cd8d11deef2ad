"""The File menu's exports."""

from nnviz.app.exporting.menu import ExportMenu
from nnviz.app.menus import Menus


def install(menus: Menus) -> None:
    ExportMenu(menus)
