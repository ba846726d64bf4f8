"""The one system of colours, spacing and type sizes, for widgets and plots alike.

Widgets read `current()` whenever they draw.
"""

from dataclasses import dataclass, replace

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QWidget

SYMBOLS = ("t1", "o", "s", "d", "t", "p", "star", "t2", "h", "t3")
"""pyqtgraph's symbols for the classes, which differ by shape as well as by colour."""

# Spacing, in pixels.
TIGHT, GAP, MARGIN = 4, 8, 12
CORNER = 7

# Type sizes: the usual one in pixels, and the others as multiples of it.
TEXT_PIXELS = 13
SMALL, TITLE, FIGURE = 0.88, 1.25, 2.0
LARGE_TEXT = 1.3


@dataclass(frozen=True)
class Theme:
    """window lies behind the canvas, panel behind the dock and inspector, field within a control.

    diverging: from the most negative value through zero to the most positive.
    """

    title: str
    window: str
    panel: str
    field: str
    border: str
    canvas: str
    grid: str
    text: str
    faint: str
    accent: str
    on_accent: str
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

    @property
    def cloud(self) -> str:
        """So faint that many lines of it add up."""
        return f"{self.pins[1]}55"

    def class_colour(self, index: int) -> str:
        return self.classes[index % len(self.classes)]

    def colour_of_sign(self, value: float) -> str:
        return self.diverging[3 if value >= 0 else 1]

    def pin_colour(self, index: int) -> str:
        return self.pins[index % len(self.pins)]


# The classes have colours after Okabe and Ito's, distinct with every common colour blindness.
# fmt: off
THEMES = {
    "dark": Theme(
        "Classic dark",
        window="#17191e", panel="#1f222a", field="#2a2e38", border="#3a3f4b",
        canvas="#0c0d10", grid="#20232a", text="#eceef2", faint="#a0a7b4",
        accent="#2f7de1", on_accent="#ffffff", warning="#ffb454", safe="#3fbf8a",
        true_line="#268bd2", learned_line="#ffffff", mark="#ffd84a",
        curve="#5aa5ff", test_curve="#ff9f45", surface="#35608c",
        classes=("#56b4e9", "#e69f00", "#009e73", "#f4c6de", "#f0e442",
                 "#d55e00", "#5f78ff", "#9a9a9a", "#b0a060", "#cc79a7"),
        pins=("#ffb000", "#e070ff", "#00e5d0", "#ff8fb0", "#b8d860", "#9fa8ff"),
        diverging=("#a8d4ff", "#2f7de1", "#15171b", "#d9701e", "#ffd0a0"),
    ),
    "light": Theme(
        "Light, for projectors and print",
        window="#f1f3f6", panel="#ffffff", field="#f5f6f9", border="#d5d9e0",
        canvas="#ffffff", grid="#eceef2", text="#16181d", faint="#5b6472",
        accent="#1667d9", on_accent="#ffffff", warning="#b45309", safe="#0b8a5c",
        true_line="#009e73", learned_line="#16181d", mark="#7a1f8f",
        curve="#1667d9", test_curve="#d55e00", surface="#9cc2e6",
        classes=("#0072b2", "#d55e00", "#1fb889", "#e3a3c7", "#e6b400",
                 "#56b4e9", "#000000", "#808080", "#882255", "#999933"),
        pins=("#e69f00", "#cc79a7", "#56b4e9", "#882255", "#999933", "#332288"),
        diverging=("#053061", "#4393c3", "#f7f7f7", "#dd7a2e", "#6b2a00"),
    ),
}
# fmt: on

CLASSIC = replace(
    THEMES["dark"], canvas="#000000", classes=("#00ff00", "#ff0000", *THEMES["dark"].classes[:8])
)
"""The classic viewer keeps its original colours in either theme."""

_in_use = THEMES["dark"]


def current() -> Theme:
    return _in_use


def use(theme: Theme) -> None:
    global _in_use
    _in_use = theme


def of(widget: QWidget | None) -> Theme:
    """The current theme, unless the widget lies within one whose property `classic` is set."""
    while widget is not None:
        if widget.property("classic"):
            return CLASSIC
        widget = widget.parentWidget()
    return current()


def sized(font: QFont, size: float = 1.0, *, bold: bool = False) -> QFont:
    other = QFont(font)
    other.setPointSizeF(font.pointSizeF() * size)
    other.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return other


def text_pixels() -> float:
    """The size of the application's text, as it is set now."""
    return QApplication.font().pointSizeF() * QApplication.primaryScreen().logicalDotsPerInch() / 72


def scaled(pixels: float) -> int:
    """A length that grows with the text."""
    return round(pixels * text_pixels() / TEXT_PIXELS)
