"""Says over the canvas what the product did on the user's behalf, and offers the remedy."""

import re
from bisect import bisect_left

from PySide6.QtCore import Qt, QTimer, Signal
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
        "Shows how the file was read, and lets you change that.",
        "read-again",
    ),
    "pairs": ("Best pairs…", "Shows the other pairs of columns, to choose from.", "pairs"),
    "predictions": (
        "Save them…",
        "Writes those rows and their predictions as CSV.",
        "export-new-rows",
    ),
}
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
        self.next = QToolButton()
        describe(self.next, "Next notice", "Shows the next of the notices.")
        self.next.setArrowType(Qt.ArrowType.RightArrow)
        self.next.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.next.hide()
        self.dismiss = QToolButton()
        describe(self.dismiss, "Dismiss", "Hides this notice.")
        self.dismiss.clicked.connect(self._dismiss)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 1, 2, 1)
        layout.addWidget(self.label, 1)
        layout.addWidget(self.remedy)
        layout.addWidget(self.next)
        layout.addWidget(self.dismiss)

    @property
    def least_height(self) -> int:
        return self.dismiss.sizeHint().height() + 4

    def show_notice(self, notice: Notice) -> None:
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
    """One notice at a time, the newest first. A message takes its place for a few seconds."""

    changed = Signal()
    turned = Signal()  # the user is about to see another notice

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.fitted, store.changed)
        self._notices: list[Notice] = []  # those not dismissed
        self._place = 0  # of the one that is shown
        self._dismissed: set[str] = set()
        self._source = store.history.source
        self._fits: tuple[Fit, ...] = ()
        self._message: Notice | None = None
        self._expiry = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self._expiry.timeout.connect(self._clear_message)
        self.alarm = _Line("alarm")
        self.alarm.dismissed.connect(self._clear_message)
        self.line = _Line("banner")
        self.add(self.line, self.alarm)
        self.line.dismissed.connect(self._dismiss)
        self.line.remedied.connect(self._remedy)
        self.line.next.clicked.connect(self._turn)
        Veil(self.line, store.fit_worker)
        store.told.connect(self._tell)

    def texts(self) -> list[str]:
        """All that it has to say: the message, and then the notices in their order."""
        return [notice.text for notice in (self._message, *self._notices) if notice is not None]

    @property
    def is_current(self) -> bool:
        """Whether it shows the notices of the store's fits."""
        return bool(self._fits) and self._fits is self.store.fits

    def height_at(self, width: int, message: bool = True) -> int:
        """Without `message`, the height that it has when no message is up."""
        if not (alarmed := message and self._message is not None) and not self._notices:
            return 0
        line = self.alarm if alarmed else self.line
        return max(line.heightForWidth(width), line.least_height)

    def refresh(self) -> None:
        store = self.store
        if store.history.source is not self._source:
            self._source, self._dismissed, self._notices = store.history.source, set(), []
        self._fits = store.fits
        fits = store.fits if store.view.shows("notices") else ()
        notices = dict.fromkeys(
            notice for fit in fits for notice in shown_notices(fit, store.hidden)
        )
        self._queue([notice for notice in notices if _gist(notice) not in self._dismissed])
        self.alarm.setVisible(self._message is not None)
        self.line.setVisible(self._message is None and bool(self._notices))
        if self._message is not None:
            self.alarm.show_notice(self._message)
        if self._notices:
            self.line.show_notice(self._notices[self._place])
            self.line.next.setVisible(len(self._notices) > 1)
            self.line.next.setText(f"{self._place + 1} of {len(self._notices)}")
        for line in (self.line, self.alarm):
            line.dismiss.setIcon(named_icon("close", store.theme))
        self.changed.emit()

    def _queue(self, notices: list[Notice]) -> None:
        """A new notice goes first, and is shown. The others keep their order."""
        places = {_gist(notice): place for place, notice in enumerate(self._notices)}
        self._notices = sorted(notices, key=lambda notice: places.get(_gist(notice), -1))
        kept = [places.get(_gist(notice), -1) for notice in self._notices]
        self._place = 0 if -1 in kept or not kept else bisect_left(kept, self._place) % len(kept)

    def _turn(self) -> None:
        self._place += 1
        self.turned.emit()
        self.refresh_soon()

    def _tell(self, text: str) -> None:
        self._message = Notice(text)
        self._expiry.start()
        self.refresh_soon()

    def _clear_message(self) -> None:
        self._message = None
        self.refresh_soon()

    def _dismiss(self, notice: Notice) -> None:
        self._dismissed.add(_gist(notice))
        self.turned.emit()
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
