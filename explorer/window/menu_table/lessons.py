"""The Lessons menu."""

from typing import TYPE_CHECKING

from explorer.lessons.file import bundled_lessons
from explorer.window.actions import Action, Menu

if TYPE_CHECKING:
    from explorer.window.main_window import MainWindow


def _in_lesson(w: "MainWindow") -> bool:
    return w.lessons.playing is not None


def lessons_menu() -> Menu:
    def lesson(number: int, name: str, title: str) -> Action:
        return Action(
            f"lesson-{number}", f"{number}. {title}", lambda w: w.lessons.play_bundled(name)
        )

    def step(name: str, title: str, by: int, *keys: str) -> Action:
        return Action(
            name,
            title,
            lambda w: w.lessons.step_by(by),
            keys,
            enabled=lambda w: w.lessons.can_step_by(by),
        )

    return Menu(
        "&Lessons",
        (
            *(lesson(number, *named) for number, named in enumerate(bundled_lessons(), start=1)),
            None,
            step("next-step", "Next step", 1, "PgDown"),
            step("previous-step", "Previous step", -1, "PgUp"),
            step("restart-step", "Start this step again", 0),
            Action(
                "leave-lesson", "Leave the lesson", lambda w: w.lessons.leave(), enabled=_in_lesson
            ),
            None,
            Action("open-lesson", "Open lesson…", lambda w: w.opener.choose_lesson()),
            Action(
                "add-step", "Add this scene as a step", lambda w: w.author.add_step(), ("Ctrl+L",)
            ),
            Action("edit-lesson", "Edit lesson…", lambda w: w.author.edit()),
        ),
    )
