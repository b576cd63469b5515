"""The main window: puts the parts together, and looks after its title and closing."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QContextMenuEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QVBoxLayout, QWidget

from explorer.scene.scene import Scene
from explorer.teaching.editor.author import LessonAuthor
from explorer.teaching.marker.marker import Marker
from explorer.teaching.menu import lessons_menu
from explorer.teaching.player.homework_keeper import HomeworkKeeper
from explorer.teaching.player.player import LessonPlayer
from explorer.teaching.player.strip import LessonStrip
from explorer.ui.actions import Menu
from explorer.ui.application import NAME
from explorer.ui.jobs.worker import WorkerPool
from explorer.ui.panels.data.class_bar import ClassBar
from explorer.ui.state.store import Store
from explorer.ui.widgets.desktop import own_icon
from explorer.ui.widgets.text import shortened
from explorer.ui.window.copying import Copier
from explorer.ui.window.display import ON_TOOLBAR, Display
from explorer.ui.window.exports import Exporter
from explorer.ui.window.failures import Failures
from explorer.ui.window.help import help_menu
from explorer.ui.window.menu_table.data import data_menu
from explorer.ui.window.menu_table.edit import edit_menu
from explorer.ui.window.menu_table.file import file_menu
from explorer.ui.window.menu_table.model import model_menu
from explorer.ui.window.menu_table.view import view_menu
from explorer.ui.window.menus import Menus
from explorer.ui.window.opening import Opener
from explorer.ui.window.preferences import Preferences
from explorer.ui.window.recovery import RecoveryBar
from explorer.ui.window.saving import Saver
from explorer.ui.window.status import StatusBar
from explorer.ui.window.workspace import NARROW, Workspace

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
        self.strip, self.status = LessonStrip(store), StatusBar(store)
        self.lessons = LessonPlayer(store, workspace, self.strip)
        self.author = LessonAuthor(self, store, preferences, self.lessons)
        self.homework = HomeworkKeeper(self, store, preferences, self.lessons, self.strip)
        self.marker = Marker(self, store, preferences, self.lessons)
        self.saver = Saver(self, store, preferences)
        self.opener = Opener(self, store, preferences, workspace, self.lessons, self.saver)
        self.exporter = Exporter(self, store, preferences, workspace.area)
        self.copier = Copier(self, store, self.exporter)
        self.recovery = RecoveryBar(store, folder, self.opener, self.author)
        self.menus = Menus(self, store, self._menu_table(), self.classes, preferences)
        self._lay_out()
        self.display.style_widgets()  # last, or each widget is styled again whenever it is moved
        self._connect()
        self._show_title()

    def _menu_table(self) -> list[Menu]:
        store, workspace, opener, exporter = self.store, self.workspace, self.opener, self.exporter
        menus = [
            file_menu(store, opener, self.saver, exporter, self.copier, self.close),
            edit_menu(store, self.classes, opener, exporter, self.copier, self.display),
            data_menu(store, opener, workspace.data),
            model_menu(store, workspace),
            view_menu(store, workspace, self.display, self.lessons.stage.enlarger),
            lessons_menu(self.lessons, self.author, opener, self.homework, self.marker),
        ]
        return [*menus, help_menu(self, menus)]

    def _lay_out(self) -> None:
        centre = QWidget()
        rows = QVBoxLayout(centre)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setSpacing(0)
        rows.addWidget(self.recovery)
        rows.addWidget(self.lessons.stage, 1)
        rows.addWidget(self.strip)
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
        workspace.wanted = {part: get(f"show-{part}", on) for part, on in workspace.wanted.items()}
        workspace.widths = [get(f"width-{side}", w) for side, w in enumerate(workspace.widths)]
        workspace.arrange()
        workspace.area.active.setFocus()

    def _connect(self) -> None:
        store, workspace, opener = self.store, self.workspace, self.opener
        store.work_changed.connect(self._show_title)
        self.lessons.moved.connect(self._show_title)
        self.lessons.moved.connect(self._show_bars)
        store.workers.failed.connect(self.failures.report)
        self.failures.happened.connect(self._survive)
        workspace.data.sample_wanted.connect(opener.open_sample)
        workspace.data.shape_wanted.connect(opener.generate)
        for canvas in workspace.area.canvases:
            canvas.pointed.connect(self.status.place.setText)
        self.lessons.moved.connect(self.menus.refresh)
        self.strip.offer_layers(self.menus.actions)
        self.menus.recent_chosen.connect(opener.open_path)
        self.display.presenting_changed.connect(self._follow_presenting)

    def start(self) -> None:
        self.show()
        self.workspace.restore_widths()
        self.store.derive()

    def _show_title(self) -> None:
        history, lesson = self.store.history, self.lessons.playing
        name = history.path.name if history.path else history.scene.data.name
        mark = "•" if history.unsaved and lesson is None else ""
        name = shortened(self.lessons.title or name, 80).replace("[*]", "[ *]")
        self.setWindowTitle(f"{mark}{name} – {NAME}")

    def _survive(self, message: str) -> None:
        self.store.told.emit(message)
        self.recovery.keep_now()
        self.homework.keep_now()

    def _follow_presenting(self) -> None:
        self.lessons.usual_controls = self.display.controls
        if self.lessons.playing is None:
            self.store.edit_view(controls=self.display.controls)
        self._show_bars()

    def _show_bars(self) -> None:
        """A presented lesson needs the height."""
        bare = self.display.presenting and self.lessons.playing is not None
        self.strip.layers.setVisible(bare)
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
        parts = (self.exporter, self.saver, self.author, self.homework, self.marker)
        if not all(
            (part is self.saver and handed_back) or part.confirm_discard() for part in parts
        ):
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
        self.homework.keep_now()
        self.failures.close()

    def _remember_layout(self) -> None:
        put_aside = self.lessons.put_aside
        self.preferences.set("geometry", self.saveGeometry())
        for part, shown in (put_aside or self.workspace).wanted.items():
            self.preferences.set(f"show-{part}", shown)
        for side, width in enumerate((put_aside or self.workspace).widths):
            self.preferences.set(f"width-{side}", width)
