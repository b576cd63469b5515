"""The workspace, with the page of a step's text beside it or in its place."""

from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from explorer.teaching.lessons.lesson import TextPlace
from explorer.ui.window.workspace import Workspace

_PAGE_SHARE = 42  # per cent of the width, beside the canvas alone
_SHARED_PAGE_SHARE = 30  # beside the canvas and a column of panels
_LEAST_WIDTH = 260  # of the canvas, and of a column of panels


class TextPlacer:
    """Shares the width of the window's stage between the page and the workspace."""

    def __init__(self, across: QHBoxLayout, workspace: Workspace, page: QWidget) -> None:
        self._across, self._workspace = across, workspace
        page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        page.setMinimumWidth(200)
        across.insertWidget(0, page)

    def _has_panels(self) -> bool:
        return self._workspace.shows("tabs") or not self._workspace.controls.isHidden()

    def make_room(self, place: TextPlace) -> None:
        """Beside a page the workspace may be narrower than alone, to leave room for the text."""
        least = _LEAST_WIDTH * (2 if self._has_panels() else 1)
        self._workspace.setVisible(place != "alone")
        self._workspace.setMinimumWidth(least if place == "beside" else 0)

    def place_text(self, place: TextPlace) -> None:
        self.make_room(place)
        share = _SHARED_PAGE_SHARE if self._has_panels() else _PAGE_SHARE
        self._across.setStretch(0, share)
        self._across.setStretch(1, 100 - share)
        self._across.activate()
        self._workspace.restore_widths()
