"""Shows how a table was read, and lets its user correct that and choose what to learn."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal, Slot
from PySide6.QtWidgets import QCheckBox, QDialog, QHBoxLayout, QPlainTextEdit, QProgressBar, QVBoxLayout, QWidget

from nnviz.app.banner import Banner
from nnviz.app.session import Message
from nnviz.app.tables.column_list import ColumnList
from nnviz.app.tables.gaps import Gaps
from nnviz.app.tables.reading import Outcome
from nnviz.data import table_summary as account
from nnviz.data.reader import Ambiguity
from nnviz.data.source import title
from nnviz.data.targets import UnclearTarget
from nnviz.spec.data import DataSpec
from nnviz.spec.refusal import quoted
from nnviz.views.notation import shortened
from nnviz.views.theme import Theme
from nnviz.views.widgets.buttons import Choice, text_button
from nnviz.views.widgets.flow_layout import FlowLayout
from nnviz.views.widgets.labels import describe, plain_label

_TYPING_MS = 250
_MOST_NOTES = 5
_ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Western", "cp1250": "Central European", "cp1251": "Cyrillic",
    "cp1253": "Greek", "cp1254": "Turkish", "cp1255": "Hebrew", "cp1256": "Arabic", "cp1257": "Baltic",
    "cp932": "Japanese", "gb18030": "Chinese, simplified", "cp950": "Chinese, traditional", "cp949": "Korean",
    "mac_roman": "Mac Roman", "cp850": "DOS",
}  # fmt: skip
_ANSWERS: dict[str, dict[Any, str]] = {
    "encoding": _ENCODINGS,
    "decimal": {".": "Decimal point", ",": "Decimal comma"},
    "header": {True: "First row is a header", False: "First row is data"},
    "task": {"classification": "Classification", "regression": "Regression"},
}
_CAPTIONS = {
    "sheet": "Sheet", "encoding": "Encoding", "decimal": "Decimal mark", "header": "Header", "target": "Target",
    "task": "as",
}  # fmt: skip


class Preview(QDialog):
    chosen = Signal(object)  # new values for keys of [data]

    def __init__(self, theme: Theme, data: DataSpec, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle(title(data))
        self.resize(min(theme.px(980), window.width()), min(theme.px(620), window.height()))
        self._theme = theme
        self.choices = {key: self._choice(key) for key in _CAPTIONS}
        self.form, self.use = plain_label(muted=True, wrap=True), plain_label(font=theme.font(bold=True), wrap=True)
        self.notes = plain_label(font=theme.font(0.95), muted=True, wrap=True)
        self.editor, self.list, self.banner = self._editor(data), ColumnList(theme), Banner(theme)
        self.gaps = Gaps(theme)
        self.gaps.chosen.connect(self._choose)
        self.standardize = QCheckBox("Standardise")
        describe(self.standardize, "Standardise", DataSpec.model_fields["standardize"].description)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedHeight(theme.px(6))
        describe(self.progress, "How much has been read")
        self.progress.setStyleSheet(
            f"QProgressBar {{ background: {theme.border}; border: none; }} ::chunk {{ background: {theme.ink}; }}"
        )
        self.cancel, self.go = text_button("Cancel", "Leave things as they are"), text_button("Use this table", "")
        describe(self.go, "Use this table", "Start a run on this table, read as shown")
        self.go.setObjectName("primary")
        self.go.setStyleSheet(f":disabled {{ background: {theme.well}; color: {theme.faint}; }}")
        self.go.setDefault(True)
        self._lay_out(title(data))

        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(lambda: self._choose("text", self.editor.toPlainText()))
        self.editor.textChanged.connect(self._on_typing)
        self.list.columns.toggled.connect(self._toggle)
        self.standardize.clicked[bool].connect(partial(self._choose, "standardize"))  # type: ignore[index]
        self.banner.dismissed.connect(self.reject)
        self.cancel.clicked.connect(self.reject)
        self.go.clicked.connect(self.accept)
        self.show_outcome(Outcome(data))
        self.form.setText("Reading…")
        self.progress.show()

    @Slot(float)
    def show_progress(self, share: float) -> None:
        self.progress.setMaximum(100 if share else 0)  # 0 shows a busy indicator, as while a workbook is unpacked
        self.progress.setValue(round(100 * share))

    def show_outcome(self, outcome: Outcome, news: str = "") -> None:
        data, table, summary = outcome.data, outcome.table, outcome.summary
        usable = [column.name for column in table.usable] if table else []
        target = summary.targets[0] if summary else data.target or ""
        inputs = data.features or tuple(name for name in usable if name != target)
        self.list.show_columns(outcome.columns, target, inputs)
        self.form.setText(account.form(table) if table else "")
        self.use.setText(account.use(summary) if summary else "")
        notes = summary.notes if summary else table.notes if table else ()
        self.gaps.show_table(data, table)
        self._show_notes((news, *notes) if news else notes)
        sheets = table.sheets if table else ()
        self._offer("sheet", {name: name for name in sheets} if len(sheets) > 1 else {}, table and table.sheet)
        self._offer("target", {name: name for name in usable}, target)
        self._offer("task", _ANSWERS["task"] if usable else {}, summary.task if summary else data.task)
        for key in ("encoding", "decimal", "header"):
            applies = (data.is_file and not sheets) if key == "encoding" else data.is_file or data.text is not None
            applies = applies and not (table and table.format)
            self._offer(key, {None: "Detect", **_ANSWERS[key]} if applies else {}, getattr(data, key))
        self.standardize.setChecked(bool(data.filled().standardize))
        self.standardize.setVisible(bool(usable))
        self.banner.show_message(self._question(outcome))
        self.progress.hide()
        self.go.setEnabled(summary is not None and not self._typing.isActive())

    def _show_notes(self, notes: tuple[str, ...]) -> None:
        ignored = tuple(f"{quoted(c.name)} is left out: " for c in self.list.columns.columns if c.kind == "ignored")
        asked = tuple(f"In {quoted(name)}, " for name in self.gaps.boxes)
        # Omit notes that the column list and the check boxes already show.
        notes = tuple(n for n in notes if not (n.startswith(ignored) or (n.startswith(asked) and " on " not in n)))
        more = [f"And {len(notes) - _MOST_NOTES} more: point here to read them."] if len(notes) > _MOST_NOTES else []
        self.notes.setText("\n".join([*notes[:_MOST_NOTES], *more]))
        describe(self.notes, "Notes", " ".join(notes[:40]))
        self.notes.setVisible(bool(notes))

    def _question(self, outcome: Outcome) -> Message | None:
        refusal = outcome.refusal
        if isinstance(refusal, Ambiguity):
            answers = _ANSWERS[refusal.key].items()
            actions = tuple((text, partial(self._choose, refusal.key, value)) for value, text in answers)
            return Message(f"{str(refusal).rpartition(': set ')[0]}. Which is it?", actions, is_alarm=False)
        if isinstance(refusal, UnclearTarget):
            actions = tuple((shortened(name, 20), partial(self._choose, "target", name)) for name in refusal.candidates)
            return Message(f"What should be predicted? {refusal.why[0].upper()}{refusal.why[1:]}.", actions, False)
        return Message(f"{title(outcome.data)}: {refusal}") if refusal else None

    def _offer(self, key: str, choices: dict[Any, str], value: Any) -> None:
        choice = self.choices[key]
        if choices or key != "sheet" or not choice.count():  # keep the sheet list when one sheet is refused
            choice.show_choices(choices, value)
            choice.parentWidget().setVisible(bool(choices))  # type: ignore[union-attr]

    def _choose(self, key: str, value: Any) -> None:
        self.go.setEnabled(False)
        self.progress.show()
        self.chosen.emit({key: value})

    def _toggle(self, name: str) -> None:
        model = self.list.columns
        if inputs := tuple(c.name for c in model.columns if (c.name in model.inputs) != (c.name == name)):
            self.list.show_columns(model.columns, model.target, inputs)
            self._choose("features", inputs)

    def _on_typing(self) -> None:
        self.go.setEnabled(False)
        self._typing.start()

    def _choice(self, key: str) -> Choice:
        choice = Choice(key.capitalize(), DataSpec.model_fields[key].description, 18 if key == "target" else 12)
        choice.chosen.connect(partial(self._choose, key))
        return choice

    def _editor(self, data: DataSpec) -> QPlainTextEdit:
        editor, theme = QPlainTextEdit(data.text or "", self), self._theme
        describe(editor, "The table as text", "A row a line, with commas, tabs or spaces between the cells")
        editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        editor.setFont(theme.font(1.15))
        editor.setStyleSheet(
            f"QPlainTextEdit {{ border: 1px solid {theme.faint}; border-radius: {theme.px(8)}px; "
            f"padding: {theme.px(4)}px; background: {theme.surface}; }}"
        )
        editor.setVisible(data.text is not None)
        return editor

    def _lay_out(self, name: str) -> None:
        theme = self._theme
        reading, learning, ending = FlowLayout(theme.px(14)), FlowLayout(theme.px(10)), QHBoxLayout()
        for key, choice in self.choices.items():
            pair = QHBoxLayout(holder := QWidget(self))
            pair.setContentsMargins(0, 0, 0, 0)
            pair.addWidget(plain_label(_CAPTIONS[key], muted=True))
            pair.addWidget(choice)
            (learning if key in ("target", "task") else reading).addWidget(holder)
        learning.addWidget(self.standardize)
        for part in (self.use, self.cancel, self.go):
            ending.addWidget(part, part is self.use, Qt.AlignmentFlag.AlignVCenter)
        column = QVBoxLayout(self)
        column.setContentsMargins(*[theme.px(16)] * 4)
        column.setSpacing(theme.px(8))
        column.addWidget(plain_label(name, theme.font(1.4, bold=True), wrap=True))
        column.addWidget(self.form)
        column.addLayout(reading)
        for widget in (self.progress, self.banner, self.editor, self.list, self.gaps, self.notes):
            column.addWidget(widget, widget in (self.editor, self.list))
        column.addLayout(learning)
        column.addLayout(ending)
        (self.editor if self.editor.isVisibleTo(self) else self.list).setFocus()
