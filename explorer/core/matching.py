"""How well typed words match a name, whatever their spelling, case or order."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Self, TypeAlias

Words: TypeAlias = tuple[str, ...]

_FILLERS = frozenset(
    {"a", "an", "and", "are", "can", "do", "does", "for", "how", "i", "in", "is", "it", "me", "my"}
    | {"of", "on", "or", "see", "show", "the", "this", "to", "use", "what", "where", "with"}
)
# Each brings British and American spellings, or the forms of a word, to one stem.
_STEMS = (
    (re.compile(r"(?<=\w{3})i[sz](e[ds]?|ing|ations?)$"), "iz"),
    (re.compile(r"(?<=\w{3})our"), "or"),
    (re.compile(r"(?<=\w{3})re(?=s?$)"), "er"),
    (re.compile(r"(?<=\w{3})ies$"), "y"),
    (re.compile(r"(?<=\w{2}[^s])s$"), ""),
)
# A name with a number in it is found by its general name. L1, L2 and 1-NN have their own terms.
_GENERAL_NAMES = (
    (re.compile(r"\bL[-_ ]?∞", re.IGNORECASE), "L-infinity"),
    (re.compile(r"\bL[-_]?(?:\d*\.\d+|[3-9]|\d{2,})\b", re.IGNORECASE), "Lp"),
    (re.compile(r"\b(?:[2-9]|\d{2,})[- ]?NN\b", re.IGNORECASE), "kNN"),
)
_MOST_CHARACTERS = 200
_LEAST_MISSPELT = 4  # letters; a shorter word is near too many others


def words_in(text: str) -> Words:
    """The stems of the words that carry meaning, without case, accents or punctuation."""
    plain = re.sub(r"[\u0300-\u036f]|['’]s\b", "", unicodedata.normalize("NFKD", text).casefold())
    words = re.findall(r"[^\W_]+", plain)
    return tuple(map(_stem, [word for word in words if word not in _FILLERS] or words))


def _stem(word: str) -> str:
    for ending, stem in _STEMS:
        word = ending.sub(stem, word)
    return word


@dataclass(frozen=True)
class Wording:
    """The words by which something is found: its title, its other names and its description."""

    title: Words
    names: tuple[Words, ...]
    text: frozenset[str]

    @classmethod
    def of(cls, title: str, names: Iterable[str] = (), text: str = "") -> Self:
        return cls(words_in(title), tuple(map(words_in, names)), frozenset(words_in(text)))

    @property
    def named(self) -> set[str]:
        return {*self.title, *(word for name in self.names for word in name)}

    def score(self, query: Words) -> float:
        """From 0 for no match to 100 for the title itself."""
        by_name = max((_name_score(query, name) for name in self.names), default=0)
        named = self.named
        hits = sum(
            1 if _begins_any(word, named) else 0.6 * _begins_any(word, self.text) for word in query
        )
        scattered = 50 * hits / len(query) if hits > len(query) / 2 else 0
        return max(_name_score(query, self.title), 0.9 * by_name, scattered)


def _begins_any(word: str, words: Iterable[str]) -> bool:
    return any(each.startswith(word) for each in words)


def _name_score(query: Words, name: Words) -> float:
    if "".join(query) == "".join(name):  # "over fitting" and "crossvalidation" too
        return 100
    if all(_begins_any(word, name) for word in query):
        return 55 + 30 * min(1, len("".join(query)) / len("".join(name)))
    if len("".join(name)) > 1 and set(name) <= set(query):  # the name within a whole question
        return 20 + 60 * len("".join(name)) / len("".join(query))
    return 0


def scores(typed: str, wordings: Sequence[Wording]) -> list[float]:
    """How well each matches. A word that none of them knows is taken for a misspelt one."""
    named = {word for each in wordings for word in each.named}
    known = named.union(*(each.text for each in wordings))

    def corrected(word: str) -> str:
        if len(word) < _LEAST_MISSPELT or _begins_any(word, known):
            return word
        alike = [each for each in named if each[0] == word[0]]  # so "lasso" is not "class"
        return next(iter(get_close_matches(word, alike, 1, 0.8)), word)

    typed = typed[:_MOST_CHARACTERS]
    for numbered, general in _GENERAL_NAMES:
        typed = numbered.sub(general, typed)
    query = words_in(typed)
    if not query:
        return [0.0] * len(wordings)
    readings = {query, tuple(map(corrected, query))}
    return [max(map(each.score, readings)) for each in wordings]
