"""The Edit menu's entries for tables."""

from PySide6.QtGui import QKeySequence

from nnviz.app.menus import Menus
from nnviz.app.panel.sources import TYPE_A_TABLE
from nnviz.app.session import Session
from nnviz.app.tables.importer import Importer


def add_table_actions(menus: Menus, session: Session, importer: Importer) -> None:
    edit = menus.edit
    edit.addSeparator()
    menus.add(edit, "paste", "Paste a table", importer.paste, QKeySequence.StandardKey.Paste)
    menus.add(edit, TYPE_A_TABLE, "Type a table…", importer.type_a_table).setObjectName(TYPE_A_TABLE)
    review = menus.add(edit, "review", "Review this table…", importer.review)
    session.scene_changed.connect(lambda scene: review.setEnabled(scene.experiment.data.is_table))
