"""Are words independent? The pairs that share documents far more often than chance would have."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Array, Floats, Matrix
from explorer.core.checks import require_whole
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.settings import Terms
from explorer.core.wording import counted
from explorer.learn.vectors.documents import Vocabulary

_PAIRS_PER_BLOCK = 4_000_000
_MOST_SHUFFLES = 5
_WORDS_TO_SHUFFLE = 1_000_000  # a larger text is shuffled once


@dataclass(frozen=True)
class WordPair:
    first: str
    second: str
    together: int  # documents that hold both
    first_count: int  # documents that hold the first
    second_count: int
    pmi: float  # in bits: log2(together * documents / (first_count * second_count))


@dataclass(frozen=True)
class Collocations:
    pairs: tuple[WordPair, ...]  # highest first
    documents: int
    min_count: int
    # The highest PMI once the words are dealt out at random, averaged over the shuffles in
    # which any pair reaches `min_count`; None if none does.
    shuffled_level: float | None

    @property
    def sentence(self) -> str:
        shared = counted(self.min_count, "document")
        if not self.pairs:
            return f"No two words share {shared}. Lower the minimum count."
        best = f"The top pair has {self.pairs[0].pmi:.1f} bits; independent words would be near 0."
        if self.shuffled_level is None:
            return f"{best} With the words shuffled among the documents, no pair shares {shared}."
        return (
            f"{best} But rare pairs score high by luck: with the words shuffled among the "
            f"documents, the top pair still has {self.shuffled_level:.1f} bits."
        )


def collocations(
    documents: Iterable[str] | Array,
    min_count: int = 5,
    most: int = 20,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Collocations:
    """The `most` pairs of words with the highest PMI, of those in `min_count` documents or more."""
    require_whole("The minimum count", min_count, 1)
    require_whole("The number of pairs", most, 1)
    texts = list(documents)
    vocabulary = Vocabulary(Terms(), texts, portion(progress, 0, 3))
    counts = vocabulary.counts(texts)
    holders = counts.getnnz(axis=0)
    pairs = []
    for pmi, together, *words in _top_pairs(counts, min_count, most, portion(progress, 1, 3)):
        first, second = sorted(map(int, words))
        names = vocabulary.names[first], vocabulary.names[second]
        alone = int(holders[first]), int(holders[second])
        pairs.append(WordPair(*names, int(together), *alone, float(pmi)))

    random = np.random.default_rng(seed)
    shuffles = int(np.clip(_WORDS_TO_SHUFFLE // counts.sum(), 1, _MOST_SHUFFLES))
    levels: list[float] = []
    for index in range(shuffles):
        share = portion(portion(progress, 2, 3), index, shuffles)
        levels += _top_pairs(_shuffled(counts, random), min_count, 1, share)[:, 0].tolist()
    level = float(np.mean(levels)) if levels else None
    return Collocations(tuple(pairs), len(texts), min_count, level)


def _shuffled(counts: Matrix, random: np.random.Generator) -> Matrix:
    """The same words dealt out at random into documents of the same lengths."""
    from scipy.sparse import csr_matrix

    cells = counts.tocoo()
    repeats = cells.data.astype(np.intp)
    rows, words = np.repeat(cells.row, repeats), random.permutation(np.repeat(cells.col, repeats))
    return csr_matrix((np.ones(len(rows)), (rows, words)), shape=counts.shape)


def _top_pairs(counts: Matrix, min_count: int, most: int, progress: Progress) -> Floats:
    """Rows of (PMI, shared documents, word, word), highest first.

    A pair's PMI is at most log2(documents / holders of its commoner word). So words are taken
    from rare to common, each with all rarer ones, until none that is left can make the list.
    """
    documents = counts.shape[0]
    holders = counts.getnnz(axis=0)
    words = np.flatnonzero(holders >= min_count)
    words = words[np.argsort(holders[words], kind="stable")]
    holders = holders[words].astype(float)
    by_document = (counts[:, words] > 0).astype(np.int32)
    by_word = by_document.T.tocsr()
    block = max(1, min(1024, _PAIRS_PER_BLOCK // max(1, len(words))))
    best = np.empty((0, 4))
    for start in range(0, len(words), block):
        progress(start / len(words))
        floor = best[-1, 0] if len(best) == most else -np.inf
        if np.log2(documents / holders[start]) < floor:
            break
        shared = (by_word[start : start + block] @ by_document).tocoo()
        kept = (shared.data >= min_count) & (shared.col < shared.row + start)
        commoner, rarer, together = shared.row[kept] + start, shared.col[kept], shared.data[kept]
        pmi = np.log2(together * float(documents) / (holders[commoner] * holders[rarer]))
        if len(pmi) > most:
            floor = max(floor, np.partition(pmi, -most)[-most])
        found = np.column_stack([pmi, together, words[rarer], words[commoner]])[pmi >= floor]
        best = np.concatenate([best, found])
        best = best[np.lexsort((best[:, 3], best[:, 2], -best[:, 1], -best[:, 0]))[:most]]
    return best
