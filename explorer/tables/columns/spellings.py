"""One name typed in several ways, such as 'oak', 'Oak' and 'oak.'."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from explorer.core.dataset import Column, strings
from explorer.core.errors import Notice
from explorer.core.wording import listed
from explorer.tables.quoting import shown


def spelling_groups(names: Iterable[str]) -> dict[str, list[str]]:
    """Names that differ only in letter case, letter width or a full stop, by their plain form."""
    groups: dict[str, list[str]] = {}
    for name in names:
        plain = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        groups.setdefault(plain, []).append(name)
    return {plain: group for plain, group in groups.items() if len(group) > 1 and len(plain) > 1}


def _case_may_matter(plain: str, group: list[str]) -> bool:
    """As in symbols and genotypes: 'CO' and 'Co', or 'AaBb' and 'aabb'."""
    is_word = plain == "no" or (len(plain) > 2 and len(set(plain)) > 1)
    usual = (str.lower, str.upper, str.capitalize, str.title)
    return not is_word or not all(any(case(name) == name for case in usual) for name in group)


def respelt(column: Column, spellings: Mapping[str, str]) -> Column:
    """The column with each text that is a key of `spellings` replaced."""
    if not spellings:
        return column
    return replace(column, values=strings([spellings.get(text, text) for text in column.values]))


def with_one_spelling(column: Column) -> tuple[Column, list[Notice]]:
    """Each word of a column in its most frequent spelling, with a notice if that changes any."""
    counts = Counter(column.values.tolist())
    spellings: dict[str, str] = {}
    for plain, group in spelling_groups(counts).items():
        if not _case_may_matter(plain, group):
            usual = max(group, key=counts.__getitem__)
            spellings |= {name: usual for name in group if name != usual}
    if not spellings:
        return column, []
    changes = listed([f"{shown(old)} as {shown(new)}" for old, new in spellings.items()], most=3)
    told = Notice(f"Different spellings in {shown(column.name)} are read as one word: {changes}.")
    return respelt(column, spellings), [told]
