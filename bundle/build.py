"""Builds the app for this system, and packs it for download. `scripts/build-app` runs this."""

import platform
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from importlib.metadata import version
from pathlib import Path

import PyInstaller.__main__

from bundle import linux
from bundle.contents import CHECKOUT
from explorer.cli.names import PROGRAM
from explorer.ui.application import NAME

_HERE = Path(__file__).parent


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]


def _pack(app: Path) -> Path:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    stem = app.with_name(f"{PROGRAM}-{version(PROGRAM)}-{system}-{platform.machine().lower()}")
    if sys.platform == "darwin":  # Python's zip would lose the links within the bundle
        subprocess.run(["ditto", "-c", "-k", "--keepParent", app, f"{stem}.zip"], check=True)
        return Path(f"{stem}.zip")
    kind = "zip" if sys.platform == "win32" else "gztar"
    return Path(shutil.make_archive(str(stem), kind, app.parent, app.name))


def main() -> None:
    parser = ArgumentParser(prog="scripts/build-app", description="Build the app for this system.")
    parser.add_argument(
        "--into", type=Path, default=CHECKOUT, metavar="FOLDER", help="where build/ and dist/ go"
    )
    parser.add_argument("--runtime-hook", metavar="FILE", help="Python for the app to run first")
    flags = parser.parse_args()
    work, dist = flags.into.resolve() / "build", flags.into.resolve() / "dist"
    PyInstaller.__main__.run(
        [
            *("--noconfirm", "--clean", "--log-level=WARN"),
            *(f"--workpath={work}", f"--distpath={dist}", str(_HERE / "app.spec")),
            *(["--", flags.runtime_hook] if flags.runtime_hook else []),
        ]
    )
    app = dist / NAME
    if sys.platform == "darwin":
        shutil.rmtree(app)  # the bundle was made from it
        app = dist / f"{NAME}.app"
    else:
        (app / "_internal" / "Licences.txt").rename(app / "Licences.txt")
    if sys.platform == "linux":
        linux.finish(app, _files(app))
    archive = _pack(app)
    size = sum({(stat := path.stat()).st_ino: stat.st_size for path in _files(app)}.values())
    print(f"{app}: {size / 1e6:.0f} MB\n{archive}: {archive.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
