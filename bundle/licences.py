"""One text file with the licence of everything in the app."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution
from pathlib import Path

from bundle.contents import CHECKOUT, dependencies
from explorer.ui.application import NAME

_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|ofl)(?!Ref-Qt-Commercial)", re.IGNORECASE)
_TEXTS = Path(__file__).parent / "texts"  # of those that come without theirs


def write_licences(path: Path, bundled: Iterable[Path]) -> Path:
    """`bundled` are the files that were taken into the app."""
    sections = [
        (NAME, _read(CHECKOUT / "LICENSE")),
        ("The samples", _read(CHECKOUT / "data" / "CREDITS.md")),
        (f"Python {sys.version.split()[0]}", _python_licence()),
        *((f"{each.name} {each.version}", _library_licence(each)) for each in dependencies()),
        *_system_licences(list(bundled)),
        *((text.stem, _read(text)) for text in sorted(_TEXTS.glob("*.txt"))),
    ]
    rule = "=" * 79
    parts = (f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in sections)
    path.write_text("\n\n".join(parts), encoding="utf-8")
    return path


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python_licence() -> str:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for path in sorted(Path(folder).glob("LICENSE*.txt")):
            return _read(path)
    raise SystemExit(f"The Python in {sys.base_prefix} has no LICENSE.txt to put in the app.")


def _library_licence(library: Distribution) -> str:
    facts = library.metadata
    texts = [
        _read(Path(file.locate()))
        for file in library.files or ()
        if _LICENCE_FILE.match(file.name) and file.suffix not in (".py", ".pyc")
    ]
    # Some libraries put their whole licence where its name belongs.
    named = (facts.get_all("License-Expression") or facts.get_all("License") or [""])[0]
    if not (texts or named):
        raise SystemExit(f"{library.name} does not say what its licence is.")
    head = [f"Licence: {named}"] if named and not (texts and "\n" in named) else []
    for field in ("Author", "Author-email", "Home-page", "Project-URL"):
        head += [f"{field}: {value}" for value in facts.get_all(field) or ()]
    return "\n\n".join(["\n".join(head), *dict.fromkeys(texts)])


def _system_licences(bundled: list[Path]) -> Iterator[tuple[str, str]]:
    """Of the libraries that were taken from the Linux that built the app."""
    taken = [path for path in bundled if re.match(r"(/usr)?/lib.*/lib[^/]*\.so", path.as_posix())]
    taken = [path for path in taken if not path.is_relative_to(sysconfig.get_path("platlib"))]
    if taken and not shutil.which("dpkg"):
        print("Add the licences of these before passing the app on:", *taken, file=sys.stderr)
    elif taken:
        search = ["dpkg", "--search", *(f"*/{path.parent.name}/{path.name}" for path in taken)]
        owners = subprocess.run(search, capture_output=True, text=True, check=True).stdout
        for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
            yield package, _read(Path("/usr/share/doc", package, "copyright"))
