"""A title that opens and closes a part of a panel."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QToolButton, QVBoxLayout, QWidget

from explorer.ui.state.store import Store
from explorer.ui.widgets.form import order_tabs
from explorer.ui.widgets.ids import set_id
from explorer.ui.widgets.text import describe


class CollapsibleSection(QWidget):
    """It is open or closed as the view's `sections` say, and a click on its title edits those.

    In a tab, it takes no room unless the view mentions it or offers "sections".
    """

    def __init__(
        self,
        store: Store,
        name: str,
        title: str,
        tip: str,
        content: QWidget | Callable[[], QWidget],
        opened: bool = False,
    ) -> None:
        """`name` is its stable id. It is `opened` while the view does not mention it.

        A function in place of the `content` is called when that is first needed.
        """
        super().__init__()
        self._store, self.name, self._content, self._usually_open = store, name, content, opened
        set_id(self, name)
        self._button = QToolButton()
        self._button.setText(title)
        self._button.setCheckable(True)
        self._button.setProperty("role", "section")
        self._button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        describe(self._button, title, tip)
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self._button)
        if isinstance(content, QWidget):
            layout.addWidget(content)
        self._button.toggled.connect(self.set_open)
        for signal in (store.layout_changed, store.mode_changed):
            signal.connect(self._draw)
        self._draw()

    @property
    def content(self) -> QWidget:
        if not isinstance(self._content, QWidget):
            self._content = self._content()
            self._layout.addWidget(self._content)
            order_tabs(self)
            self._content.setVisible(self.is_open)
        return self._content

    @property
    def is_open(self) -> bool:
        return self._offered and self._store.view.sections.get(self.name, self._usually_open)

    @property
    def _offered(self) -> bool:
        view, holder = self._store.view, self.parentWidget()
        if view.shows("sections") or self.name in view.sections:
            return True
        while holder is not None and not isinstance(holder, QTabWidget):
            holder = holder.parentWidget()
        return holder is None

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def set_open(self, opened: bool) -> None:
        if opened != self.is_open:
            self._store.edit_view(sections=self._store.view.sections | {self.name: opened})

    def suggest(self, opened: bool, insist: bool) -> None:
        """Open or close it for the user. Only with `insist` does that overrule the view."""
        if insist or (self._offered and self.name not in self._store.view.sections):
            self.set_open(opened)

    def _draw(self) -> None:
        opened = self.is_open
        self._button.setVisible(self._offered)
        with QSignalBlocker(self._button):
            self._button.setChecked(opened)
        self._button.setArrowType(Qt.ArrowType.DownArrow if opened else Qt.ArrowType.RightArrow)
        if isinstance(self._content, QWidget) or (opened and self.isVisible()):
            self.content.setVisible(opened)
