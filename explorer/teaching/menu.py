"""The Lessons menu."""

from collections.abc import Callable

from explorer.teaching.editor.author import LessonAuthor
from explorer.teaching.lessons.file import HOMEWORK, LECTURE, bundled_lessons
from explorer.teaching.marker.marker import Marker
from explorer.teaching.player.homework_keeper import HomeworkKeeper
from explorer.teaching.player.player import LessonPlayer
from explorer.ui.actions import Action, Menu
from explorer.ui.widgets.text import literal


def lessons_menu(
    player: LessonPlayer,
    author: LessonAuthor,
    homework: HomeworkKeeper,
    marker: Marker,
    choose_lesson: Callable[[], None],
) -> Menu:
    def in_lesson() -> bool:
        return player.playing is not None

    def bundled(key: object, name: str, title: str) -> Action:
        return Action(f"lesson-{key}", literal(title), lambda: player.play_bundled(name))

    def click(name: str, title: str, by: int, *keys: str) -> Action:
        return Action(
            name, title, lambda: player.click(by), keys, enabled=lambda: player.can_click(by)
        )

    def skip(name: str, title: str, by: int, *keys: str) -> Action:
        return Action(
            name,
            title,
            lambda: player.go_to(player.index + by),
            keys,
            enabled=lambda: player.can_skip(by),
        )

    short = enumerate(bundled_lessons(), start=1)
    moves = (
        click("next-step", "Next: reveal, walk or go on", 1, "PgDown", "Ctrl+Down"),
        click("previous-step", "Back", -1, "PgUp", "Ctrl+Up"),
        skip("skip-step", "Skip to the next step", 1, "Shift+PgDown", "Ctrl+Shift+Down"),
        skip("skip-back", "Skip to the step before", -1, "Shift+PgUp", "Ctrl+Shift+Up"),
        Action(
            "overview",
            "Overview",
            lambda: player.show_overview(),
            ("F4", "Ctrl+Shift+O"),
            enabled=in_lesson,
        ),
        None,
        Action(
            "restart-step",
            "Start this step again",
            lambda: player.restart_step(),
            enabled=in_lesson,
        ),
        Action("leave-lesson", "Leave the lesson", lambda: player.leave(), enabled=in_lesson),
    )
    return Menu(
        "&Lessons",
        (
            Menu(
                "&Short lessons",
                tuple(bundled(n, name, f"{n}. {title}") for n, (name, title) in short),
            ),
            *(
                bundled(name, name, f"{kind.capitalize()}: {title}")
                for kind in (LECTURE, HOMEWORK)
                for name, title in bundled_lessons(kind)
            ),
            Action("open-lesson", "Open lesson…", choose_lesson),
            None,
            Menu("&Go", moves),
            Action(
                "hand-in",
                "Hand in…",
                lambda: homework.hand_in(),
                enabled=lambda: homework.title,
                retitled=lambda: homework.title,
            ),
            None,
            Action("add-step", "Add this scene as a step", lambda: author.add_step(), ("Ctrl+L",)),
            Action("edit-lesson", "Edit lesson…", lambda: author.edit()),
            Action(
                "export-handout",
                "Print a handout…",
                lambda: author.print_handout(),
                enabled=lambda: author.printable,
            ),
            Action("mark", "Mark hand-ins…", lambda: marker.show_dialog()),
        ),
    )
