"""Reads a course system's list of students, and finds the row of each hand-in in it."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from explorer.core.errors import InputError
from explorer.core.wording import listed
from explorer.tables.cells.decoding import decode
from explorer.tables.guard import unguarded
from explorer.teaching.homework.downloads import Account
from explorer.teaching.homework.hand_in import HandIn
from explorer.teaching.homework.students import id_key, name_key, name_words
from explorer.teaching.homework.submissions import LeftOut, Submission, replaced_by

MOST_ROSTER_BYTES = 20_000_000
_MOST_TITLE_LINES = 10
# Headings, as `name_key` gives them.
_NAMES = {"student", "fullname", "name", "firstname", "lastname", "surname"}
_IDS = {"id", "idnumber", "studentid", "studentnumber", "username", "sisuserid", "sisloginid"}
_IDS |= {"integrationid", "email", "emailaddress"}
_MOODLE_GRADES = re.compile(r"\((Real|Percentage|Letter|Feedback)\)$|^Last downloaded from")


@dataclass(frozen=True)
class Enrolled:
    cells: tuple[str, ...]  # the whole row
    name: str
    ids: tuple[str, ...]  # those that a student could type
    account: str  # the number that the system writes into the names of their files, or ""

    @property
    def label(self) -> str:
        """The name, with an ID that tells it from a namesake's."""
        known = next(iter(self.ids), self.account)
        return f"{self.name} ({known})" if self.name and known else self.name or known

    def is_named_in(self, hand_in: HandIn) -> bool:
        """Whether the name or the ID that the student typed is this row's."""
        same_name = _any_order(hand_in.student) == _any_order(self.name)
        return same_name or _id_key(hand_in.student_id) in map(_id_key, self.ids)


@dataclass(frozen=True)
class Roster:
    # Canvas's gradebook, a Moodle assignment's grading worksheet, or Moodle's gradebook. Any other
    # list of names or IDs is treated as the last.
    kind: Literal["canvas", "worksheet", "gradebook"]
    header: tuple[str, ...]
    identifying: int  # how many columns, from the first, say who a student is
    students: tuple[Enrolled, ...]
    points_possible: tuple[str, ...] = ()  # Canvas's row of that name

    def column(self, heading: str) -> int | None:
        keys = list(map(name_key, self.header))
        return keys.index(name_key(heading)) if name_key(heading) in keys else None


def _is_header(line: str) -> bool:
    """A title or a "sep=" line may stand above it."""
    return any(name_key(cell) in _NAMES | _IDS for cell in re.split("[,;\t]", line))


