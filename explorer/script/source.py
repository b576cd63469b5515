"""A Python script under construction, and values written as Python."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from explorer.core.arrays import Array
from explorer.core.wording import exact
from explorer.script.solvers import solver_source

_WIDTH = 100


class ScriptSource:
    """Gathers the imports and definitions that the lines of a script turn out to need."""

    def __init__(self) -> None:
        self._imports: dict[str, set[str]] = defaultdict(set)
        self._definitions: dict[str, None] = {}

    def use(self, dotted: str) -> str:
        """Import `package.name`, and give the name."""
        module, _, name = dotted.rpartition(".")
        self._imports[module].add(name)
        return name

    def define(self, definition: str) -> str:
        """Add a function or class once, and give its name."""
        self._definitions[definition.strip("\n")] = None
        return definition.split()[1].partition("(")[0]

    def estimator(self, estimator: Any) -> str:
        """Import an estimator's class, or define one of ours, and give the call to make it."""
        kind = type(estimator)
        module = ".".join(takewhile(lambda part: part[0] != "_", kind.__module__.split(".")))
        usual = kind().get_params(deep=False)
        arguments = [
            f"{name}={value.item() if isinstance(value, np.generic) else value!r}"
            for name, value in estimator.get_params(deep=False).items()
            if value != usual[name]
        ]
        if module.startswith("explorer."):
            self._definitions |= dict.fromkeys(solver_source(module))
        else:
            self.use(f"{module}.{kind.__name__}")
        return f"{kind.__name__}({', '.join(arguments)})".replace("=inf", "=np.inf")

    def imports(self) -> list[str]:
        return [
            "import matplotlib.pyplot as plt",
            "import numpy as np",
            *(
                f"from {module} import {', '.join(sorted(names))}"
                for module, names in sorted(self._imports.items())
            ),
        ]

    def definitions(self) -> list[str]:
        return list(self._definitions)


def wrapped(start: str, items: Iterable[str], end: str) -> str:
    """The items between `start` and `end`: on one line if they fit, else filling several."""
    items = list(items)
    if len(line := f"{start}{', '.join(items)}{end}") <= _WIDTH:
        return line
    lines = [start, "   "]
    for item in items:
        if len(lines[-1]) + len(item) + 2 > _WIDTH and lines[-1].strip():
            lines.append("   ")
        lines[-1] += f" {item},"
    return "\n".join([*lines, end])


def number_list(values: Iterable[float]) -> str:
    return f"[{', '.join(map(exact, values))}]"


def text_list(name: str, texts: Sequence[str]) -> str:
    """Through `repr`, so that no quote or newline in a user's text can become code."""
    return wrapped(f"{name} = [", (repr(str(text)) for text in texts), "]")


def array(name: str, values: Array) -> str:
    """Documents, a matrix, or a vector of numbers or class indices."""
    start = f"{name} = np.array(["
    if values.dtype == object:
        return wrapped(start, (repr(str(text)) for text in values), "], dtype=object)")
    if values.ndim == 2:
        return wrapped(start, map(number_list, values.tolist()), "], dtype=float)")
    return wrapped(
        start, map(exact, values.tolist()), "], dtype=float)" if values.dtype == float else "])"
    )
