"""Column roles that a file states: a mark after the name, or Orange's two extra header rows."""

import re
from collections.abc import Sequence
from typing import cast, get_args

from explorer.core.dataset import Kind
from explorer.tables.raw import Role

_MARKED = re.compile(rf"(.+) \[({'|'.join([*get_args(Kind), 'class', 'quantity'])})\]", re.DOTALL)
_ORANGE_TYPES: dict[str, Kind] = {
    "c": "number",
    "continuous": "number",
    "d": "category",
    "discrete": "category",
    "s": "text",
    "string": "text",
    "text": "text",
    "t": "identifier",
    "time": "identifier",
}
_ORANGE_FLAG = re.compile(r"class|meta|ignore|weight|[cmiw]|\S+=.*")
_ORANGE_PREFIX = re.compile(r"(?=[cmiCDST]{1,2}#.)([cmi]?)([CDST]?)#(.+)")


def marked(name: str, role: Role) -> str:
    return f"{name} [{role}]"


def split_mark(name: str) -> tuple[str, Role | None]:
    match = _MARKED.fullmatch(name)
    return (match[1], cast(Role, match[2])) if match else (name, None)


def _orange_role(type_name: str, flags: Sequence[str]) -> Role | None:
    # A discrete column may list its values in place of a type.
    kind = _ORANGE_TYPES.get(type_name, "category" if type_name else None)
    if {"class", "c"} & set(flags):
        return "quantity" if kind == "number" else "class"
    if {"meta", "m", "ignore", "i", "weight", "w"} & set(flags):
        return kind if kind == "text" else "identifier"
    return kind


def orange_roles(types: Sequence[str], flags: Sequence[str]) -> dict[int, Role] | None:
    """The roles, if these are the rows of types and of flags under an Orange file's names."""
    types = [cell.strip() for cell in types]
    words = [cell.split() for cell in flags] + [[]] * len(types)
    if not all(cell in _ORANGE_TYPES or " " in cell or not cell for cell in types):
        return None
    if not all(_ORANGE_FLAG.fullmatch(word) for cell in words for word in cell[:1]):
        return None
    # Data can be single letters too, so something must be spelt out or the flags left blank.
    spelt_out = any(word in ("class", "meta") for cell in words for word in cell)
    if not any(cell in _ORANGE_TYPES for cell in types) and not spelt_out:
        return None
    if not spelt_out and all(words[: len(types)]):
        return None
    roles = {i: _orange_role(cell, words[i]) for i, cell in enumerate(types)}
    return {index: role for index, role in roles.items() if role}


def split_orange_prefixes(names: Sequence[str]) -> tuple[list[str], dict[int, Role]]:
    """Orange's one-row form, as in 'cD#iris'. One prefix must be a flag, or 'C#' were one."""
    matches = {
        i: match for i, name in enumerate(names) if (match := _ORANGE_PREFIX.fullmatch(name))
    }
    if not any(match[1] for match in matches.values()):
        return list(names), {}
    roles = {i: _orange_role(match[2].lower(), [match[1]]) for i, match in matches.items()}
    bare = [matches[i][3] if i in matches else name for i, name in enumerate(names)]
    return bare, {index: role for index, role in roles.items() if role}
