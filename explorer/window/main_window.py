"""The main window: puts the parts together, and looks after its title, theme and closing."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QVBoxLayout, QWidget

from explorer.panels.data.class_bar import ClassBar
from explorer.panels.lessons.strip import LessonStrip
from explorer.panels.model.panel import MODEL_CONTROLS
from explorer.qt.application import NAME, apply_theme, system_is_dark
from explorer.qt.markers import named_icon
from explorer.qt.store import Store
from explorer.qt.text import shortened
from explorer.qt.theme import Theme, presenting_scale
from explorer.qt.worker import WorkerPool
from explorer.scene.history import History
from explorer.scene.scene import Scene
from explorer.window.authoring import LessonAuthor
from explorer.window.exports import Exporter
from explorer.window.failures import Failures
from explorer.window.lessons import LessonPlayer
from explorer.window.menus import Menus
from explorer.window.opening import Opener
from explorer.window.preferences import Preferences
from explorer.window.recovery import RecoveryBar
from explorer.window.saving import Saver
from explorer.window.status import StatusBar
from explorer.window.workspace import Workspace

_FIRST_SIZE = QSize(1280, 800)
_ON_TOOLBAR = ("tools", "classes")
_PRESENTED = frozenset({*_ON_TOOLBAR, *MODEL_CONTROLS})


class MainWindow(QMainWindow):
    work_changed = Signal()  # the scene or the lesson being written, or whether they are saved

    def __init__(self, scene: Scene, folder: Path, synchronous: bool = False) -> None:
        """`folder` holds the preferences, autosaves and log."""
        super().__init__()
        with suppress(OSError):  # autosaving will say so
            folder.mkdir(parents=True, exist_ok=True)
        self.preferences = Preferences(folder)
        self.theme_name: str = self.preferences.get("theme", "system")
        self.presenting = False
        self.threads_ended = True
        self._state_before_presenting = self.windowState()
        self.store = store = Store(scene, WorkerPool(self, synchronous), self._theme())
        self.failures = Failures(folder, self)
        self.workspace, self.classes = Workspace(store), ClassBar(store)
        self.strip, self.status = LessonStrip(store), StatusBar(store)
        self.lessons, self.author = LessonPlayer(self), LessonAuthor(self)
        self.opener, self.saver, self.exporter = Opener(self), Saver(self), Exporter(self)
        self.recovery = RecoveryBar(self)
        self.menus = Menus(self)
        self._lay_out()
        apply_theme(self._theme())  # last, or each widget is styled again whenever it is moved
        self._connect()
        self._show_title()

    def _lay_out(self) -> None:
        centre = QWidget()
        rows = QVBoxLayout(centre)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setSpacing(0)
        rows.addWidget(self.recovery)
        rows.addWidget(self.workspace, 1)
        rows.addWidget(self.strip)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.setWindowIcon(named_icon("app", Theme()))
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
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
        store.changed.connect(self.work_changed)
        self.work_changed.connect(self._show_title)
        self.lessons.moved.connect(self._show_title)
        self.lessons.moved.connect(self._show_bars)
        store.workers.failed.connect(self.failures.report)
        self.failures.happened.connect(self._survive)
        workspace.data.sample_wanted.connect(opener.open_sample)
        workspace.data.shape_wanted.connect(opener.generate)
        workspace.area.banner.import_wanted.connect(opener.read_again)
        workspace.inspector.test_file_wanted.connect(opener.choose_test_file)
        for canvas in workspace.area.canvases:
            canvas.pointed.connect(self.status.place.setText)
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def start(self) -> None:
        self.show()
        self.workspace.restore_widths()
        self.store.derive()

    @property
    def own(self) -> History:
        """The user's own work, even while a lesson has put it aside."""
        put_aside = self.lessons.put_aside
        return self.store.history if put_aside is None else put_aside.history

    @property
    def usual_controls(self) -> frozenset[str] | None:
        """Those shown outside a lesson."""
        return _PRESENTED if self.presenting else None

    def start_afresh(self) -> None:
        """After other work was opened: a tool that it has no use for is put down."""
        if not self.menus.actions[f"tool-{self.store.mode.tool}"].isEnabled():
            self.store.set_mode(tool="point")

    def _show_title(self) -> None:
        history, lesson = self.store.history, self.lessons.playing
        name = history.path.name if history.path else history.scene.data.name
        mark = "•" if history.unsaved and lesson is None else ""
        name = shortened(lesson.title if lesson else name, 80).replace("[*]", "[ *]")
        self.setWindowTitle(f"{mark}{name} – {NAME}")

    def _survive(self, message: str) -> None:
        self.store.told.emit(message)
        self.recovery.keep_now()

    def _theme(self) -> Theme:
        dark = self.theme_name == "dark" or (self.theme_name != "light" and system_is_dark())
        return Theme(dark, presenting_scale(self.screen().size()) if self.presenting else 1.0)

    def _restyle(self) -> None:
        apply_theme(self._theme())
        self.store.set_theme(self._theme())

    def choose_theme(self, name: str) -> None:
        self.theme_name = name
        self.preferences.set("theme", name)
        self._restyle()

    def present(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        self.presenting = presenting
        if self.lessons.playing is None:
            self.store.set_mode(controls=self.usual_controls)
        self._show_bars()
        self._restyle()
        if presenting:
            self._state_before_presenting = self.windowState()
            self.showFullScreen()
        else:
            self.setWindowState(self._state_before_presenting)

    def _show_bars(self) -> None:
        """A presented lesson needs the height."""
        bare = self.presenting and self.lessons.playing is not None
        self.menuBar().setVisible(not self.presenting)
        self.status.setVisible(not bare)
        self.menus.toolbar.setVisible(not bare or any(map(self.store.mode.shows, _ON_TOOLBAR)))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.acceptProposedAction()
            self.opener.open_path(Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(part.confirm_discard() for part in (self.exporter, self.saver, self.author)):
            event.ignore()
            return
        self.present(False)
        self._remember_layout()
        for dialog in self.findChildren(QDialog):
            dialog.hide()  # or it would stay on screen once `explorer.show` has returned
        self.shut_down()

    def shut_down(self) -> None:
        self.store.blockSignals(True)  # panels tidy up as they go, when others may be gone already
        self.threads_ended = self.store.workers.shutdown()
        self.recovery.finish()
        self.failures.close()

    def _remember_layout(self) -> None:
        put_aside = self.lessons.put_aside
        self.preferences.set("geometry", self.saveGeometry())
        for part, shown in (put_aside or self.workspace).wanted.items():
            self.preferences.set(f"show-{part}", shown)
        for side, width in enumerate(self.workspace.widths):
            self.preferences.set(f"width-{side}", width)
