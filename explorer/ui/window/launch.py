"""Opens the window and runs it until it is closed."""

import ctypes
import gc
import os
import platform
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from explorer.core.paths import same_file
from explorer.scene.opening import OPENING_SAMPLE, blank_scene, sample_scene
from explorer.scene.scene import Scene
from explorer.tables.options import ReadOptions
from explorer.ui.application import Application, application, require_display
from explorer.ui.own_folder import own_folder
from explorer.ui.widgets.desktop import show_own_icon
from explorer.ui.window.files.opening import Adjust
from explorer.ui.window.main_window import MainWindow

_M_ARENA_MAX = -8  # from glibc's malloc.h


def run_window(
    source: object,
    adjust: Adjust | None = None,
    options: ReadOptions | None = None,
    test_file: Path | None = None,
) -> int:
    """For the program itself: it may end the process. `test_file` is never written over.

    `source` is the path of a file, a scene, an extension's document, or None for the usual sample.
    """
    _share_one_heap()
    window = _open(source, adjust, options, test_file)
    if not window.threads_ended:
        # A thread inside libsvm cannot be stopped, and would crash the interpreter's clean-up.
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(0)
    return 0


def _share_one_heap() -> None:
    """glibc gives each thread its own heap, where freed memory is of no use to the others."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _open(
    source: object,
    adjust: Adjust | None,
    options: ReadOptions | None,
    test_file: Path | None,
) -> MainWindow:
    require_display()
    app = application()
    show_own_icon(app)
    if isinstance(source, Scene):
        scene = source
    else:
        scene = blank_scene() if isinstance(source, Path) else sample_scene(OPENING_SAMPLE)
    window = MainWindow(scene, own_folder())
    window.preferences.protect("the test file", partial(same_file, test_file))
    if isinstance(app, Application):
        app.file_opened.connect(window.opener.open_path)
    with interpreter_set_for(window):
        window.start()
        if isinstance(source, Path):
            window.opener.start_with(source, adjust, options)
        elif not isinstance(source, Scene | None):
            window.opener.open_document(source)
        app.exec()
    window.deleteLater()
    return window


@contextmanager
def interpreter_set_for(window: MainWindow) -> Iterator[None]:
    """All is put back afterwards, since `explorer.show` runs inside the user's own program."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    hook, interval, collecting = sys.excepthook, sys.getswitchinterval(), gc.isenabled()
    sys.excepthook = window.failures.catch
    sys.setswitchinterval(0.001)  # or every call into Qt would wait 5 ms for a busy worker
    bytes(16 << 20)  # once so large a block is freed, glibc keeps a picture's memory for the next
    collector = GarbageCollector()  # on a worker, it could destroy a widget there
    # Ctrl+C in the terminal closes the window, which asks about unsaved work.
    interrupt = signal.signal(signal.SIGINT, lambda *_: window.close())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, interrupt)
        collector.timer.stop()
        if collecting:
            gc.enable()
        sys.setswitchinterval(interval)
        sys.excepthook = hook
