"""The theme, as Qt's widgets want it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QWidget

from nnviz.assets import asset
from nnviz.views.theme import Theme, mix


def apply_theme(widget: QWidget, theme: Theme) -> None:
    """Gives one widget, and all inside it, a theme of its own. Call it again when it has new children."""
    if not widget.styleSheet():
        widget.setStyleSheet(stylesheet(theme))
    # Under a style sheet, children take the application's font and palette, not their parent's.
    font, colours = theme.font(), palette(theme)
    for child in widget.findChildren(QWidget):
        if not child.property("hasTheme"):
            child.setProperty("hasTheme", True)
            child.setPalette(colours)
            if not child.testAttribute(Qt.WidgetAttribute.WA_SetFont):
                child.setFont(font)


def palette(theme: Theme) -> QPalette:
    colours, role = QPalette(QColor(theme.well), QColor(theme.window)), QPalette.ColorRole
    roles = {
        theme.ink: (role.WindowText, role.Text, role.ButtonText, role.Highlight, role.Accent, role.Link),
        theme.surface: (role.Base, role.HighlightedText),
        theme.muted: (role.PlaceholderText,),
    }
    for colour, painted in roles.items():
        for each in painted:
            colours.setColor(each, QColor(colour))
    return colours


def stylesheet(t: Theme) -> str:
    px = t.px
    hover = mix(t.well, t.ink, 0.1).name()
    handle = 2 * px(7)

    def icon(name: str) -> str:
        return f'url("{asset("icons", f"{name}.svg").as_posix()}")'

    return f"""
    QMenuBar, QMenu, QToolTip {{ font-family: "{t.font().family()}"; font-size: {t.font().pixelSize()}px; }}
    QMenuBar {{ background: {t.window}; padding: {px(2)}px {px(6)}px 0; }}
    QMenuBar::item {{ padding: {px(5)}px {px(8)}px; border-radius: {px(5)}px; }}
    QMenu, QComboBox QAbstractItemView {{
        background: {t.surface}; border: 1px solid {t.border}; padding: {px(4)}px; outline: 0;
        selection-background-color: {t.well}; selection-color: {t.ink};
    }}
    QMenu::item {{ padding: {px(5)}px {px(20)}px {px(5)}px {px(8)}px; border-radius: {px(5)}px; }}
    QMenu::item:selected, QMenuBar::item:selected {{ background: {t.well}; }}
    QMenu::item:disabled {{ color: {t.faint}; }}
    QMenu::separator {{ height: 1px; background: {t.border}; margin: {px(4)}px; }}
    QToolTip {{ background: {t.surface}; color: {t.ink}; border: 1px solid {t.border}; padding: {px(5)}px; }}

    #card, #callout {{ background: {t.surface}; border: 1px solid {t.border}; border-radius: {px(10)}px; }}
    #callout {{ border-color: {t.faint}; border-radius: {px(8)}px; }}
    #help {{ background: {t.surface}; border: 2px solid {t.ink}; border-radius: {px(10)}px; }}
    #banner {{ background: {t.surface}; border: 1px solid {t.faint}; border-radius: {px(10)}px; }}
    #banner[alarm="true"] {{ background: {t.tint(t.warning, 0.1).name()}; border-color: {t.warning}; }}
    #slide {{ background: {t.window}; }}
    #muted {{ color: {t.muted}; }}
    QScrollArea, #clear {{ background: transparent; border: none; }}
    QSplitter::handle {{ background: transparent; }}

    QPushButton, QToolButton, QComboBox, QLineEdit, QSpinBox {{
        background: {t.well}; color: {t.ink}; border: 1px solid transparent; border-radius: {px(6)}px;
        padding: {px(2)}px {px(6)}px; min-height: {px(17)}px;
    }}
    QToolButton {{ padding: {px(2)}px; }}
    QToolButton[narrow="true"] {{ padding: {px(2)}px 0; }}
    QToolButton::menu-indicator, QPushButton::menu-indicator {{ image: none; width: 0; }}
    #flat {{ background: transparent; color: {t.muted}; text-align: left; }}
    QPushButton:hover, QToolButton:hover, QComboBox:hover, #flat:hover {{ background: {hover}; }}
    QPushButton:checked, #primary {{ background: {t.ink}; color: {t.surface}; }}
    #primary:hover {{ background: {mix(t.ink, t.surface, 0.2).name()}; }}
    QPushButton:disabled {{ color: {t.faint}; }}
    QPushButton:focus, QToolButton:focus, QComboBox:focus {{ border-color: {t.muted}; }}
    QLineEdit:focus, QSpinBox:focus {{ background: {t.surface}; border-color: {t.ink}; }}
    #chip {{ padding: {px(1)}px {px(4)}px; color: {t.muted}; background: transparent; border-color: {t.border}; }}
    #chip:checked {{ color: {t.ink}; background: {t.well}; border-color: {t.ink}; }}
    #segments {{ background: {t.well}; border-radius: {px(6)}px; }}
    #tabs {{ margin: {px(2)}px 0; }}
    #corner QPushButton, #corner QLabel {{ font-size: {t.font().pixelSize()}px; }}
    #corner > QPushButton {{ padding: {px(3)}px {px(8)}px; }}
    #corner > QPushButton:!hover {{ background: {t.surface}; border-color: {t.faint}; }}
    #tabs QPushButton {{ padding: {px(3)}px {px(8)}px; }}
    #tabs QPushButton[tight="true"] {{ padding: {px(3)}px {px(4)}px; }}
    #tabs QPushButton:!checked:!hover {{ background: transparent; color: {t.muted}; }}
    #corner #tabs QPushButton:disabled, #corner #arrangements QPushButton:disabled {{ color: {t.faint}; }}
    #caption {{ color: {t.muted}; padding-left: {px(14)}px; }}
    #arrangements {{ background: {t.border}; border-radius: {px(6)}px; margin: {px(3)}px 0; }}
    #arrangements QPushButton:!hover {{ background: transparent; }}
    #corner #arrangements QPushButton:checked, #dropDown {{
        background: {t.surface}; color: {t.ink}; border-color: {t.ink};
    }}
    #dropDown {{ padding-right: {px(18)}px; }}
    #dropDown::menu-indicator {{
        image: {icon("down")}; width: {px(11)}px; height: {px(11)}px;
        subcontrol-position: right center; right: {px(4)}px;
    }}
    #lesson {{ background: {t.surface}; border: 1px solid {t.border}; border-radius: {px(10)}px; padding: 0; }}
    #lesson:hover, #lesson:focus {{ border: 2px solid {t.ink}; }}
    #fault {{ color: {t.warning}; }}
    QListWidget, QPlainTextEdit {{ background: {t.well}; border: 1px solid transparent; border-radius: {px(6)}px; }}
    QPlainTextEdit:focus {{ background: {t.surface}; border-color: {t.ink}; }}
    QListWidget {{ outline: 0; }}
    QListWidget::item {{ padding: {px(2)}px {px(4)}px; border-radius: {px(5)}px; }}
    QListWidget::item:selected {{ background: {t.ink}; color: {t.surface}; }}
    #thumbnail {{ background: {t.window}; padding: 0; border: 2px solid transparent; }}
    #thumbnail:hover, #thumbnail:focus {{ border-color: {t.faint}; }}
    #thumbnail:checked {{ border-color: {t.ink}; }}

    QComboBox {{ combobox-popup: 0; }}
    QComboBox::drop-down, QSpinBox::up-button, QSpinBox::down-button {{ border: none; width: {px(18)}px; }}
    QComboBox::down-arrow, QSpinBox::down-arrow {{ image: {icon("down")}; width: {px(11)}px; height: {px(11)}px; }}
    QSpinBox::up-arrow {{ image: {icon("up")}; width: {px(11)}px; height: {px(11)}px; }}
    QComboBox QAbstractItemView::item {{ min-height: {px(22)}px; }}

    QCheckBox {{ spacing: {px(7)}px; }}
    QCheckBox::indicator, QMenu::indicator {{
        width: {px(14)}px; height: {px(14)}px; border: 1px solid {t.faint}; border-radius: {px(4)}px;
    }}
    QMenu::indicator {{ margin-left: {px(5)}px; }}
    QCheckBox::indicator:checked, QMenu::indicator:checked {{
        background: {t.ink}; border-color: {t.ink}; image: {icon(f"tick-{t.name}")};
    }}
    QCheckBox::indicator:focus {{ border-color: {t.muted}; }}

    QSlider {{ min-height: {handle + 2}px; }}
    QSlider::groove {{ height: 4px; background: {t.border}; border-radius: 2px; }}
    QSlider::sub-page {{ background: {t.muted}; border-radius: 2px; }}
    QSlider::handle {{
        width: {handle}px; margin: {2 - handle // 2}px 0; border-radius: {handle // 2}px; background: {t.ink};
    }}
    QSlider::handle:focus, QSlider::handle:hover {{ background: {t.muted}; }}

    QScrollBar {{ background: transparent; width: {px(8)}px; }}
    QScrollBar::handle {{ background: {t.faint}; border-radius: {px(3)}px; min-height: {px(30)}px; margin: 1px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
    """
