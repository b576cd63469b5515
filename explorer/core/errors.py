"""How the product refuses input, and how it tells what it did on the user's behalf."""

from dataclasses import dataclass
from typing import Literal

Remedy = Literal[
    "minmax",
    "zscore",
    "import",
    "pairs",
    "missing-codes",
    "fill",
    "drop",
    "balanced",
    "characters",
    "use-all",
    "numeric",
    "loo",
    "predictions",
    "score-all",
    "no-threshold",
    "lower-c",
    "scale-gamma",
    "quantity",
    "not-images",
]


class InputError(ValueError):
    """Input that cannot be used. The message is one line that names the cause."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


class EncodingError(InputError):
    """A file that looks like text, but is not in the encoding that was tried."""


class SingularError(InputError):
    """A covariance matrix without an inverse. One-hot features always give one."""


class UnsolvedError(InputError):
    """A model whose optimum does not exist at these settings, or was not reached."""


@dataclass(frozen=True)
class Notice:
    """One sentence for the banner or standard error, with the one-click remedy if there is one."""

    text: str
    remedy: Remedy | None = None


class NotTransferable(InputError):
    """A call or its result cannot be copied to another process."""
