"""Light and dark colours, and how large things are drawn."""

from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QPalette, QPen
from PySide6.QtWidgets import QApplication

_TEXT_PIXELS = 13


def presenting_scale(screen: QSize) -> float:
    """A projector fills the same wall at any resolution, so type grows with the screen."""
    return round(max(1.25, min(screen.width() / 960, screen.height() / 540)), 2)


def mix(first: QColor | str, second: QColor | str, share_of_second: float) -> QColor:
    a, b = QColor(first), QColor(second)
    pairs = ((a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue()))
    red, green, blue = (round(x + (y - x) * share_of_second) for x, y in pairs)
    return QColor(red, green, blue)


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    scale: float = 1.0

    @property
    def paper(self) -> str:
        return "#1b1e23" if self.dark else "#ffffff"

    @property
    def chrome(self) -> str:
        return "#262a31" if self.dark else "#f4f5f7"

    @property
    def ink(self) -> str:
        return "#e9ecf1" if self.dark else "#1d232b"

    @property
    def quiet(self) -> str:
        """Secondary text."""
        return "#a3abb8" if self.dark else "#5b6470"

    @property
    def rule(self) -> str:
        """Borders and grid lines."""
        return "#444b56" if self.dark else "#d2d6dc"

    @property
    def accent(self) -> str:
        """Violet, which is no early class's colour."""
        return "#a99bff" if self.dark else "#5b47d0"

    @property
    def truth(self) -> str:
        """Magenta, for all that only a generator can know."""
        return "#ff70d9" if self.dark else "#d0008f"

    @property
    def alarm(self) -> str:
        return "#ff8a80" if self.dark else "#c0271c"

    @property
    def visited(self) -> str:
        """What a kd-tree search has looked at, and a right answer."""
        return "#5fd08a" if self.dark else "#12873f"

    def solid(self, colour: str) -> str:
        """A class's colour, lifted on a dark ground."""
        return mix(colour, "#ffffff", 0.15).name() if self.dark else colour

    def tint(self, colour: str, strength: float = 0.22) -> QColor:
        return mix(self.paper, colour, strength * (1.25 if self.dark else 1))

    def pen(
        self, colour: QColor | str, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> QPen:
        return QPen(QColor(colour), width * self.scale, style, Qt.PenCapStyle.RoundCap)

    def font(self, size: float = 1.0, bold: bool = False) -> QFont:
        """`size` is relative to the body text."""
        font = QFont(QApplication.font())
        font.setPixelSize(self.pixels(_TEXT_PIXELS * size))
        font.setBold(bold)
        return font

    def pixels(self, length: float) -> int:
        return round(length * self.scale)

    def palette(self) -> QPalette:
        role = QPalette.ColorRole
        palette = QPalette(mix(self.chrome, self.ink if self.dark else "#fff", 0.08), self.chrome)
        colours = {
            (role.WindowText, role.Text, role.ButtonText, role.ToolTipText): self.ink,
            (role.Base, role.ToolTipBase, role.HighlightedText): self.paper,
            (role.AlternateBase,): self.chrome,
            (role.Highlight, role.Link, role.Accent): self.accent,
            (role.PlaceholderText,): self.quiet,
            (role.Mid,): self.rule,
        }
        for roles, colour in colours.items():
            for each in roles:
                palette.setColor(each, QColor(colour))
        for each in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, mix(self.ink, self.chrome, 0.58))
        return palette
