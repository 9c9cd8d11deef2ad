"""The keys, menus and controllers for real data."""

from PySide6.QtGui import QKeySequence

from nnviz.app.digits import GoToDigits
from nnviz.app.menus import Menus
from nnviz.app.panel.sources import TYPE_A_TABLE
from nnviz.app.tables.importer import Importer


def install(menus: Menus) -> None:
    session, edit = menus.session, menus.edit
    GoToDigits(session)
    importer = Importer(menus)
    menus.documents.open_table = importer.open_file
    edit.addSeparator()
    menus.add(edit, "paste", "Paste a table", importer.paste, QKeySequence.StandardKey.Paste)
    menus.add(edit, TYPE_A_TABLE, "Type a table…", importer.type_a_table).setObjectName(TYPE_A_TABLE)
    review = menus.add(edit, "review", "Review this table…", importer.review)
    session.scene_changed.connect(lambda scene: review.setEnabled(scene.experiment.data.is_table))
