"""Dressing the application in a theme and a size of text.

A widget takes one of the looks below through its property `kind`.
"""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QToolTip

from slp_gui import paths
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import BoldLabel
from slp_gui.ui.widgets.theme import Theme

SYSTEM = "system"
"""In place of a theme's name: whichever the desktop uses."""

_SHEET = """
QMenuBar {{ background: {t.window}; border-bottom: 1px solid {t.border}; padding: 1px 4px; }}
QMenuBar::item {{ background: none; padding: 4px 9px; border-radius: 4px; }}
QMenuBar::item:selected {{ background: {t.field}; }}
QMainWindow::separator, QSplitter::handle {{ background: {t.border}; width: 1px; }}
[kind=panel] {{ background: {t.panel}; }}
[kind=card] {{ background: {t.field}; border: 1px solid {t.border}; border-radius: {corner}px; }}
[kind=strip] {{ background: {t.panel}; border: 1px solid {t.border}; border-radius: {corner}px; }}
[kind=strong] {{ font-weight: 600; }}
QPushButton, QComboBox, QLineEdit {{
    background: {t.field}; border: 1px solid {t.border}; border-radius: 6px; padding: 5px 9px;
}}
QComboBox {{ padding-right: 4px; combobox-popup: 0; }}
QLineEdit {{ padding: 4px 5px; placeholder-text-color: {t.faint}; }}
QPushButton:hover, QComboBox:hover, QLineEdit:hover {{ border-color: {t.faint}; }}
QPushButton:pressed {{ background: {t.border}; }}
QPushButton:disabled {{ background: transparent; }}
QPushButton[kind=primary], QPushButton:default {{
    background: {t.accent}; border-color: {t.accent}; color: {t.on_accent}; font-weight: 600;
}}
QPushButton[kind=primary]:hover {{ background: {bright}; }}
QPushButton[kind=primary]:disabled, QPushButton:default:disabled {{
    background: {t.field}; border-color: {t.border}; color: {t.faint};
}}
QComboBox::drop-down {{ border: none; width: 22px; }}
QComboBox::down-arrow {{ image: url("{icons}/down.svg"); width: 13px; height: 13px; }}
QComboBox QAbstractItemView {{ background: {t.field}; border: 1px solid {t.border}; }}
QToolButton {{ background: none; border: none; border-radius: 6px; padding: 4px; }}
QToolButton:hover {{ background: {t.border}; }}
QToolButton:checked {{ background: {t.accent}; color: {t.on_accent}; }}
QToolButton[kind=quiet]:checked {{ background: {t.border}; color: {t.text}; }}
QToolButton[kind=segment] {{ padding: 5px 10px; }}
QToolButton[kind=link] {{ background: none; color: {t.curve}; padding: 2px; }}
QToolButton[kind=link]:disabled {{ color: {t.faint}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QCheckBox {{ spacing: 6px; }}
QCheckBox::indicator, QListView::indicator {{
    width: 14px; height: 14px; border: 1px solid {t.faint}; border-radius: 4px;
}}
QCheckBox::indicator:checked, QListView::indicator:checked {{
    background: {t.accent}; border-color: {t.accent}; image: url("{icons}/tick.svg");
}}
QSlider {{ min-height: 20px; }}
QSlider::groove {{ height: 4px; border-radius: 2px; background: {t.border}; }}
QSlider::sub-page {{ border-radius: 2px; background: {t.accent}; }}
QSlider::handle {{ width: 14px; margin: -5px 0; border-radius: 7px; background: {t.accent}; }}
QSlider::handle:disabled {{ background: {t.border}; }}
QProgressBar {{ border: none; border-radius: 2px; background: {t.border}; max-height: 4px; }}
QProgressBar::chunk {{ border-radius: 2px; background: {t.accent}; }}
QTabBar::tab {{
    background: none; color: {t.faint}; padding: 5px 0; margin-right: 13px;
    border-bottom: 2px solid transparent;
}}
QTabBar::tab:last {{ margin-right: 0; }}
QTabBar::tab:hover, QTabBar::tab:selected {{ color: {t.text}; }}
QTabBar::tab:selected {{ border-color: {t.accent}; }}
QTableView, QListView, QTextBrowser, QPlainTextEdit {{
    background: {t.canvas}; border: 1px solid {t.border}; gridline-color: {t.grid};
}}
[kind=bare], [kind=bare] > QWidget > [kind=page] {{ background: transparent; border: none; }}
QHeaderView::section {{
    background: {t.field}; color: {t.faint}; border: none; padding: 4px 6px;
}}
QHeaderView {{ background: {t.field}; }}
QScrollBar {{ background: transparent; border: none; margin: 0; }}
QScrollBar:vertical {{ width: 9px; }}
QScrollBar:horizontal {{ height: 9px; }}
QScrollBar::handle {{
    background: {t.border}; border-radius: 3px; margin: 1px; min-width: 7px; min-height: 7px;
}}
QScrollBar::handle:vertical {{ min-height: 24px; }}
QScrollBar::handle:horizontal {{ min-width: 24px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
"""


@cache
def _usual_font() -> QFont:
    """Our own typeface, so that the window looks and fits alike on every system."""
    font = QApplication.font()
    for file in sorted(paths.resource("fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(file))
    least = theme.TEXT_PIXELS * 72 / QApplication.primaryScreen().logicalDotsPerInch()
    usual = QFont(["Inter", font.family()])
    usual.setPointSizeF(max(least, font.pointSizeF() - 1))
    return usual


def _palette(look: Theme) -> QPalette:
    role, palette = QPalette.ColorRole, QPalette(QColor(look.field), QColor(look.window))
    texts = (role.WindowText, role.Text, role.ButtonText)
    for colour, roles in (
        (look.text, (*texts, role.ToolTipText)),
        (look.field, (role.Base, role.ToolTipBase)),
        (look.panel, (role.AlternateBase,)),
        (look.faint, (role.PlaceholderText,)),
        (look.warning, (role.BrightText,)),
        (look.accent, (role.Highlight, role.Accent)),
        (look.curve, (role.Link,)),
        (look.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#80858c"))
    return palette


def system_theme() -> str:
    light = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Light
    return "light" if light else "dark"


def apply(name: str, *, large_text: bool) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.setAttribute(Qt.ApplicationAttribute.AA_UseStyleSheetPropagationInWidgetStyles)
    look = theme.THEMES[system_theme() if name == SYSTEM else name]
    theme.use(look)
    app.setFont(theme.sized(_usual_font(), theme.LARGE_TEXT if large_text else 1))
    for window in app.topLevelWidgets():
        for each in window.findChildren(BoldLabel):
            each.follow_the_text()
    app.setPalette(_palette(look))
    QToolTip.setPalette(app.palette())
    sheet = _SHEET.format(
        t=look,
        bright=QColor(look.accent).lighter(115).name(),
        corner=theme.CORNER,
        icons=paths.resource("icons").as_posix(),
    )
    if sheet != app.styleSheet():
        # Qt takes five times as long to replace a sheet as to drop it and set another.
        app.setStyleSheet("")
        app.setStyleSheet(sheet)
