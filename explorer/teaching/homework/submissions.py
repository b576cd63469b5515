"""Reads the hand-ins of a class, and decides which of them replace one another."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from explorer.core.errors import InputError
from explorer.core.progress import Progress
from explorer.teaching.homework.downloads import Account, account_in, contents_of
from explorer.teaching.homework.hand_in import HandIn, decode_hand_in
from explorer.teaching.homework.students import id_key, name_key, name_words
from explorer.teaching.lessons.lesson import Lesson


@dataclass(frozen=True)
class Submission:
    """A hand-in, with where it came from."""

    file: str
    hand_in: HandIn
    account: Account | None = None
    notes: tuple[str, ...] = ()  # for the lecturer

    @property
    def person(self) -> str:
        """Who the hand-in says that it is from. Two students may say the same."""
        given = id_key(self.hand_in.student_id)
        return f"id {given}" if given else f"name {' '.join(name_words(self.hand_in.student))}"

    @property
    def source(self) -> str:
        """What tells apart the hand-ins of two students who are one `person` by their own word."""
        if self.account is not None:
            return self.account.key
        hand_in = self.hand_in
        # An ID may be mistyped as another's. Without one, nothing shows that two files are from
        # one student, unless they are copies of one file.
        return name_key(hand_in.student) if hand_in.student_id else hand_in.written.isoformat()


@dataclass(frozen=True)
class LeftOut:
    """A file that is not marked."""

    reason: str  # a sentence that names it
    account: Account | None = None


def _read(
    lesson: Lesson, files: dict[Path, str], progress: Progress
) -> tuple[list[Submission], list[LeftOut]]:
    found, left_out = [], []
    for name, content in contents_of(files, progress):
        try:
            if isinstance(content, InputError):
                raise content
            hand_in = decode_hand_in(content, name, lesson)
            if hand_in.answers.keys().isdisjoint(lesson.step_names):
                raise InputError(f"{name} is for another lesson of the same title.")
        except InputError as error:
            left_out.append(LeftOut(str(error), account_in(name)))
            continue
        account = account_in(name)
        notes = ["Canvas says that it was late."] if account and account.late else []
        if hand_in.lesson_identity != lesson.identity:
            notes.append(f"It was written for the title “{hand_in.lesson[:80]}”.")
        found.append(Submission(name, hand_in, account, tuple(notes)))
    return found, left_out


def _by_student(found: list[Submission]) -> list[list[Submission]]:
    """A file that was sent outside the course system joins the one upload of its name and ID."""
    accounts = defaultdict(set)
    for each in found:
        if each.account and each.hand_in.student_id:
            accounts[each.person, name_key(each.hand_in.student)].add(each.source)
    groups = defaultdict(list)
    for each in found:
        own = accounts.get((each.person, name_key(each.hand_in.student)), ())
        source = next(iter(own)) if len(own) == 1 else each.source
        groups[each.person, source].append(each)
    return list(groups.values())


def replaced_by(newest: Submission, other: Submission) -> str:
    """The sentence that says why `other` is not marked."""
    how = "the same" if other.hand_in.answers == newest.hand_in.answers else "other"
    return (
        f"{other.file} is a duplicate: it has {how} answers under the name "
        f"{other.hand_in.student}, and {newest.file} was marked."
    )


def read_submissions(
    lesson: Lesson, files: dict[Path, str], progress: Progress
) -> tuple[list[Submission], list[LeftOut]]:
    """Each student's latest hand-in in the order of their names, and why each other is left out."""
    found, left_out = _read(lesson, files, progress)
    latest = []
    for own in _by_student(found):
        own.sort(
            key=lambda s: (s.hand_in.lesson_identity == lesson.identity, s.hand_in.written),
            reverse=True,
        )
        duplicates = [replaced_by(own[0], other) for other in own[1:]]
        left_out += map(LeftOut, duplicates)
        account = next((each.account for each in own if each.account), None)
        latest.append(replace(own[0], account=account, notes=(*own[0].notes, *duplicates)))
    latest.sort(
        key=lambda each: (name_key(each.hand_in.student), each.person, each.hand_in.written)
    )
    counts = Counter(each.person for each in latest)
    for place, each in enumerate(latest):
        if counts[each.person] > 1:
            shared = "ID" if each.hand_in.student_id else "name"
            written = f"{each.hand_in.written:%Y-%m-%d %H:%M %Z}"
            note = f"Another row has the same {shared}. This one was written on {written}."
            latest[place] = replace(each, notes=(*each.notes, note))
    return latest, left_out
