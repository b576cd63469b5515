"""The main window: puts the parts together, and looks after its title and closing."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QDialog, QHBoxLayout, QMainWindow, QVBoxLayout, QWidget

from explorer.scene.scene import Scene
from explorer.ui.actions import Menu
from explorer.ui.application import NAME
from explorer.ui.jobs.worker import WorkerPool
from explorer.ui.panels.data.class_bar import ClassBar
from explorer.ui.state.store import Store
from explorer.ui.widgets.desktop import own_icon
from explorer.ui.widgets.text import shortened
from explorer.ui.window.display import ON_TOOLBAR, Display
from explorer.ui.window.enlarger import Enlarger
from explorer.ui.window.exporting.copying import Copier
from explorer.ui.window.exporting.exports import Exporter
from explorer.ui.window.extension import EXTENSIONS, Extension
from explorer.ui.window.failures import Failures
from explorer.ui.window.files.opening import Opener
from explorer.ui.window.files.recovery import RecoveryBar
from explorer.ui.window.files.saving import Saver
from explorer.ui.window.help.examples import ExampleBar
from explorer.ui.window.help.menu import help_menu
from explorer.ui.window.menu_table.data import data_menu
from explorer.ui.window.menu_table.edit import edit_menu
from explorer.ui.window.menu_table.file import file_menu
from explorer.ui.window.menu_table.model import model_menu
from explorer.ui.window.menu_table.view import view_menu
from explorer.ui.window.menus import Menus
from explorer.ui.window.preferences import Preferences
from explorer.ui.window.status import StatusBar
from explorer.ui.window.workspace import NARROW, Workspace, as_multiples, in_pixels
from explorer.view.controls import PARTS

_FIRST_SIZE = QSize(1280, 800)


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, scene: Scene, folder: Path, guest: bool = False) -> None:
        """`folder` holds the preferences, autosaves and log. A `guest` styles itself alone."""
        super().__init__()
        with suppress(OSError):  # autosaving will say so
            folder.mkdir(parents=True, exist_ok=True)
        self.threads_ended = True
        self.returns_points = False  # to `explorer.show`, so that closing loses none
        self.preferences = preferences = Preferences(folder)
        self.store = store = Store(scene, WorkerPool(self))
        self.display = Display(self, store, preferences, guest)
        self.failures = Failures(folder, self)
        self.workspace = workspace = Workspace(store)
        self.classes = ClassBar(store)
        self.status = StatusBar(store)
        self.stage, self.footer = QWidget(), QVBoxLayout()  # for extensions to add widgets to
        self.across = QHBoxLayout(self.stage)
        self.enlarger = Enlarger(store, workspace, self.stage)
        self.saver = Saver(self, store, preferences)
        self.extensions: list[Extension] = []
        self.opener = Opener(self, store, preferences, workspace, self.saver, self.extensions)
        self.exporter = Exporter(self, store, preferences, workspace.area)
        self.copier = Copier(self, store, self.exporter)
        self.extensions += [make(self) for make in EXTENSIONS]
        self.recovery = RecoveryBar(store, folder, self.opener, self.extensions)
        self.examples = ExampleBar(store, self.extensions)
        self.menus = Menus(self, store, self._menu_table(), self.classes, preferences)
        self._lay_out()
        self.display.style_widgets()  # last, or each widget is styled again whenever it is moved
        self._connect()
        self._show_title()

    def _menu_table(self) -> list[Menu]:
        store, workspace, opener, exporter = self.store, self.workspace, self.opener, self.exporter
        menus = [
            file_menu(store, opener, self.saver, exporter, self.copier, self.close),
            edit_menu(
                store, self.classes, opener, exporter, self.copier, self.display, self.examples
            ),
            data_menu(store, opener, workspace.data),
            model_menu(store, workspace),
            view_menu(store, workspace, self.display, self.enlarger),
            *(menu for extension in self.extensions for menu in extension.menus()),
        ]
        return [*menus, help_menu(self, store, self.examples, menus)]

    def _lay_out(self) -> None:
        centre = QWidget()
        rows = QVBoxLayout(centre)
        for layout in (rows, self.across):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        self.across.addWidget(self.workspace, 1)
        rows.addWidget(self.recovery)
        rows.addWidget(self.stage, 1)
        rows.addWidget(self.examples)
        rows.addLayout(self.footer)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.setWindowIcon(own_icon())
        self.setAcceptDrops(True)
        if not self.restoreGeometry(self.preferences.get("geometry", QByteArray())):
            room = self.screen().availableSize()
            self.resize(room.boundedTo(_FIRST_SIZE))
            if room.height() < _FIRST_SIZE.height() + 50:  # the title bar needs room too
                self.setWindowState(Qt.WindowState.WindowMaximized)
        workspace, get = self.workspace, self.preferences.get
        usual = self.store.view.parts
        self.store.edit_view(
            parts=frozenset(part for part in PARTS if get(f"show-{part}", part in usual)),
            widths=as_multiples(
                *(get(f"width-{side}", w) for side, w in enumerate(workspace.widths))
            ),
        )
        workspace.area.active.setFocus()

    def _connect(self) -> None:
        store, workspace, opener = self.store, self.workspace, self.opener
        store.work_changed.connect(self._show_title)
        for signal in (store.replaced, *(each.changed for each in self.extensions)):
            for slot in (self._show_title, self._show_bars, self.menus.refresh):
                signal.connect(slot)
        store.workers.failed.connect(self.failures.report)
        self.failures.happened.connect(self._survive)
        workspace.data.sample_wanted.connect(opener.open_sample)
        workspace.data.shape_wanted.connect(opener.generate)
        workspace.area.pointed.connect(self.status.place.setText)
        self.menus.recent_chosen.connect(opener.open_path)
        self.display.presenting_changed.connect(self._follow_presenting)

    def start(self) -> None:
        self.show()
        self.workspace.restore_widths()
        self.store.derive()

    def layer_actions(self) -> list[QAction]:
        """The View menu's switches for the layers that apply at present."""
        actions = self.menus.actions.items()
        return [each for name, each in actions if name.startswith("layer-") and each.isEnabled()]

    def _show_title(self) -> None:
        history = self.store.history
        name = history.path.name if history.path else history.scene.data.name
        mark = "•" if history.unsaved and self.store.put_aside is None else ""
        name = next((each.title for each in self.extensions if each.title), name)
        name = shortened(name, 80).replace("[*]", "[ *]")
        self.setWindowTitle(f"{mark}{name} – {NAME}")

    def _survive(self, message: str) -> None:
        self.store.told.emit(message)
        self.recovery.keep_now()
        for extension in self.extensions:
            extension.keep_now()

    def _follow_presenting(self) -> None:
        self.store.edit_own_view(controls=self.display.controls)
        self._show_bars()

    def _show_bars(self) -> None:
        """A scene that is visited while presenting gets all the height."""
        bare = self.display.presenting and self.store.put_aside is not None
        self.menuBar().setVisible(not self.display.presenting)
        self.status.setVisible(not bare)
        self.menus.toolbar.setVisible(not bare or any(map(self.store.view.shows, ON_TOOLBAR)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.menus.show_titles(self.width() >= NARROW)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.copier.offer_menu(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.acceptProposedAction()
            self.opener.open_path(Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        handed_back = self.returns_points and self.store.own.path is None
        parts = [self.exporter.confirm_discard]
        if not handed_back:
            parts.append(self.saver.confirm_discard)
        parts += [extension.confirm_discard for extension in self.extensions]
        if not all(confirm() for confirm in parts):
            event.ignore()
            return
        self.display.present(False)
        self._remember_layout()
        for dialog in self.findChildren(QDialog):
            dialog.hide()  # or it would stay on screen once `explorer.show` has returned
        self.shut_down()
        self.closed.emit()

    def shut_down(self) -> None:
        self.store.blockSignals(True)  # panels tidy up as they go, when others may be gone already
        self.threads_ended = self.store.workers.shutdown()
        self.recovery.finish()
        for extension in self.extensions:
            extension.keep_now()
        self.failures.close()

    def _remember_layout(self) -> None:
        view = self.store.own_view
        self.preferences.set("geometry", self.saveGeometry())
        for part in PARTS:
            self.preferences.set(f"show-{part}", part in view.parts)
        for side, width in enumerate(in_pixels(view.widths)):
            self.preferences.set(f"width-{side}", width)
