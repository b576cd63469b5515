"""The Lessons menu."""

from explorer.lessons.file import bundled_lessons
from explorer.qt.actions import Action, Menu
from explorer.window.authoring import LessonAuthor
from explorer.window.lessons import LessonPlayer
from explorer.window.opening import Opener


def lessons_menu(player: LessonPlayer, author: LessonAuthor, opener: Opener) -> Menu:
    def _in_lesson() -> bool:
        return player.playing is not None

    def lesson(number: int, name: str, title: str) -> Action:
        return Action(f"lesson-{number}", f"{number}. {title}", lambda: player.play_bundled(name))

    def step(name: str, title: str, by: int, *keys: str) -> Action:
        return Action(
            name,
            title,
            lambda: player.step_by(by),
            keys,
            enabled=lambda: player.can_step_by(by),
        )

    return Menu(
        "&Lessons",
        (
            *(lesson(number, *named) for number, named in enumerate(bundled_lessons(), start=1)),
            None,
            step("next-step", "Next step", 1, "PgDown", "Ctrl+Down"),
            step("previous-step", "Previous step", -1, "PgUp", "Ctrl+Up"),
            step("restart-step", "Start this step again", 0),
            Action("leave-lesson", "Leave the lesson", lambda: player.leave(), enabled=_in_lesson),
            None,
            Action("open-lesson", "Open lesson…", lambda: opener.choose_lesson()),
            Action("add-step", "Add this scene as a step", lambda: author.add_step(), ("Ctrl+L",)),
            Action("edit-lesson", "Edit lesson…", lambda: author.edit()),
        ),
    )
