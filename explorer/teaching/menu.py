"""The Lessons menu."""

from collections.abc import Callable, Iterator

from explorer.teaching.editor.author import LessonAuthor
from explorer.teaching.lessons.file import HOMEWORK, LECTURE, bundled_lessons
from explorer.teaching.player.homework_keeper import HomeworkKeeper
from explorer.teaching.player.player import LessonPlayer
from explorer.teaching.presenting.presenter import Presenter
from explorer.ui.actions import Action, Menu, in_any_view, needing
from explorer.ui.widgets.text import literal

_LESSONS_IN_A_MENU = 9
PEN_ACTIONS = ("pen", "pointer", "clear-ink", "blank", "speaker-notes")


def _presenting_menu(player: LessonPlayer, presenter: Presenter) -> Menu:
    ink = presenter.ink

    def action(name: str, title: str, run: Callable[[], None], key: str, tip: str) -> Action:
        return Action(
            name,
            title,
            run,
            (key,),
            tip,
            checked=(lambda: ink.in_hand == name) if name in ("pen", "pointer") else None,
            enabled=lambda: presenter.presenting,
            typed_keys_work=in_any_view,
        )

    return Menu(
        "While &presenting",
        (
            action("pen", "Pen", lambda: ink.toggle("pen"), "W", "Writes on the screen."),
            action("pointer", "Pointer", lambda: ink.toggle("pointer"), "X", "A large red dot."),
            action("clear-ink", "Clear", ink.put_away, "C", "Clears the ink and the pointer."),
            action("blank", "Blank the screen", presenter.blackout.cover, "B", "Any key ends it."),
            Action(
                "speaker-notes",
                "Speaker notes",
                lambda: presenter.toggle_notes(),
                ("Ctrl+Shift+N",),
                "Shows your notes, the next step and a clock in a window of their own.",
                checked=lambda: presenter.shows_notes,
                enabled=lambda: player.playing,
            ),
        ),
    )


def lessons_menu(
    player: LessonPlayer,
    presenter: Presenter,
    author: LessonAuthor,
    homework: HomeworkKeeper,
    mark_hand_ins: Callable[[], None],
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

    def short_lessons() -> Iterator[Menu]:
        numbered = list(enumerate(bundled_lessons(), start=1))
        for start in range(0, len(numbered), _LESSONS_IN_A_MENU):
            part = numbered[start : start + _LESSONS_IN_A_MENU]
            entries = tuple(bundled(n, name, f"{n}. {title}") for n, (name, title) in part)
            short = "Short" if start else "&Short"  # a letter that two menus share opens neither
            yield Menu(f"{short} lessons {start + 1} to {start + len(part)}", entries)

    moves = (
        click("next-step", "Next: reveal, walk or go on", 1, "PgDown", "Ctrl+Down"),
        click("previous-step", "Back", -1, "PgUp", "Ctrl+Up"),
        skip("skip-step", "Skip to the next step", 1, "Shift+PgDown", "Ctrl+Shift+Down"),
        skip("skip-back", "Skip to the step before", -1, "Shift+PgUp", "Ctrl+Shift+Up"),
        Action(
            "first-step",
            "First step",
            lambda: player.go_to(0),
            ("Ctrl+Home", "Ctrl+Shift+H"),
            enabled=lambda: player.can_skip(-1),
        ),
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
    for_teachers = (
        Action("add-step", "Add this scene as a step", lambda: author.add_step(), ("Ctrl+L",)),
        Action("edit-lesson", "Edit lesson…", lambda: author.edit()),
        Action(
            "export-handout",
            "Print a handout…",
            lambda: author.print_handout(),
            enabled=lambda: author.printable,
        ),
        Action("mark", "Mark hand-ins…", mark_hand_ins, also=("grade",)),
    )
    return Menu(
        "&Lessons",
        (
            *short_lessons(),
            *(
                bundled(name, name, f"{kind.capitalize()}: {title}")
                for kind in (LECTURE, HOMEWORK)
                for name, title in bundled_lessons(kind)
            ),
            Action("open-lesson", "Open lesson…", choose_lesson),
            None,
            Menu("&Go", moves),
            _presenting_menu(player, presenter),
            Action(
                "hand-in",
                "Hand in…",
                lambda: homework.hand_in(),
                needs=needing("homework that is open", lambda: homework.title),
                retitled=lambda: homework.title or "Hand in…",
                also=("submit",),
            ),
            None,
            Menu("For &teachers", for_teachers),
        ),
    )
