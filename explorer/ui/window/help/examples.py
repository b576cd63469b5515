"""The glossary's "Show me": a visit to a term's example, with the user's own work put aside."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QFrame, QHBoxLayout

from explorer.core.errors import InputError
from explorer.core.glossary import Term
from explorer.scene.history import History
from explorer.scene.scene import Scene
from explorer.scene.storage.data import convert
from explorer.scene.storage.step_scenes import StoredScene, decode_step_scene
from explorer.ui.state.store import Store
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.form import stack
from explorer.ui.widgets.text import heading, plain_label
from explorer.ui.window.extension import Extension
from explorer.view.controls import require_valid
from explorer.view.view import View


def example_of(term: Term) -> tuple[Scene, View]:
    """Raises an InputError if it needs an algorithm that is not there."""
    view = convert(term.view, View, "the view")
    require_valid(view)
    return decode_step_scene(convert(term.example, StoredScene, "the example"), ()), view


class ExampleBar(QFrame):
    """Says what the example shows, and leads back. It is hidden while no example is on show."""

    def __init__(self, store: Store, extensions: Sequence[Extension]) -> None:
        super().__init__()
        self._store, self._extensions = store, extensions
        self.term: Term | None = None
        self._history: History | None = None
        self.setProperty("role", "strip")
        self.look, self.text = heading(""), plain_label(wrap=True)
        self.look.setWordWrap(True)
        self.back = button("Back to my work", "Your own work is as you left it.", store.come_back)
        warning = plain_label("Changes here are not kept.", quiet=True)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 4, 10, 6)
        layout.addWidget(stack(self.look, self.text, spacing=2), 1)
        layout.addWidget(stack(self.back, warning, spacing=2))
        store.replaced.connect(self._follow)
        self.hide()

    def show_term(self, term: Term) -> None:
        store = self._store
        try:
            scene, view = example_of(term)
        except InputError as error:
            store.told.emit(str(error))
            return
        if not all(each.confirm_leaving() for each in self._extensions):
            return
        if self.term is None:
            store.come_back()
        self.term, self._history = term, History(scene)
        self.look.setText(f"Example: {term.title}. {term.look}")
        self.text.setText(term.text)
        store.visit(self._history, replace(view, widths=store.own_view.widths))

    def _follow(self) -> None:
        if self._store.history is not self._history:
            self.term = self._history = None
        self.setVisible(self.term is not None)
