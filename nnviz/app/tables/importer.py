"""Imports a table from a file, the clipboard or typed text: shows a preview, then opens an experiment."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QApplication, QWidget

from nnviz.app.appearance import Appearance
from nnviz.app.documents import Documents
from nnviz.app.message import Actions
from nnviz.app.session import Message, Session
from nnviz.app.tables.preview import Preview
from nnviz.app.tables.reading import Outcome, Reading
from nnviz.data.source import file_stamp
from nnviz.spec.data import PASTED, DataSpec
from nnviz.spec.editing import restarted, with_target
from nnviz.spec.experiment import Experiment
from nnviz.spec.refusal import Refusal

_EXAMPLE = "x, y\n1, 2\n2, 4\n3, 6\n"
_OF_THE_COLUMNS = dict.fromkeys(("target", "features", "task", "missing", "categories"))
_OTHER_COLUMNS = {"text", "sheet", "encoding", "decimal", "header"}  # keys that may change which columns there are


class Importer(QObject):
    def __init__(self, window: QWidget, session: Session, documents: Documents, appearance: Appearance) -> None:
        super().__init__(window)
        self._window, self._session, self._documents, self._appearance = window, session, documents, appearance
        self.preview: Preview | None = None
        self.reading = Reading(self)
        self._data = DataSpec()
        self._outcome: Outcome | None = None
        self._reviewed: DataSpec | None = None  # set when reviewing the table that is being trained on
        self.reading.finished.connect(self._show_outcome)
        self._appearance.changed.connect(self._restyle)
        self._session.closing.connect(self._close)

    def open_file(self, path: Path, options: Mapping[str, Any] | None = None) -> None:
        self._begin({"source": str(path.absolute()), **(options or {})})

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if content and (files := [url.toLocalFile() for url in content.urls() if url.isLocalFile()]):
            self._documents.open(Path(files[0]))
        elif content and content.text().strip():
            self._begin({"source": PASTED, "text": content.text()})
        else:
            self._session.say(Message("There is no table on the clipboard. Copy some cells in a spreadsheet first."))

    def type_a_table(self) -> None:
        if self._session.scene.experiment.data.source == PASTED:
            self.review()
        else:
            self._begin({"source": PASTED, "text": self._data.text or _EXAMPLE, "standardize": False})

    def review(self) -> None:
        """Previews the current run's table. Just after a slide change, the displayed run may not have one yet."""
        if (frame := self._session.frame) and frame.settings.data.is_table:
            data = frame.settings.data
            has_a_file = data.is_file and file_stamp(data) is not None
            self._begin(dict(data) | ({"loaded": None} if has_a_file else {}), reviewed=data)

    def _close(self) -> None:
        self._dismiss()
        self.reading.close()

    def _begin(self, values: dict[str, Any], reviewed: DataSpec | None = None) -> None:
        try:
            data = DataSpec.read(values)
        except Refusal as refusal:
            self._session.say(Message(str(refusal)))
            return
        self._dismiss()
        self._data, self._outcome, self._reviewed = data, None, reviewed
        self._read()
        self._show_preview()

    def _show_preview(self) -> None:
        self.preview = preview = Preview(self._appearance.theme, self._data, self._window)
        preview.chosen.connect(self._choose)
        preview.accepted.connect(self._accept)
        preview.rejected.connect(self._dismiss)
        self.reading.progressed.connect(preview.show_progress)
        if self._outcome and not self.reading.is_busy:
            self._show_outcome(self._outcome)
        preview.show()

    def _restyle(self) -> None:
        if self.preview:
            self._drop_preview()
            self._show_preview()

    def _drop_preview(self) -> None:
        if preview := self.preview:
            self.preview = None
            self.reading.progressed.disconnect(preview.show_progress)
            preview.hide()
            preview.deleteLater()

    def _dismiss(self) -> None:
        self.reading.cancel()
        self._outcome = None
        self._drop_preview()

    @Slot(object)
    def _choose(self, values: dict[str, Any]) -> None:
        if _OTHER_COLUMNS & values.keys():
            values = _OF_THE_COLUMNS | values
        elif "target" in values:
            old = self._outcome.summary.targets[0] if self._outcome and self._outcome.summary else ""
            values = with_target(values["target"], old, self._data.features)
        try:
            self._data = self._data.but(**values)
        except Refusal as refusal:
            self._show_outcome(Outcome(self._data, refusal=refusal))
        else:
            self._read()

    def _read(self) -> None:
        self.reading.start(self._data, is_new=self._reviewed is None)

    @Slot(object)
    def _show_outcome(self, outcome: Outcome) -> None:
        if self.preview:
            self._outcome = outcome
            self.preview.show_outcome(outcome, self._news_of(outcome))

    def _news_of(self, outcome: Outcome) -> str:
        before, now = self._reviewed and self._reviewed.loaded, outcome.data.loaded
        if not (before and now and outcome.table and before.origin == now.origin):
            return ""
        names = {column.name for column in before.table.columns}  # a saved run has only those that it uses
        same = replace(outcome.table, columns=tuple(c for c in outcome.table.columns if c.name in names))
        return "" if same.digest == before.digest else "The file has changed since it was read. These are its new rows."

    def _accept(self) -> None:
        outcome, frame = self._outcome, self._session.frame
        self._dismiss()
        if outcome is None or outcome.summary is None:
            return
        # Record the target explicitly, so that a column added to the file later does not replace it.
        data = outcome.data.but(target=outcome.summary.targets[0], standardize=outcome.data.filled().standardize)
        data = data if data.is_file else data.but(loaded=None)
        path, experiment = Path(data.source) if data.is_file else None, Experiment(data=data)
        if_refused: Actions = ()
        if frame and frame.description.has("data"):
            if_refused = (("Use the default network", partial(self._session.open, experiment, path, False)),)
            try:
                values = {f"data.{key}": value for key, value in data}
                experiment = restarted(frame.experiment, frame.settings, frame.step, values)
            except Refusal as refusal:
                self._session.say(Message(str(refusal), if_refused))
                return
        self._session.open(experiment, path, data.is_file and experiment == Experiment(data=data), if_refused)
