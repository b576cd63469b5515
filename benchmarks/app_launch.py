"""From a double click to the first picture: the built app against the installed program.

Run as `python -m benchmarks.app_launch APP INSTALLED...` under `xvfb-run`. APP is the app's folder,
and INSTALLED the command that starts the installed program. Both are watched from outside.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import duration, print_header, print_row
from bundle.checks.built_app import PIPES, BuiltApp
from tests.desktop import BLUE_TINT, ORANGE_TINT, Desktop, until

REPEATS = 9


def until_drawn(command: list[str], environment: dict[str, str]) -> float:
    """Seconds until both classes' regions are on the screen."""
    desktop = Desktop(dict(os.environ))
    until(lambda: desktop.share_of(BLUE_TINT) < 0.01)
    start = time.perf_counter()
    desktop.programs.append(subprocess.Popen(command, env=environment, **PIPES))
    try:
        until(lambda: desktop.windows("Boundary Explorer"), pause=0.05)  # cheaper than pixels
        until(lambda: desktop.share_of(BLUE_TINT, ORANGE_TINT) > 0.01, pause=0.03)
        return time.perf_counter() - start
    finally:
        desktop.end_programs()


def main(folder: str, *installed: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        app = BuiltApp(folder, Path(home))
        rivals = (
            (list(installed), os.environ | {"XDG_DATA_HOME": home}),
            (app.window, app.environment),
        )
        _, *runs = [[until_drawn(*each) for each in rivals] for _ in range(REPEATS + 1)]
    program, built = map(statistics.median, zip(*runs, strict=True))  # the first warmed the disk
    print_header("launch to the first picture", "median", "ratio", "target")
    print_row("the installed program", duration(program), "", "")
    print_row("the app", duration(built), f"{built / program:.2f}×", "1.5×")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
