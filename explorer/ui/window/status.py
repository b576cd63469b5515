"""The status bar: the counts and scores, slow work, and where the pointer is."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from explorer.core.wording import counted
from explorer.ui.canvas.picture import score_line, shows_score_line
from explorer.ui.jobs.staleness import Veil
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.text import plain_label, tooltip

_SLOW_SECONDS = 0.5
_MESSAGE_MILLISECONDS = 5000


class StatusBar(QStatusBar):
    def __init__(self, store: Store) -> None:
        super().__init__(sizeGripEnabled=False)
        self._store = store
        self.summary, self.work, self.place = plain_label(), plain_label(), plain_label(quiet=True)
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.summary.setIndent(6)
        self.place.setContentsMargins(0, 0, 8, 0)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumSize(120, 10)
        self.progress.setAccessibleName("Progress")
        self.cancel = button("Cancel", "Stops all work in progress.", self._cancel)
        self.addWidget(self.summary, 1)
        for widget in (self.work, self.progress, self.cancel, self.place):
            self.addPermanentWidget(widget)
        Veil(self.summary, store.score_worker)
        self._watch = QTimer(self, interval=100)
        self._watch.timeout.connect(self._show_work)
        self._watch.start()
        for signal in (store.changed, store.scored, store.mode_changed, store.replaced):
            signal.connect(self._summarize)
        store.announced.connect(self.announce)
        store.theme_changed.connect(self._fix_height)
        self._fix_height()
        self._summarize()
        self._show_work()

    def announce(self, text: str) -> None:
        self.showMessage(text, _MESSAGE_MILLISECONDS)

    def _fix_height(self) -> None:
        """Or the canvas would be resized whenever the Cancel button came and went."""
        self.setFixedHeight(self._store.theme.pixels(28))
        self.cancel.setFixedHeight(self._store.theme.pixels(22))

    def _summarize(self) -> None:
        scene, scores = self._store.scene, self._store.score
        parts = [counted(len(scene.data), scene.features.kind.noun)]
        if held_out := int(scene.data.held_out.sum()):
            parts.append(f"{held_out:,} held out")
        if scores is not None and shows_score_line(self._store.view):
            text_of = scores.target.score_text
            baseline = "" if scores.baseline is None else f"baseline {text_of(scores.baseline)}"
            if scores.beats_baseline is False:
                baseline = f"no better than the {baseline}"
            side = ("left: ", "right: ")[self._store.view.side] if len(scene.models) == 2 else ""
            parts += [score_line(scores) and side + score_line(scores), baseline]
            parts.append("" if scores.fit.next_step else scores.hint)
        text = " · ".join(filter(None, parts))
        if text != self.summary.text():
            self.summary.setText(text)
            self.summary.setToolTip(tooltip(text))

    def _show_work(self) -> None:
        workers = self._store.workers.slow_workers(_SLOW_SECONDS)
        worker = workers[0] if workers else None
        self.work.setVisible(worker is not None)
        self.progress.setVisible(worker is not None)
        self.cancel.setVisible(any(each.cancellable for each in workers))
        if worker is not None and worker.current is not None:
            self.work.setText(f"{worker.title}…")
            self.progress.setMaximum(100 if worker.current.share else 0)
            self.progress.setValue(round(100 * worker.current.share))

    def _cancel(self) -> None:
        self._store.workers.give_up()
        self._show_work()
