"""What every classifier made of scikit-learn's decision trees needs."""

from typing import Any

import numpy as np

from explorer.core.arrays import Matrix
from explorer.core.errors import InputError
from explorer.learn.parameters import parameter
from explorer.learn.ranges import WholeRange
from explorer.learn.vectors.space import is_dense

# scikit-learn's trees work in single precision, and add the values up to check them.
LARGEST_VALUE = 1e30
LEAF = -1
DEEPEST_SWEPT = 30


def single_precision(points: Matrix) -> Matrix:
    """Rows in model space as the tree compares them."""
    if is_dense(points):
        return np.ascontiguousarray(points.clip(-2 * LARGEST_VALUE, 2 * LARGEST_VALUE), np.float32)
    own = points.astype(np.float32)
    own.indices, own.indptr = own.indices.astype(np.int32), own.indptr.astype(np.int32)
    return own


def splittable(points: Matrix) -> Matrix:
    """Training rows in model space, as a tree is fitted to them."""
    if abs(points).max() > LARGEST_VALUE:
        raise InputError(f"A tree cannot split values above {LARGEST_VALUE:g}; normalize them.")
    return single_precision(points)


def pruning(max_depth: int | None, min_leaf: int, rows: int) -> dict[str, int | None]:
    """scikit-learn's arguments. Limits above the rows change nothing, and could overflow in C."""
    return {
        "max_depth": max_depth and min(max_depth, rows),
        "min_samples_leaf": min(min_leaf, rows),
    }


def depth_limit() -> Any:
    """The declaration of `max_depth`."""
    return parameter(
        None,
        WholeRange(1, 21, words={"any": None, "none": None}, last="any"),
        "The most questions on a path from the root to a leaf. A lower depth gives a simpler tree.",
        title="Depth",
        label="depth",
        simpler="lower",
        control="tree",
    )


def leaf_size_for(min_leaf: int, rows: int) -> int:
    """`min_leaf`, or 1 if it would leave a table of so many rows with hardly a split."""
    return min_leaf if 4 * min_leaf <= rows else 1


def leaf_size() -> Any:
    """The declaration of `min_leaf`."""
    return parameter(
        1,
        WholeRange(1, 50),
        "The fewest points that a leaf may hold. A larger size gives a simpler tree.",
        title="Leaf size",
        label="leaf size",
        control="tree",
    )
