"""Installs the checkout into the environment that runs this, unless that is up to date.

setup.sh and setup.cmd call it, with "" or "[dev]".
"""

import compileall
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run_module(*words: str) -> None:
    command = [sys.executable, "-m", *words]
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("Could not install the Python packages; pip says why above.")


def install(extra: str) -> None:
    stamp = Path(sys.prefix, "installed.txt")
    # With the checkout's path, since an editable install points there.
    wanted = f"{ROOT}\n{(ROOT / 'pyproject.toml').read_text('utf-8')}"
    if stamp.exists() and stamp.read_text("utf-8") in (extra + wanted, "[dev]" + wanted):
        return
    wait = "the first time takes a few minutes"
    print(f"Installing Python packages into {sys.prefix}; {wait}...", file=sys.stderr, flush=True)
    if not find_spec("pip"):  # an environment made by uv, or left half made
        run_module("ensurepip")
    run_module("pip", "install", "--quiet", "--disable-pip-version-check", "-e", f".{extra}")
    # pip does not compile an editable install, and Python may have been told not to.
    compileall.compile_dir(ROOT / "explorer", quiet=2)
    stamp.write_text(extra + wanted, encoding="utf-8")


if __name__ == "__main__":
    install("".join(sys.argv[1:]))
