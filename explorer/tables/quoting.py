"""Parts of the messages about a file. Its own text is quoted short, and on one line."""


def shown(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else cell[:39] + "…")


def one_line(error: BaseException) -> str:
    """A library's complaint, which may hold any of the file's bytes."""
    text = "".join(c if c.isprintable() else " " for c in str(error)[:120])
    return " ".join(text.split()).rstrip(".") or type(error).__name__


def how_to_choose(flag: str) -> str:
    """The same words serve the window and the command line."""
    return f"in the import options, or with {flag}"
