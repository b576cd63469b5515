"""Cells of pixels whose class is still to be proved, each with the rows that could decide it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from explorer.core.arrays import Bools, Ints

# A batch costs as much to start as this many bounds cost to compute.
OVERHEAD = 1 << 14


@dataclass(frozen=True, eq=False)
class Batch:
    """Cells whose lists of candidates are padded to one length, by repeating the last."""

    xs: Ints  # (cells,) the first pixel
    ys: Ints
    certain: Ints  # (classes, cells) neighbours that are certain, and no longer listed
    needed: Ints  # (cells,) how many of the candidates are neighbours
    rows: Ints  # (candidates, cells), ascending
    real: Bools  # (candidates, cells) false for the padding


@dataclass(frozen=True, eq=False)
class Cells:
    """As a Batch, but with the lists end to end."""

    xs: Ints
    ys: Ints
    certain: Ints
    needed: Ints
    lengths: Ints
    rows: Ints

    def batches(self, cost: int, extra: int, budget: int) -> Iterator[Batch]:
        """Cells with lists of like length. One costs `cost * (length + extra)` of the budget."""
        starts = np.cumsum(self.lengths) - self.lengths
        short = self.lengths.max() < 1 << 15  # NumPy sorts 16-bit keys in linear time
        order = np.argsort(self.lengths.astype(np.int16) if short else self.lengths, kind="stable")
        lengths = self.lengths[order]
        end = len(order)
        while end:
            width = int(lengths[end - 1])
            start = max(0, end - max(1, budget // (cost * (width + extra))))
            waste = np.cumsum(width - lengths[start:end][::-1]) * cost
            start = end - int(np.searchsorted(waste, OVERHEAD, side="right"))
            chosen, own = order[start:end], lengths[start:end]
            places = np.arange(width)[:, None]
            rows, real = self.rows[starts[chosen] + np.minimum(places, own - 1)], places < own
            if width > 8 * len(chosen):
                # NumPy is fastest with the longer axis innermost, and results inherit the layout.
                rows, real = np.asfortranarray(rows), np.asfortranarray(real)
            yield Batch(
                self.xs[chosen],
                self.ys[chosen],
                self.certain.take(chosen, axis=1),
                self.needed[chosen],
                rows,
                real,
            )
            end = start


def joined(groups: Sequence[Cells]) -> Cells:
    if len(groups) == 1:
        return groups[0]
    columns = ([getattr(group, field.name) for group in groups] for field in fields(Cells))
    return Cells(*(np.concatenate(arrays, axis=-1) for arrays in columns))
