"""The keys and menus for backpropagation."""

from nnviz.app.backprop.clicker import Clicker
from nnviz.app.menus import Menus


def install(menus: Menus) -> None:
    Clicker(menus)
