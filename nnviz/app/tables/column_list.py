"""The preview's list of a table's columns: what each holds, and whether it is used."""

import math
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from nnviz.assets import asset
from nnviz.data import table_summary as account
from nnviz.data.table import Column
from nnviz.views.notation import tooltip
from nnviz.views.theme import Theme
from nnviz.views.widgets.labels import describe

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_HEADINGS = ("Column", "Read as", "Missing", "Values", "First rows")
_FIRST_ROWS = 8


class _Columns(QAbstractTableModel):
    toggled = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.columns: tuple[Column, ...] = ()
        self.target = ""
        self.inputs: tuple[str, ...] = ()
        self.texts: dict[int, tuple[str, ...]] = {}

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.columns)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return _HEADINGS[section] if role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def flags(self, index: _Index) -> Qt.ItemFlag:
        column = self.columns[index.row()]
        is_optional = index.column() == 0 and column.kind != "ignored" and column.name != self.target
        return Qt.ItemFlag.ItemIsEnabled | (Qt.ItemFlag.ItemIsUserCheckable if is_optional else Qt.ItemFlag.NoItemFlags)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        column, theme = self.columns[index.row()], self._theme
        is_target, is_first = column.name == self.target, index.column() == 0
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            if index.row() not in self.texts:
                self.texts[index.row()] = _texts(column)
            text = self.texts[index.row()][index.column()]
            return text if role == _Role.DisplayRole else tooltip(text)
        if role == _Role.CheckStateRole and self.flags(index) & Qt.ItemFlag.ItemIsUserCheckable:
            return Qt.CheckState.Checked if column.name in self.inputs else Qt.CheckState.Unchecked
        if role == _Role.DecorationRole and is_first and (is_target or column.kind == "ignored"):
            return theme.icon("target") if is_target else theme.icon("cancel", theme.faint)
        if role == _Role.FontRole and is_target:
            return theme.font(bold=True)
        if role == _Role.ForegroundRole:
            is_used = is_target or column.name in self.inputs
            return QColor(theme.warning if is_used and index.column() == 2 else theme.ink if is_used else theme.muted)
        return None

    def setData(self, index: _Index, value: Any, role: int = _Role.EditRole) -> bool:
        self.toggled.emit(self.columns[index.row()].name)
        return True


def _texts(column: Column) -> tuple[str, ...]:
    def cell(value: float) -> str:
        return "–" if math.isnan(value) else column.categories[int(value)] if column.categories else f"{value:.10g}"

    missing, is_ignored = account.figures(column).missing, column.kind == "ignored"
    first = "" if is_ignored else "  ·  ".join(map(cell, column.values[:_FIRST_ROWS]))
    kind = "left out" if is_ignored else column.kind
    return column.name, kind, f"{missing:,}" if missing else "", account.contents(column), first


class ColumnList(QTableView):
    def __init__(self, theme: Theme) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        describe(self, "Columns", "Tick the columns that the network sees")
        self.columns = _Columns(theme)
        self.setModel(self.columns)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(theme.px(24))
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(len(_HEADINGS) - 1, QHeaderView.ResizeMode.Stretch)
        for section, width in enumerate((190, 80, 70, 290)):
            header.resizeSection(section, theme.px(width))
        tick, px = asset("icons", f"tick-{theme.name}.svg").as_posix(), theme.px
        self.setStyleSheet(f"""
            QTableView {{ border: 1px solid {theme.border}; border-radius: {px(8)}px; padding: {px(4)}px;
                background: {theme.surface}; outline: 0; }}
            QTableView::item:focus {{ background: {theme.window}; }}
            QHeaderView, QHeaderView::section {{ background: {theme.surface}; color: {theme.muted}; border: none; }}
            QHeaderView::section {{ border-bottom: 1px solid {theme.border}; padding: {px(3)}px; }}
            QTableView::indicator {{ width: {px(14)}px; height: {px(14)}px; border: 1px solid {theme.faint};
                border-radius: {px(4)}px; }}
            QTableView::indicator:checked {{ background: {theme.ink}; border-color: {theme.ink};
                image: url("{tick}"); }}
        """)

    def show_columns(self, columns: tuple[Column, ...], target: str, inputs: tuple[str, ...]) -> None:
        model = self.columns
        model.target, model.inputs = target, inputs
        if columns is not model.columns:
            model.beginResetModel()
            model.columns, model.texts = columns, {}
            model.endResetModel()
        self.viewport().update()
