"""What the app's two programs run: the one for a double click, and the command line."""

import multiprocessing
import runpy
import sys
from pathlib import Path

from explorer.cli.names import PROGRAM


def start() -> int:
    # On macOS, the lock of a progress bar starts a process through multiprocessing.
    multiprocessing.freeze_support()
    if sys.argv[1:3] == ["-P", "-m"]:  # from `ChildProcess`, which takes the app for Python
        del sys.argv[:3]
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        return 0
    from explorer.cli import launcher, main

    program = Path(sys.executable)
    command_line = program.with_name(PROGRAM + program.suffix)
    if program == command_line:
        return main.main()
    # A child that is a windowed program would show a busy pointer, and a dialog if it failed.
    sys.executable = str(command_line)
    return launcher.main()


if __name__ == "__main__":
    sys.exit(start())
