"""Asks for the format, size and theme of a picture that is about to be saved."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSpinBox, QWidget

from explorer.ui.widgets.controls import DropDown, row
from explorer.ui.widgets.dialogs import Dialog
from explorer.ui.widgets.form import Form
from explorer.ui.widgets.text import describe, plain_label
from explorer.ui.window.preferences import Preferences

_SIDES = (200, 8000)
_OWN, _SHOWN = "own", "shown"
_SIZES = {
    "slide": ("Slide", QSize(1920, 1080)),
    "page": ("Page", QSize(1200, 900)),
    "square": ("Square", QSize(1200, 1200)),
}
_FORMATS = (
    (".png", "PNG: pixels"),
    (".svg", "SVG: shapes, for the web"),
    (".pdf", "PDF: shapes, for print"),
)


@dataclass(frozen=True)
class PictureOptions:
    suffix: str
    size: QSize
    dark: bool
    chart: int = 0  # a place among the charts that were offered


class PictureDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        shown: QSize,
        dark: bool,
        preferences: Preferences,
        charts: Sequence[str] = (),
    ) -> None:
        """`shown` is the size offered in the shape on screen. The last choices are remembered."""
        super().__init__(title, parent)
        self._preferences = preferences
        self._sizes = {_SHOWN: ("As on screen", shown)} | _SIZES
        form = Form()
        tip = "The charts of the open tab."
        self.chart = form.add("Chart", DropDown("Chart", tip, enumerate(charts)))
        form.show_row(self.chart, charts)
        self.format = form.add(
            "Format", DropDown("Format", "Shapes stay sharp at any size.", _FORMATS)
        )
        titles = [*((name, title) for name, (title, _) in self._sizes.items()), (_OWN, "Other")]
        self.shape = form.add("Size", DropDown("Size", "Text and markers grow with it.", titles))
        self.sides = [QSpinBox(minimum=_SIDES[0], maximum=_SIDES[1], singleStep=50) for _ in "wh"]
        for side, name in zip(self.sides, ("Width", "Height"), strict=True):
            describe(side, name, f"From {_SIDES[0]} to {_SIDES[1]:,} pixels.")
        form.add("Pixels", row(self.sides[0], plain_label("×"), self.sides[1], stretch=True))
        themes = ((False, "Light"), (True, "Dark"))
        self.theme = form.add("Theme", DropDown("Theme", "Light suits paper.", themes))
        self.lay_out(form, accept="Save…")
        self.setMinimumWidth(24 * self.fontMetrics().height())
        self.theme.show_value(dark)
        self.format.show_value(preferences.get("picture-format", ".png"))
        self.format.setCurrentIndex(max(0, self.format.currentIndex()))
        self._take_shape(preferences.get("picture-shape", _SHOWN))
        self.shape.chosen.connect(self._take_shape)
        for side in self.sides:
            side.valueChanged.connect(self._typed)
        self.accepted.connect(self._remember)

    def _take_shape(self, name: str) -> None:
        own = self._preferences.get("picture-size", self._sizes[_SHOWN][1])
        size = self._sizes[name][1] if name in self._sizes else own
        self.sides[0].setValue(size.width())
        self.sides[1].setValue(size.height())
        self.shape.show_value(name if name in self._sizes else _OWN)

    def _typed(self) -> None:
        self.shape.show_value(_OWN)

    def _remember(self) -> None:
        self._preferences.set("picture-format", self.format.value())
        self._preferences.set("picture-shape", self.shape.value())
        self._preferences.set("picture-size", self._options().size)

    def _options(self) -> PictureOptions:
        size = QSize(self.sides[0].value(), self.sides[1].value())
        return PictureOptions(
            self.format.value(), size, self.theme.value(), self.chart.value() or 0
        )

    def answer(self) -> PictureOptions | None:
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        options = self._options() if self.exec() else None
        self.deleteLater()
        return options
