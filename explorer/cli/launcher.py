"""The entry point for a double click or a drop, where there is no console to print to."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from explorer.cli.main import main as run
from explorer.cli.main import print_refusal
from explorer.core.errors import InputError


def main() -> int:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # on Windows; libraries write to them all the same
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    words = sys.argv[1:]
    dropped = all(Path(word).is_absolute() for word in words)
    return run(words[:1] if dropped else words, _show_refusal)  # one file, as on the window


def _show_refusal(cause: str) -> None:
    from explorer.ui.application import application, require_display
    from explorer.ui.widgets.desktop import show_own_icon
    from explorer.ui.widgets.dialogs import tell_and_wait

    print_refusal(cause)
    with suppress(InputError):
        require_display()
        show_own_icon(application())
        tell_and_wait(cause)
