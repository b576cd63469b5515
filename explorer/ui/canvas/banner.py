"""Says over the canvas what the product did on the user's behalf, and offers the remedy."""

import re

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton

from explorer.core.errors import Notice
from explorer.scene.edits.remedies import REMEDIES
from explorer.scene.stages.fit import Fit
from explorer.ui.jobs.staleness import Veil
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.markers import named_icon
from explorer.ui.widgets.panel import Panel
from explorer.ui.widgets.text import describe, left_to_right, plain_label, shortened, tooltip
from explorer.view.hiding import shown_notices

# The remedies that are no edit: a title, a tip and the name of a menu entry.
_ACTIONS = {
    "import": (
        "Import options…",
        "Shows how the file was read, and lets you overrule it.",
        "read-again",
    ),
    "predictions": (
        "Save them…",
        "Writes those rows and their predicted classes as CSV.",
        "export-new-rows",
    ),
}
_MOST_LINES = 3
_MESSAGE_MILLISECONDS = 8000


def _gist(notice: Notice) -> str:
    """A dismissed notice stays away when only its figures change."""
    return re.sub(r"[\d.,]+", "", notice.text)


class _Line(QFrame):
    remedied = Signal(object)
    dismissed = Signal(object)

    def __init__(self, role: str) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.notice = Notice("")
        self.label = plain_label(wrap=True)
        self.remedy = button("Remedy", "", self._remedy)
        self.dismiss = QToolButton()
        describe(self.dismiss, "Dismiss", "Hides this notice.")
        self.dismiss.clicked.connect(self._dismiss)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 1, 2, 1)
        layout.addWidget(self.label, 1)
        layout.addWidget(self.remedy)
        layout.addWidget(self.dismiss)

    @property
    def least_height(self) -> int:
        return self.dismiss.sizeHint().height() + 4

    def show_notice(self, notice: Notice | None) -> None:
        self.setVisible(notice is not None)
        if notice is None:
            return
        self.notice = notice
        self.label.setText(left_to_right(shortened(notice.text, 320)))
        self.label.setToolTip(tooltip(notice.text))
        self.remedy.setVisible(notice.remedy is not None)
        if notice.remedy is not None:
            edit = REMEDIES.get(notice.remedy)
            title, tip = (edit.title, edit.tip) if edit else _ACTIONS[notice.remedy][:2]
            self.remedy.setText(title)
            describe(self.remedy, title, tip)

    def _remedy(self) -> None:
        self.remedied.emit(self.notice)

    def _dismiss(self) -> None:
        self.dismissed.emit(self.notice)


class Banner(Panel):
    """A line for each of the first few notices, and under them a message that fades."""

    changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.changed)
        self.column.setSpacing(3)
        self._dismissed: set[str] = set()
        self._source = store.history.source
        self._fits: tuple[Fit, ...] = ()
        self._message: Notice | None = None
        self._expiry = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self._expiry.timeout.connect(self._clear_message)
        self.alarm = _Line("alarm")
        self.alarm.dismissed.connect(self._clear_message)
        self.lines = [_Line("banner") for _ in range(_MOST_LINES)]
        self.add(*self.lines, self.alarm)
        for line in self.lines:
            line.dismissed.connect(self._dismiss)
            line.remedied.connect(self._remedy)
            Veil(line, store.fit_worker)
        store.told.connect(self._tell)

    def texts(self) -> list[str]:
        return [line.notice.text for line in self._shown()]

    def _shown(self) -> list[_Line]:
        return [line for line in (self.alarm, *self.lines) if line.isVisibleTo(self)]

    @property
    def is_current(self) -> bool:
        """Whether it shows the notices of the store's fits."""
        return bool(self._fits) and self._fits is self.store.fits

    def height_at(self, width: int, message: bool = True) -> int:
        lines = [line for line in self._shown() if message or line is not self.alarm]
        heights = [max(line.heightForWidth(width), line.least_height) for line in lines]
        return sum(heights) + self.column.spacing() * max(0, len(heights) - 1)

    def refresh(self) -> None:
        store = self.store
        if store.history.source is not self._source:
            self._source, self._dismissed = store.history.source, set()
        self._fits = store.fits
        notices = dict.fromkeys(
            notice for fit in store.fits for notice in shown_notices(fit, store.hidden)
        )
        shown = [notice for notice in notices if _gist(notice) not in self._dismissed]
        self.alarm.show_notice(self._message)
        for place, line in enumerate(self.lines):
            line.show_notice(shown[place] if place < len(shown) else None)
        for line in self._shown():
            line.dismiss.setIcon(named_icon("close", store.theme))
        self.changed.emit()

    def _tell(self, text: str) -> None:
        self._message = Notice(text)
        self._expiry.start()
        self.refresh_soon()

    def _clear_message(self) -> None:
        self._message = None
        self.refresh_soon()

    def _dismiss(self, notice: Notice) -> None:
        self._dismissed.add(_gist(notice))
        self.refresh_soon()

    def _remedy(self, notice: Notice) -> None:
        assert notice.remedy is not None
        if notice.remedy in _ACTIONS:
            self.store.action_wanted.emit(_ACTIONS[notice.remedy][2])
            return
        fits, edit = self.store.fits[: len(self.store.scene.models)], REMEDIES[notice.remedy]
        sides = [side for side, fit in enumerate(fits) if notice in fit.notices(True)]
        models = self.store.scene.models  # a notice may still be up for the classifier before
        sides = [side for side in sides if type(fits[side].settings) is type(models[side])]
        self.store.edit(edit.title, lambda scene: edit.change(scene, sides))
