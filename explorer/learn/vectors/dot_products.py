"""Dot products of many documents with many."""

import numpy as np

from explorer.core.arrays import Floats, Matrix

_COMMON_SHARE = 0.08
_MOST_DENSE_VALUES = 12_000_000


class DotProducts:
    """A few common terms make most of the work, and a dense product does those far sooner."""

    def __init__(self, points: Matrix) -> None:
        count, width = points.shape
        holders = np.bincount(points.indices, minlength=width)
        common = np.argsort(-holders, kind="stable")[: _MOST_DENSE_VALUES // count]
        self._common = np.sort(common[holders[common] > _COMMON_SHARE * count])
        self._dense = points[:, self._common].toarray()
        rare = points.astype(float)
        rare.data[np.isin(rare.indices, self._common)] = 0
        rare.eliminate_zeros()
        self._postings = rare.T.tocsr()

    def __call__(self, queries: Matrix) -> Floats:
        """(queries, points)"""
        table = (queries @ self._postings).toarray()
        table += queries[:, self._common].toarray() @ self._dense.T
        return np.asarray(table, dtype=float)
