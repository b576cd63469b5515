"""Takes the points, the picture and the script out of the window."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from explorer.core.errors import InputError
from explorer.core.progress import at_start
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.ui.canvas.offscreen.animation import Animation
from explorer.ui.canvas.offscreen.export import (
    FinishedPicture,
    PictureLayout,
    layout_for,
    sampling_ratio,
)
from explorer.ui.jobs.task import Job, Task
from explorer.ui.jobs.worker import Worker
from explorer.ui.state.store import Store
from explorer.ui.widgets.dialogs import ask, tell
from explorer.ui.widgets.pictures import VECTOR_SUFFIXES, painted_image, save_gif, save_picture
from explorer.ui.window.exporting.picture_dialog import PictureDialog, PictureOptions
from explorer.ui.window.files.saving import CANCEL
from explorer.ui.window.preferences import Preferences

_PICTURE_HEIGHT = 1080
_GIF_HEIGHT = 600
_FINISH, _ABANDON = "Finish, then quit", "Quit now"


class _Export(Worker):
    """One export. Each has a worker of its own, so that starting another does not cancel it."""

    ended = Signal(bool)  # whether it succeeded

    def __init__(
        self, window: QWidget, store: Store, title: str, then: Callable[[Any], str | None]
    ) -> None:
        super().__init__(store.workers, title)
        self._window, self._store, self._then = window, store, then
        self.done.connect(self._finish)
        self.refused.connect(self._refuse)

    def _finish(self, result: object) -> None:
        """`then` returns what to announce, or None while more is to come."""
        try:
            message = self._then(result)
        except InputError as error:
            self._refuse(str(error))
            return
        if message:
            self._store.announced.emit(message)
        if message is not None:
            self.retire()
            self.ended.emit(True)

    def _refuse(self, reason: str) -> None:
        if reason == self.cancelled_text:
            self._store.announced.emit(reason)
        else:
            tell(self._window, reason)
        self.retire()
        self.ended.emit(False)


class Exporter(QObject):
    def __init__(
        self, window: QWidget, store: Store, preferences: Preferences, area: QWidget
    ) -> None:
        """Pictures take the shape of `area`."""
        super().__init__(window)
        self._window, self._store, self._preferences, self._area = window, store, preferences, area
        self._unfinished = 0
        self._then_quit = False

    def _run(self, title: str, job: Job, then: Callable[[Any], str | None]) -> None:
        self._start(_Export(self._window, self._store, title, then), job)

    def _write(self, title: str, job: Job) -> str:
        """It offers no Cancel, since the file would be written all the same."""
        export = _Export(self._window, self._store, title, _announce)
        export.cancellable = False
        self._start(export, job)
        return ""

    def _start(self, export: _Export, job: Job) -> None:
        export.ended.connect(self._ended)
        self._unfinished += 1
        export.request(object(), job)

    def _ended(self, succeeded: bool) -> None:
        self._unfinished -= 1
        self._then_quit &= succeeded
        if self._then_quit and not self._unfinished:
            self._then_quit = False
            self._window.close()

    def confirm_discard(self) -> bool:
        """Whether every export has ended, or is given up."""
        if not self._unfinished:
            return True
        self._then_quit = False
        answer = ask(self._window, "An export has not finished.", (_FINISH, _ABANDON, CANCEL))
        self._then_quit = answer == _FINISH and self._unfinished > 0
        return answer != CANCEL and not self._then_quit

    def choose_file(self, title: str, ending: str, *suffixes: str) -> Path | None:
        name = f"{Path(self._store.scene.data.name).stem} {ending}".strip()
        return self._preferences.file_to_save(self._window, title, name, *suffixes)

    def choose_picture(
        self, title: str, size: QSize, charts: Sequence[str] = ()
    ) -> tuple[Path, PictureOptions] | None:
        """`charts` are the names of those to choose among, if it is a chart that is saved."""
        dark = self._store.theme.dark
        options = PictureDialog(self._window, title, size, dark, self._preferences, charts).answer()
        if options is None:
            return None
        path = self.choose_file(
            title, charts[options.chart].lower() if charts else "", options.suffix
        )
        return None if path is None else (path, options)

    def _as_shown(self, height: int) -> QSize:
        """Of the shape that the canvas has on screen."""
        area = self._area
        return QSize(round(height * min(2.5, max(0.8, area.width() / area.height()))), height)

    def _layout(
        self, size: QSize, dark: bool, vector: bool = False, still: bool = True
    ) -> PictureLayout:
        """A `still` picture shows the fold that is being stepped through."""
        store = self._store
        highlights = store.highlights if still else replace(store.highlights, fold=None)
        layout = layout_for(
            highlights.shown_scene(store.scene), size, sampling_ratio(size, vector), dark
        )
        highlights = replace(highlights, selection=layout.highlights.selection)
        return replace(layout, highlights=highlights, hidden=store.hidden)

    def points(self, predictions: bool, new_only: bool = False) -> None:
        path = self.choose_file("Export points", "predicted" if predictions else "points", ".csv")
        if path is None:
            return
        store, scene = self._store, self._store.scene

        def write(names: list[str] | None) -> str:
            return self._write(
                "Writing the points", partial(_write_points, path, scene, names, new_only)
            )

        if predictions:
            self._run("Predicting", partial(_predicted, scene, store.fits, store.view.side), write)
        else:
            write(None)

    def picture(self) -> None:
        if chosen := self.choose_picture("Export picture", self._as_shown(_PICTURE_HEIGHT)):
            path, options = chosen
            layout = self._layout(
                options.size, options.dark, path.suffix.lower() in VECTOR_SUFFIXES
            )
            self._draw(layout, partial(_save_finished, path))

    def report(self) -> None:
        from explorer.ui.window.report.contents import Report, report_of
        from explorer.ui.window.report.dialog import ReportDialog
        from explorer.ui.window.report.document import picture_size, save_report

        store = self._store
        if not ReportDialog(self._window, store).exec():
            return
        if (path := self.choose_file("Export report", "report", ".pdf", ".html")) is None:
            return
        scene, fits, varied = store.scene, store.fits, str(store.view.choices.get("curve-against"))
        layout = self._layout(QSize(*picture_size(scene)), False)

        def work_out(task: Task) -> Report:
            return report_of(
                layout.picture(scene, fits, at_start(task.progress)), varied, task.progress
            )

        def save(report: Report) -> str:
            save_report(path, report)
            return _announce(path)

        self._run("Writing the report", work_out, save)

    def copy_picture(self) -> None:
        self._draw(
            self._layout(self._as_shown(_PICTURE_HEIGHT), self._store.theme.dark), _copy_finished
        )

    def _draw(self, layout: PictureLayout, then: Callable[[FinishedPicture], str]) -> None:
        scene, fits = self._store.scene, self._store.fits
        self._run(
            "Drawing the picture", lambda task: layout.picture(scene, fits, task.progress), then
        )

    def copy_script(self) -> None:
        self._run(
            "Writing the script", partial(_script, self._store.scene, self._store.fits), _copy
        )

    def gif(self, animation: Animation) -> None:
        """Frames are worked out on a worker, painted here, and then packed on a worker."""
        if missing := animation.missing(self._store.scene):
            self._store.told.emit(missing)
            return
        path = self.choose_file("Export animation", animation.name, ".gif")
        if path is None:
            return
        store, images = self._store, list[QImage]()
        given = (
            self._layout(self._as_shown(_GIF_HEIGHT), store.theme.dark, still=False),
            store.scene,
            store.fits,
            store.view.side,
        )
        painted = threading.Semaphore(0)

        def work_out(task: Task) -> None:
            for picture in animation.frames(*given, task.progress):
                task.publish(picture)
                # A queue of frames would be painted in one go, with the window frozen.
                while not painted.acquire(timeout=0.05):
                    task.progress(task.share)

        def paint(picture: FinishedPicture | None) -> str | None:
            if picture is not None:
                try:
                    images.append(painted_image(picture.paint, picture.size))
                finally:
                    painted.release()
                return None
            return self._write(
                "Writing the GIF", partial(_write_gif, path, images, animation.milliseconds)
            )

        self._run("Drawing the frames", work_out, paint)


def _announce(path: Path) -> str:
    return f"Wrote {path.name}."


def _predicted(scene: Scene, earlier: tuple[Fit, ...], side: int, task: Task) -> list[str]:
    fit = fit_scene(scene, earlier, task.progress)[side]
    if fit.model is None:
        raise InputError(f"There are no predictions. {fit.hint}")
    return fit.predicted_names(task.progress)


def _write_points(
    path: Path, scene: Scene, names: list[str] | None, new_only: bool, task: Task
) -> Path:
    from explorer.tables.writing import write_csv

    data = scene.data
    if new_only and names is not None:
        rows = np.flatnonzero(~data.labelled)
        data, names = data.take(rows), [names[row] for row in rows]
        filled = tuple(column for column in data.columns if not column.missing().all())
        data = replace(data, columns=filled, label=None)
    write_csv(path, data, names)
    return path


def _write_gif(path: Path, images: list[QImage], milliseconds: int, task: Task) -> Path:
    save_gif(path, images, milliseconds)
    return path


def _save_finished(path: Path, picture: FinishedPicture) -> str:
    save_picture(path, picture.paint, picture.size)
    return _announce(path)


def _copy_finished(picture: FinishedPicture) -> str:
    QApplication.clipboard().setImage(painted_image(picture.paint, picture.size))
    return "The picture is on the clipboard."


def _script(scene: Scene, fits: tuple[Fit, ...], task: Task) -> str:
    from explorer.script.program import python_script

    return python_script(scene, fits, task.progress)


def _copy(script: str) -> str:
    QApplication.clipboard().setText(script)
    return "The script is on the clipboard."
