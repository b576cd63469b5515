"""The mouse tools that exist, found without importing them, and so without Qt.

A tool is a file in `ui/canvas/tools/`, or in an algorithm's `ui/tools/`. The file's name is its id.
"""

import pkgutil
from importlib import import_module
from pathlib import Path

TOOL_MODULES: dict[str, str] = {}  # by the tool's id


def find_tools(package: str, inner: str) -> None:
    """Add the tools in the subpackage of `package` that `inner` names, if there is one."""
    folders = [str(Path(path, *inner.split("."))) for path in import_module(package).__path__]
    for found in pkgutil.iter_modules(folders):
        module = f"{package}.{inner}.{found.name}"
        if TOOL_MODULES.setdefault(found.name, module) != module:
            raise ValueError(f"Two mouse tools are named {found.name!r}.")


find_tools("explorer", "ui.canvas.tools")
