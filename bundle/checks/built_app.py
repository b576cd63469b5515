"""How to start a built app's two programs, where no Python can be found."""

import os
import subprocess
import sys
from pathlib import Path
from shutil import which

from explorer.cli.names import PROGRAM
from explorer.ui.application import NAME

# Python under Wine starts only if its streams are pipes.
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


class BuiltApp:
    def __init__(self, folder, home):
        """`home` is an empty folder. A Windows app on Linux needs what `scripts/wine` sets up."""
        self.folder = Path(folder).resolve()
        programs = self.folder / "Contents/MacOS" if self.folder.suffix == ".app" else self.folder
        suffix = ".exe" if (programs / f"{NAME}.exe").exists() else ""
        self.under_wine = bool(suffix) and sys.platform != "win32"
        wine = [which("wine")] if self.under_wine else []
        self.window = [*wine, str(programs / f"{NAME}{suffix}")]
        self.command_line = [*wine, str(programs / f"{PROGRAM}{suffix}")]
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTHON", "QT_", "LD_", "WINEPATH"))
        } | {"XDG_DATA_HOME": str(home)}
        if self.under_wine:  # Wine gives Windows a PATH of its own
            users = Path(os.environ["WINEPREFIX"], "drive_c", "users")
            (home,) = users.glob("*/AppData/Local")
        else:
            self.environment["PATH"] = str(home)
        self.own_folder = home / PROGRAM

    def word(self, value):
        return f"Z:{value}" if self.under_wine and isinstance(value, Path) else str(value)

    def run(self, *words, status=0):
        """What the command line prints."""
        command = [*self.command_line, *map(self.word, words)]
        done = subprocess.run(command, env=self.environment, timeout=240, **PIPES)
        output, errors = (each.decode("utf-8") for each in (done.stdout, done.stderr))
        assert done.returncode == status, errors
        assert "Traceback" not in errors and "Warning:" not in errors, errors
        return errors if status else output