def _rows(path: Path) -> list[list[str]]:
    """The rows that are not blank, from the header on, all as long as that."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_ROSTER_BYTES + 1)
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None
    if len(content) > MOST_ROSTER_BYTES:
        raise InputError("it is over the limit of 20 MB.")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("it is a workbook or a zip; export the gradebook as CSV.")
    text = decode(content, None).text.lstrip("\ufeff\r\n") if content else ""
    lines = io.StringIO(text, newline="").readlines()
    start = next((at for at, line in enumerate(lines[:_MOST_TITLE_LINES]) if _is_header(line)), 0)
    separator = max(",;\t", key=lines[start].count) if lines else ","
    try:
        reader = csv.reader(lines[start:], delimiter=separator, strict=True)
        rows = [row for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise InputError(f"line {start + reader.line_num:,} is not valid CSV ({error}).") from None
    for row in rows:
        if "".join(row[len(rows[0]) :]).strip():
            raise InputError(f"the row of “{row[0][:40]}” has more cells than there are headings.")
    if rows and len(rows) * len(rows[0]) > MOST_ROSTER_BYTES:
        raise InputError("it has too many cells.")
    return [(row + [""] * len(rows[0]))[: len(rows[0])] for row in rows]


def _roster(header: list[str], rows: list[list[str]]) -> Roster:
    kept = [place for place, heading in enumerate(header) if not _MOODLE_GRADES.search(heading)]
    header, *rows = ([row[place] for place in kept] for row in (header, *rows))
    keys = list(map(name_key, header))
    kind: Literal["canvas", "worksheet", "gradebook"] = "gradebook"
    identifying, account, possible = len(header), None, []
    if {"id", "section"} <= set(keys) and keys[0] in ("student", "lastname"):
        kind, identifying, account = "canvas", keys.index("section") + 1, keys.index("id")
        possible = next((row for row in rows if row[0].strip() == "Points Possible"), [])
        rows = [row for row in rows if row is not possible]
    elif "Points Possible" in (cell.strip() for row in rows[:2] for cell in row):
        raise InputError("its columns are not in Canvas's order; export the gradebook again.")
    elif {"identifier", "grade"} <= set(keys):
        kind, identifying, account = "worksheet", keys.index("grade"), keys.index("identifier")
    elif (
        rows
        and keys
        and all(re.fullmatch(r"\D+\d+", row[0]) for row in rows)
        and keys[0] not in _IDS | _NAMES
    ):
        raise InputError(
            "it may be a grading worksheet in another language; download it in English."
        )
    names = [place for place in range(identifying) if keys[place] in _NAMES]
    ids = [
        place
        for place in range(identifying)
        if place != account
        and (keys[place] in _IDS or (rows and all("@" in row[place] for row in rows)))
    ]
    if not (names or ids or account is not None):
        raise InputError(
            "it has no column of names, IDs or e-mail addresses. Export the gradebook from Moodle "
            "or Canvas as CSV."
        )
    naming = [*names, *ids] if account is None else [*names, *ids, account]
    if not (rows := [row for row in rows if any(row[place].strip() for place in naming)]):
        raise InputError("it lists no students.")
    students = tuple(
        Enrolled(
            tuple(row),
            " ".join(word for place in names for word in unguarded(row[place]).split()),
            tuple(row[place].strip() for place in ids if row[place].strip()),
            "" if account is None else "".join(re.findall(r"\d+", row[account])[:1]),
        )
        for row in rows
    )
    return Roster(kind, tuple(header), identifying, students, tuple(possible))


def read_roster(path: Path) -> Roster:
    """Raises an InputError that names the file, if it is no list of students."""
    try:
        if not (rows := _rows(path)):
            raise InputError("it is empty.")
        return _roster(rows[0], rows[1:])
    except InputError as error:
        raise InputError(f"Cannot use {path.name} as a roster: {error}") from None


@dataclass(frozen=True)
class Matching:
    """Hand-ins and rows of the roster are both counted from 0."""

    roster: Roster
    hand_ins: dict[int, int]  # the hand-in of each row that has one
    unmatched: dict[int, str]  # why each other hand-in has no row
    in_doubt: frozenset[int]  # rows that one of those, or a file that was left out, may be of


def _id_key(student_id: str) -> str:
    """The same for "00123", "123" and "123.0", since a spreadsheet takes such an ID as a number."""
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", id_key(student_id))


def _any_order(name: str) -> str:
    """The same for "Ann Lee" and "Lee, Ann", but not for "An Nlee"."""
    return " ".join(sorted(name_words(name)))


class _Index:
    """The rows of a roster, by each thing that can name one."""

    def __init__(self, roster: Roster) -> None:
        self._students = roster.students
        self._system = {"canvas": "canvas", "worksheet": "moodle"}.get(roster.kind)
        self._rows: dict[tuple[str, str], set[int]] = defaultdict(set)
        for row, student in enumerate(roster.students):
            self._rows["name", _any_order(student.name)].add(row)
            self._rows["account", student.account].add(row)
            for each in student.ids:
                self._rows["id", _id_key(each)].add(row)

    def _find(self, kind: str, key: str) -> set[int]:
        return self._rows.get((kind, key), set()) if key else set()

    def labels(self, rows: set[int]) -> str:
        return listed([self._students[row].label for row in sorted(rows)])

    def uploader(self, account: Account | None) -> set[int]:
        """Moodle's gradebook lacks the numbers of its downloads, which leaves the name."""
        if account is None:
            return set()
        if account.system == self._system:
            return self._find("account", account.number)
        return self._find("name", _any_order(account.name)) if account.system == "moodle" else set()

    def candidates(self, submission: Submission) -> tuple[set[int], bool, str]:
        """The rows that it may belong to, whether more than a name says so, and any doubt.

        Without a doubt there is exactly one row.
        """
        hand_in, account = submission.hand_in, submission.account
        given = _id_key(hand_in.student_id)
        by_name, by_id = self._find("name", _any_order(hand_in.student)), self._find("id", given)
        by_id = by_id or by_name & self._find("account", given)
        uploader = self.uploader(account)
        clues = [rows for rows in (uploader, by_id, by_name) if rows]
        if not clues:
            return set(), False, "nobody on the roster has that name or ID"
        if not (rows := set.intersection(*clues)):
            said = (
                ("was uploaded by", uploader),
                ("has the ID of", by_id),
                ("has the name of", by_name),
            )
            parts = [f"{words} {self.labels(found)}" for words, found in said if found]
            return set.union(*clues), False, f"it {listed(parts)}"
        if len(rows) > 1:
            return rows, False, f"it fits {self.labels(rows)} equally"
        certain, known = bool(uploader or by_id), self._students[min(rows)].ids
        if given and not certain and any(("@" in each) == ("@" in given) for each in known):
            return rows, False, f"it has the name of {self.labels(rows)}, but another ID"
        return rows, certain, ""


def match_roster(
    roster: Roster, submissions: Sequence[Submission], left_out: Sequence[LeftOut]
) -> Matching:
    """A hand-in gets a row only if its uploader, its ID and its name leave just that one."""
    index, unmatched = _Index(roster), {}
    in_doubt = {row for file in left_out for row in index.uploader(file.account)}
    claims: dict[int, dict[int, bool]] = defaultdict(dict)
    for place, submission in enumerate(submissions):
        rows, certain, doubt = index.candidates(submission)
        if doubt:
            unmatched[place] = f"{doubt}."
            in_doubt |= rows
        else:
            claims[min(rows)][place] = certain
    hand_ins = {}
    for row, claimed in claims.items():
        sure = [place for place, certain in claimed.items() if certain]
        # One student may give their number in one hand-in, and their address in the next.
        one_student = len({_any_order(submissions[place].hand_in.student) for place in sure}) == 1
        accounts = {account.key for place in sure if (account := submissions[place].account)}
        if len(claimed) == 1 or (one_student and len(accounts) <= 1):
            hand_ins[row] = max(sure or claimed, key=lambda p: submissions[p].hand_in.written)
        else:
            in_doubt.add(row)
        for place in claimed.keys() - {hand_ins.get(row)}:
            unmatched[place] = f"another hand-in fits {index.labels({row})} too."
            if row in hand_ins and place in sure:
                unmatched[place] = replaced_by(submissions[hand_ins[row]], submissions[place])
    return Matching(roster, hand_ins, dict(sorted(unmatched.items())), frozenset(in_doubt))
