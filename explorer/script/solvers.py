"""The source of our own solvers, for a script that scikit-learn's would give another answer."""

import inspect
import re
from importlib import import_module

_PACKAGE = "explorer.learn.solvers."
_OWN_IMPORT = re.compile(r"^from (explorer\.[\w.]+) import (?:\([^)]*\)|.*)\n", re.MULTILINE)
# What the solvers import from the rest of the program.
_STAND_INS = {
    "explorer.core.arrays": "Floats = Ints = Bools = Matrix = np.ndarray",
    "explorer.core.errors": "InputError = UnsolvedError = ArithmeticError",
    "explorer.core.progress": "Progress, unwatched = object, lambda share: None\n"
    "blocks = lambda count, size, progress: (slice(i, i + size) for i in range(0, count, size))",
}


def solver_source(module: str) -> list[str]:
    """Pieces of code that do what importing that module would, each after those that it needs."""
    if not module.startswith(_PACKAGE):
        return [_STAND_INS[module]]
    text = inspect.getsource(import_module(module))
    needed = [piece for name in _OWN_IMPORT.findall(text) for piece in solver_source(name)]
    own = _OWN_IMPORT.sub("", text).replace("import numpy as np\n", "")
    return [*needed, re.sub(r"\n{4,}", "\n\n\n", own).strip()]
