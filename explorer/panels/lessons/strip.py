"""The strip under the canvas that tells a lesson's step, with live figures, and marks answers."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy

from explorer.lessons.checks import Judgement, judge
from explorer.lessons.figures import filled, unfilled
from explorer.lessons.lesson import Lesson, Step
from explorer.qt.controls import button, row
from explorer.qt.form import stack
from explorer.qt.panel import Panel
from explorer.qt.store import Store
from explorer.qt.text import paragraph, plain_label, say, shortened
from explorer.qt.worker import Task, Worker
from explorer.scene.fit import Fit, fit_scene
from explorer.scene.scene import Scene

_MOST_CHARACTERS = 1200  # more would crowd out the canvas


class LessonStrip(Panel):
    stepped = Signal(int)
    left = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store, store.changed, store.fitted)
        self.setProperty("role", "strip")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.column.setContentsMargins(14, 6, 10, 6)
        self.title, self.place = plain_label(), plain_label(quiet=True)
        self.title.setProperty("role", "title")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.back = button("Back", "The step before (PageUp).", self._back)
        self.next = button("Next", "The next step (PageDown).", self._next)
        self.leave = button("Leave", "Ends the lesson, and brings your own work back.", self._leave)
        self.text, self.prompt, self.verdict = (paragraph(r) for r in ("lesson", "title", "lesson"))
        # In the corner, the buttons stay under the pointer from step to step.
        buttons = stack(self.place, row(self.back, self.next, self.leave), spacing=3)
        across = QHBoxLayout()
        across.setSpacing(20)
        across.addWidget(stack(self.title, self.text, self.prompt, self.verdict, spacing=3), 1)
        across.addWidget(buttons, 0, Qt.AlignmentFlag.AlignBottom)
        self.column.addLayout(across)
        self._step: Step | None = None
        self.solved = False
        self._worker = Worker(store.workers, "Filling in the figures", delay=0.05)
        self._worker.done.connect(self._show)
        self.hide()

    def show_step(self, lesson: Lesson, index: int) -> None:
        self._step = step = lesson.steps[index]
        self._worker.cancel()
        self.title.setText(shortened(step.title or lesson.title, 100))
        self.place.setText(f"Step {index + 1} of {len(lesson.steps)}")
        self.back.setEnabled(index > 0)
        self.next.setEnabled(index + 1 < len(lesson.steps))
        say(self.prompt, step.question.prompt[:_MOST_CHARACTERS] if step.question else "")
        self._show((unfilled(step.text), None))
        self.show()

    def show_nothing(self) -> None:
        self._step = None
        self._worker.cancel()
        self.hide()

    def refresh(self) -> None:
        store, step = self.store, self._step
        scene = store.scene
        fitted = [(fit.problem.data, fit.problem.features, fit.settings) for fit in store.fits]
        if step is not None and fitted == [(scene.data, scene.features, m) for m in scene.models]:
            key = (step, replace(scene, view=None), store.fits)
            self._worker.request(key, partial(_read, *key))
        self._colour_verdict()

    def _show(self, reading: tuple[str, Judgement | None]) -> None:
        text, judgement = reading
        say(self.text, text[:_MOST_CHARACTERS])
        self.solved = judgement is not None and judgement.solved
        sentence = ("✓ " if self.solved else "") + judgement.sentence if judgement else " "
        asked = self._step is not None and self._step.question is not None
        say(self.verdict, sentence[:_MOST_CHARACTERS] if asked else "")
        self._colour_verdict()

    def _colour_verdict(self) -> None:
        theme = self.store.theme
        self.verdict.setStyleSheet(f"color: {theme.visited if self.solved else theme.quiet};")

    def _back(self) -> None:
        self.stepped.emit(-1)

    def _next(self) -> None:
        self.stepped.emit(1)

    def _leave(self) -> None:
        self.left.emit()


def _read(
    step: Step, scene: Scene, earlier: tuple[Fit, ...], task: Task
) -> tuple[str, Judgement | None]:
    fits = fit_scene(scene, earlier, task.progress)
    text = filled(step.text, scene, fits, task.progress)
    if step.question is None:
        return text, None
    return text, judge(step.question, step.scene, scene, fits, task.progress)
