"""Names for the array types in signatures."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]
# Rows by features: `Floats`, or for documents a SciPy CSR matrix, which has no type stubs.
Matrix: TypeAlias = Any
ImageShape: TypeAlias = tuple[int, int]  # height and width, in pixels
