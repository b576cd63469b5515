"""Comparing the paths of files."""

from pathlib import Path


def same_file(first: Path | None, second: Path | None) -> bool:
    """Whether both name one existing file, by any spelling, letter case or link."""
    try:
        return first is not None and second is not None and first.samefile(second)
    except OSError:
        return False
