"""Makes `warnings.catch_warnings` safe on worker threads.

Python's own version swaps the process's one list of filters for a copy, and swaps it back at the
end. scikit-learn does that in every fit, and a forest even empties the list for a moment. When two
threads overlap, one puts back the other's copy, and the process's filters are lost for good.

On a worker, a `catch_warnings` block instead leaves the list in place. The filters that are added
inside it apply to that thread alone, and go when it ends. Other threads see no difference.
"""

import re
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

_NOTHING = re.compile("(?!)")
_catch_warnings, _resetwarnings = warnings.catch_warnings, warnings.resetwarnings
_simplefilter, _filterwarnings = warnings.simplefilter, warnings.filterwarnings


class _Thread(threading.local):
    is_worker = False
    block: ExitStack | None = None  # the innermost `catch_warnings`, on a worker


_thread = _Thread()


class _OwnPattern(threading.local):
    """Stands for a filter's message pattern. Only the thread that sets `match` ever matches."""

    # Not a method: the interpreter must not change threads while it walks the list of filters.
    match: Callable[[str], object] = _NOTHING.match
    pattern = _NOTHING.pattern

    def __reduce__(self) -> tuple[Any, ...]:
        """joblib sends the filters to its processes."""
        return re.compile, (self.pattern,)


class _CatchWarnings:
    def __init__(self, **options: Any) -> None:
        self._options = options

    def __enter__(self) -> list[warnings.WarningMessage] | None:
        self._block, self._outer = ExitStack(), _thread.block
        if not _thread.is_worker or self._options.get("record"):  # which needs Python's own
            _thread.block = None
            return self._block.enter_context(_catch_warnings(**self._options))  # type: ignore[no-any-return]
        _thread.block = self._block
        if action := self._options.get("action"):
            _add_simple_filter(action, self._options.get("category", Warning))
        return None

    def __exit__(self, *error: object) -> None:
        _thread.block = self._outer
        self._block.close()


def _add_filter(
    action: Any,
    message: str = "",
    category: Any = Warning,
    module: str = "",
    lineno: int = 0,
    append: bool = False,
) -> None:
    if _thread.block is None:
        _filterwarnings(action, message, category, module, lineno, append)
    elif not append:  # scikit-learn appends only the filters that are there already
        own = _OwnPattern()
        own.match = re.compile(message, re.IGNORECASE).match
        entry = (action, own, category, re.compile(module), lineno)
        filters: Any = warnings.filters
        filters.insert(0, entry)
        _thread.block.callback(_remove, filters, entry)


def _remove(filters: list[Any], entry: tuple[Any, ...]) -> None:
    del entry[1].match  # another thread may have copied the list
    with suppress(ValueError):  # or emptied it
        filters.remove(entry)


def _add_simple_filter(
    action: Any, category: Any = Warning, lineno: int = 0, append: bool = False
) -> None:
    if _thread.block is None:
        _simplefilter(action, category, lineno, append)
    else:
        _add_filter(action, "", category, "", lineno, append)


def _reset_filters() -> None:
    if _thread.block is None:
        _resetwarnings()


def isolate_warning_filters() -> None:
    """Call it on a worker thread before its first job."""
    if getattr(sys.flags, "context_aware_warnings", False):  # Python 3.14 can do it by itself
        return
    _thread.is_worker = True
    vars(warnings).update(
        catch_warnings=_CatchWarnings,
        filterwarnings=_add_filter,
        simplefilter=_add_simple_filter,
        resetwarnings=_reset_filters,
    )
