"""The glossary in assets/glossary.json, whose definitions also serve as tooltips."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec


@dataclass(frozen=True)
class Term:
    """One entry of the glossary.

    Attributes:
        title: Its usual name.
        also: The other names and close ideas by which it is found.
        text: Its definition, in two plain sentences.
        look: What to look at or to try in its example.
        example: The example's scene, stored as that of a lesson step is.
        view: The example's view, stored likewise.
        shows: The ids of the commands that are in force in the example, and of the charts, tables
            and sections that are in sight.
        commands: The ids of other commands that do with the user's data what the term is about.
    """

    title: str
    also: tuple[str, ...]
    text: str
    look: str
    example: dict[str, Any]
    view: dict[str, Any]
    shows: tuple[str, ...]
    commands: tuple[str, ...] = ()


@cache
def glossary() -> dict[str, Term]:
    """The terms by their ids."""
    stored = (files("explorer.assets") / "glossary.json").read_bytes()
    return msgspec.json.decode(stored, type=dict[str, Term])


def definition(term: str) -> str:
    """The two sentences for the term with this id."""
    return glossary()[term].text
