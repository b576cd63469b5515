"""Draws another sample from the generator, once or again and again."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from explorer.scene.edits.recipes import another_sample
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.panel import Panel

ANOTHER_TIP = (
    "Generates new points from the same distribution. Anything that changes was due to chance."
)
PLAY_TIP = "Generates one sample after another from the same distribution."
_PLAY_MILLISECONDS = 800


class SampleButtons(Panel):
    """It plays on while it is hidden, since the menu and a key work it too."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.another = button("Another sample", f"{ANOTHER_TIP} (D)", self.draw)
        self.play = button("Play", f"{PLAY_TIP} (Shift+D)", self.toggle)
        self.play.setAccessibleName("Play samples")
        self.add(row(self.another, self.play))
        self._player = QTimer(self, interval=_PLAY_MILLISECONDS)
        self._player.timeout.connect(self._advance)
        self._drawing = False
        self._data = store.scene.data
        store.changed.connect(self._yield_to_edits)

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    def refresh(self) -> None:
        self.play.setFixedWidth(self.store.theme.pixels(50))

    def draw(self) -> None:
        self.stop()
        self.store.edit("Another sample", another_sample, handmade=False)

    def toggle(self) -> None:
        if self.playing:
            self.stop()
            return
        self._player.start()
        self.play.setText("Stop")
        self._next()

    def stop(self) -> None:
        if self.playing:
            self._player.stop()
            self.play.setText("Play")
            self.store.end_gesture()

    def _advance(self) -> None:
        if QApplication.activeModalWidget() is not None:  # it may be about to save these points
            self.stop()
        elif not (self.store.fitting or self.store.scoring):
            self._next()

    def _next(self) -> None:
        self._drawing = True
        drawn = self.store.edit("Play samples", another_sample, self, handmade=False)
        self._drawing, self._data = False, self.store.scene.data
        if not drawn:
            self.stop()

    def _yield_to_edits(self) -> None:
        if not self._drawing and self.store.scene.data is not self._data:
            self.stop()
