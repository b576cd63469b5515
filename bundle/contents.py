"""The rules for what goes into the app. None names a classifier, a layer or a lesson."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from explorer.algorithms import load_algorithms
from explorer.cli.names import PROGRAM
from explorer.learn.registry import learners

CHECKOUT = Path(__file__).parents[1]
# Of these, only what is imported is taken. Every other library is taken whole, with its data.
_LARGE = {"numpy", "PIL", "pyqtgraph", "PySide6", "scipy", "Shiboken", "shiboken6", "sklearn"}
# Libraries import these only if they are there, or only for what the program never does.
_OPTIONAL_MODULES = (
    *("_hashlib", "_ssl", "ssl", "curses", "readline", "sqlite3", "tkinter"),
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp"),
    *("PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtTest"),
    *("pydoc_data", "numpy._core._multiarray_tests"),
    *("scipy.cluster", "scipy.io._fast_matrix_market._fmm_core", "scipy.signal"),
    *("sklearn.cluster", "sklearn.isotonic", "sklearn.manifold"),
)
# pyqtgraph insists on importing these, though it draws with OpenGL only when asked to.
REPLACED_MODULES = {
    f"PySide6.{name}": CHECKOUT / "bundle" / "without_opengl" / f"{name}.py"
    for name in ("QtOpenGL", "QtOpenGLWidgets")
}
_UNUSED_PLUGIN = re.compile(
    r"/plugins/(egldeviceintegrations|generic|styles|wayland-graphics[\w-]*|xcbglintegrations)/"
    r"|/(lib)?q(direct2d|eglfs|gtk3|linuxfb|minimal|pdf|tiff|tvirtualkeyboard|vkkhr|vnc|webp)[^/]*$"
)
_UNUSED_FILE = re.compile(
    r"^PySide6/(Qt/)?translations/|/opengl32sw\.dll$|/tests?/|/__pycache__/"
    r"|^sklearn/datasets/(data|descr|images)/|\.egg-info/|\.dist-info/(?!METADATA$)"
    r"|^pyqtgraph/(icons/peegee|colors/maps)/"
    r"|\.(c|cpp|h|hpp|lib|pxd|pxi|pyi|pyx|tp)$|/(meson\.build|py\.typed)$"
)
# Linux's own libraries stay out, since a desktop's drivers, fonts and browser need its own
# versions of them. These are the exceptions: not every desktop has them, or not in this version.
SYSTEM_LIBRARIES = [
    *(f"libxcb-{name}.*" for name in ("cursor", "icccm", "image", "keysyms", "*util")),
    *(f"lib{name}.*" for name in ("bz2", "ffi", "mpdec")),
]


def dependencies(name: str = PROGRAM) -> list[Distribution]:
    """All that `pip install` brings with it on this system."""
    found: dict[str, Distribution] = {}
    waiting = [name]
    while waiting:
        for needed in map(Requirement, distribution(waiting.pop()).requires or ()):
            key = canonicalize_name(needed.name)
            if key not in found and (not needed.marker or needed.marker.evaluate({"extra": ""})):
                found[key] = distribution(key)
                waiting.append(key)
    return [found[key] for key in sorted(found)]


@cache  # it looks at every installed file
def _installed_packages() -> dict[str, bool]:
    """Each top-level name that can be imported, and whether the program depends on it."""
    needed = {each.name for each in dependencies()}
    return {
        name: not needed.isdisjoint(owners)
        for name, owners in packages_distributions().items()
        if name.isidentifier() and name not in ("explorer", "__pycache__")
    }


def whole_libraries() -> list[str]:
    return sorted(
        name for name, needed in _installed_packages().items() if needed and name not in _LARGE
    )


def excluded_modules() -> list[str]:
    """What is installed only for development stays out, though a library may offer to use it."""
    others = {name for name, needed in _installed_packages().items() if not needed}
    return [*sorted(others - sys.stdlib_module_names), *_OPTIONAL_MODULES]


def own_modules() -> Iterator[str]:
    """All of them, since many are found while the program runs."""
    for path in sorted((CHECKOUT / "explorer").rglob("*.py")):
        yield ".".join(path.relative_to(CHECKOUT).with_suffix("").parts).removesuffix(".__init__")


def modules_loaded_by_name() -> list[str]:
    load_algorithms()
    return [
        *("bz2", "gzip", "lzma"),
        "sklearn.neighbors",  # scikit-learn's trees import it from compiled code
        *(name for kind in learners().values() for name in kind.imports),
    ]


def own_data() -> list[tuple[str, str]]:
    """Each folder, and its place in the app."""
    return [(str(CHECKOUT / name), f"explorer/{name}") for name in ("assets", "data", "docs")]


def is_used_module(name: str) -> bool:
    """Of a library that is taken whole: all but its tests."""
    return {"test", "tests", "testing"}.isdisjoint(name.split("."))


def is_unused_plugin(path: str) -> bool:
    """Qt's support for embedded screens, OpenGL, other looks and other picture formats."""
    return bool(_UNUSED_PLUGIN.search(PurePath(path).as_posix()))


def is_unused_file(place: str) -> bool:
    return bool(_UNUSED_FILE.search(PurePath(place).as_posix()))
