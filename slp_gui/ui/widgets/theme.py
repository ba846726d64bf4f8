"""The two looks, and the size of text. Widgets read `current()` whenever they draw."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QToolTip

SYMBOLS = ("t1", "o", "s", "d", "t", "p", "star", "t2", "h", "t3")
"""pyqtgraph's symbols for the classes, which differ by shape as well as by colour."""
GLYPHS = "▲●■◆▼⬟★▶⬢◀"
_LARGE_TEXT = 1.3


@dataclass(frozen=True)
class Theme:
    title: str
    window: str
    field: str
    canvas: str
    text: str
    faint: str
    accent: str
    warning: str
    safe: str
    true_line: str
    learned_line: str
    mark: str
    curve: str
    test_curve: str
    surface: str
    classes: tuple[str, ...]
    pins: tuple[str, ...]
    diverging: tuple[str, ...]
    """From the most negative value through zero to the most positive."""

    def class_colour(self, index: int) -> str:
        return self.classes[index % len(self.classes)]

    def pin_colour(self, index: int) -> str:
        return self.pins[index % len(self.pins)]


# fmt: off
THEMES = {
    "dark": Theme(
        "Classic dark", window="#25282d", field="#17191d", canvas="#000000", text="#e8eaed",
        faint="#9aa0a8", accent="#1f74b3", warning="#ff9d7a", safe="#3fb56b",
        true_line="#268bd2", learned_line="#ffffff", mark="#ffd84a",
        curve="#4c9dff", test_curve="#ff9f45", surface="#35608c",
        classes=("#00ff00", "#ff0000", "#4aa8ff", "#ffb000", "#e070ff",
                 "#00e5d0", "#ff8fb0", "#c8c8c8", "#b0a060", "#9080ff"),
        pins=("#ffb000", "#e070ff", "#00e5d0", "#ff8fb0", "#b8d860", "#9fa8ff"),
        diverging=("#a8dcff", "#2478d0", "#141414", "#d03c28", "#ffd0a0"),
    ),
    # Okabe and Ito's colours, which stay distinct with every common colour blindness.
    "light": Theme(
        "Light, for projectors and print", window="#f1f2f4", field="#ffffff", canvas="#ffffff",
        text="#16181b", faint="#5b616a", accent="#0072b2", warning="#b03a00", safe="#009e73",
        true_line="#009e73", learned_line="#000000", mark="#7a1f8f",
        curve="#1667d9", test_curve="#d55e00", surface="#7fb0dc",
        classes=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                 "#56b4e9", "#000000", "#808080", "#882255", "#999933"),
        pins=("#e69f00", "#cc79a7", "#56b4e9", "#882255", "#999933", "#332288"),
        diverging=("#053061", "#4393c3", "#f7f7f7", "#d6604d", "#67001f"),
    ),
}
# fmt: on


def current() -> Theme:
    window = QApplication.palette().color(QPalette.ColorRole.Window).name()
    return next((theme for theme in THEMES.values() if theme.window == window), THEMES["dark"])


def apply(name: str) -> None:
    theme, role = THEMES[name], QPalette.ColorRole
    button = QColor(theme.window).lighter(135 if name == "dark" else 103)
    palette = QPalette(button, QColor(theme.window))
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.field, (role.Base, role.ToolTipBase)),
        (theme.window, (role.AlternateBase,)),
        (theme.faint, (role.PlaceholderText,)),
        (theme.warning, (role.BrightText,)),
        (theme.accent, (role.Highlight, role.Accent, role.Link)),
        ("#ffffff", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#80858c"))
    QApplication.setPalette(palette)
    QToolTip.setPalette(palette)


def set_text_size(usual: QFont, large: bool) -> None:
    font = QFont(usual)
    font.setPointSizeF(usual.pointSizeF() * (_LARGE_TEXT if large else 1))
    QApplication.setFont(font)
