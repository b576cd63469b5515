"""An unexpected exception becomes a message and a log entry, and the work stays."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Signal

from explorer.ui.widgets.text import shortened

log = logging.getLogger("explorer")


class Failures(QObject):
    happened = Signal(str)

    def __init__(self, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.path = folder / "errors.log"
        self._handler = RotatingFileHandler(self.path, "a", 1_000_000, 1, "utf-8", delay=True)
        self._handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(self._handler)
        self._last = ""

    def catch(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """For `sys.excepthook`."""
        self.report(error)

    def report(self, error: BaseException) -> None:
        cause = shortened(f"{type(error).__name__}: {error}", 120)
        if cause == self._last:  # one that comes of painting would otherwise repeat for ever
            return
        self._last = cause
        try:
            log.error("Unexpected exception", exc_info=error)
            where = f" The details are in {self.path}."
        except OSError:
            where = ""
        self.happened.emit(f"Something went wrong ({cause}). Your points are safe.{where}")

    def close(self) -> None:
        log.removeHandler(self._handler)
        self._handler.close()
