"""Documents as sparse vectors of terms, and a plane to draw them on."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from explorer.core.arrays import Array, Floats, Matrix
from explorer.core.child_process import interruptibly
from explorer.core.errors import InputError
from explorer.core.progress import Progress, portion, unwatched
from explorer.core.settings import Terms
from explorer.learn.vectors.space import unit_rows

VISIBLE_SPACE = "␣"
_DOCUMENTS_PER_REPORT = 64


def _is_mark(character: str) -> bool:
    """A vowel sign, an accent or a joiner: part of a word, though not to Python's patterns."""
    return unicodedata.category(character)[0] == "M" or character in "\u200c\u200d"


def word_pattern(texts: Iterable[str]) -> str:
    """The pattern of a word in these texts. scikit-learn's own drops words of one letter."""
    characters = set().union(*(text.lower() for text in texts if not text.isascii()))
    marks = "".join(ascii(each)[1:-1] for each in sorted(characters) if _is_mark(each))
    return rf"(?u)\w[\w{marks}]*" if marks else r"(?u)\b\w+\b"


@cache
def _any_word() -> re.Pattern[str]:
    # The marks lie in the first two planes of Unicode, and among the variation selectors.
    places = [*range(0x20000), *range(0xE0100, 0xE01F0)]
    return re.compile(rf"\w[\w{''.join(filter(_is_mark, map(chr, places)))}]*")


def _split(text: str) -> list[str]:
    return re.findall(r"\w+", text) if text.isascii() else _any_word().findall(text)


def words_of(text: str) -> list[str]:
    """The words as the vocabulary reads them."""
    return _split(text.lower())


def lacks_spaces(documents: Sequence[str] | Array) -> bool:
    """Whether most of the text is in a script that does not part its words, such as Chinese."""
    letters = [
        c for text in documents[:: 1 + len(documents) // 200] for c in text[:200] if c.isalpha()
    ]
    scripts = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
    return 2 * sum(unicodedata.name(c, "").startswith(scripts) for c in letters) > len(letters)


def _watched(documents: Sequence[str], progress: Progress) -> Iterator[str]:
    for index, document in enumerate(documents):
        if index % _DOCUMENTS_PER_REPORT == 0:
            progress(index / len(documents))
        yield document


def _visible(characters: str) -> str:
    """Spaces and unprintable characters spelt out, so that no two n-grams read alike."""
    escaped = characters.replace("\\", "\\\\").replace(VISIBLE_SPACE, "\\" + VISIBLE_SPACE)
    if not escaped.isprintable():
        escaped = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in escaped)
    return escaped.replace(" ", VISIBLE_SPACE)


def _side_by_side(blocks: Sequence[Matrix]) -> Matrix:
    from scipy.sparse import csr_matrix, hstack

    joined = csr_matrix(blocks[0] if len(blocks) == 1 else hstack(blocks, format="csr"))
    joined.sort_indices()
    return joined


def _no_terms(terms: Terms) -> InputError:
    missing = "text" if terms.nchars else "words"
    return InputError(f"The training documents hold no {missing}, so there are no terms.")


def _idf(counts: Matrix) -> Floats:
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(np.log((1 + counts.shape[0]) / (1 + holders)) + 1)


def term_weights(counts: Matrix, terms: Terms, idf: Floats) -> Matrix:
    if terms.weights == "counts":
        return counts
    values = idf[counts.indices] * counts.data if terms.weights == "tfidf" else np.ones(counts.nnz)
    return type(counts)((values, counts.indices, counts.indptr), shape=counts.shape)


class FoldVocabulary:
    """The vocabulary of some rows of a table of counts, which spares reading their text again."""

    def __init__(self, terms: Terms, counts: Matrix, rows: Array) -> None:
        own = counts[rows]
        self._terms, self._counts = terms, counts
        self._known = np.flatnonzero(np.bincount(own.indices, minlength=counts.shape[1]))
        self._idf = _idf(own)[self._known]
        if not len(self._known):
            raise _no_terms(terms)

    def transform(self, inputs: Array) -> Matrix:
        """`inputs` are rows of the table of counts."""
        return term_weights(self._counts[inputs][:, self._known], self._terms, self._idf)


class Vocabulary:
    """The terms of the training documents: word n-grams first, then character n-grams.

    Where both are in use, a character n-gram is named in square brackets.
    """

    def __init__(
        self, terms: Terms, documents: Iterable[str] | Array, progress: Progress = unwatched
    ) -> None:
        from sklearn.feature_extraction.text import CountVectorizer

        self.terms = terms
        self._documents: list[str] = list(documents)
        self._vectorizers: list[Any] = []
        if terms.nwords and any(map(_split, self._documents)):
            self._vectorizers.append(
                CountVectorizer(
                    tokenizer=_split,
                    token_pattern=None,
                    ngram_range=(1, terms.nwords),
                    dtype=np.float64,
                )
            )
        if terms.nchars and any(self._documents):
            self._vectorizers.append(
                CountVectorizer(analyzer="char", ngram_range=(1, terms.nchars), dtype=np.float64)
            )
        if not self._vectorizers:
            raise _no_terms(terms)
        self._counts: Matrix = _side_by_side(
            [each.fit_transform(texts) for each, texts in self._passes(self._documents, progress)]
        )
        self.names: tuple[str, ...] = tuple(self._names())
        self.idf: Floats = _idf(self._counts)

    def _passes(
        self, documents: Sequence[str], progress: Progress
    ) -> Iterator[tuple[Any, Iterator[str]]]:
        for index, vectorizer in enumerate(self._vectorizers):
            yield vectorizer, _watched(documents, portion(progress, index, len(self._vectorizers)))

    def _names(self) -> Iterator[str]:
        template = "[{}]" if self.terms.nwords else "{}"
        for vectorizer in self._vectorizers:
            for term in sorted(vectorizer.vocabulary_, key=vectorizer.vocabulary_.__getitem__):
                yield term if vectorizer.analyzer == "word" else template.format(_visible(term))

    def counts(self, documents: Iterable[str] | Array, progress: Progress = unwatched) -> Matrix:
        """How often each term occurs in each document: CSR (documents, terms)."""
        texts = list(documents)
        if texts == self._documents:  # reading them is most of the cost of a fit
            return self._counts
        return _side_by_side([each.transform(it) for each, it in self._passes(texts, progress)])

    def transform(self, inputs: Iterable[str] | Array, progress: Progress = unwatched) -> Matrix:
        """The term weights, not yet at unit length: CSR (documents, terms)."""
        return term_weights(self.counts(inputs, progress), self.terms, self.idf)

    def unseen_words(self, text: str) -> tuple[str, ...]:
        """The words of `text` that no training document has; none unless words are terms."""
        if not self.terms.nwords:
            return ()
        first = self._vectorizers[0]
        known = first.vocabulary_ if first.analyzer == "word" else {}
        return tuple(word for word in dict.fromkeys(words_of(text)) if word not in known)


_SLOW_SVD_ENTRIES = 1_000_000


class LatentPlane:
    """The first two components of a truncated SVD of the documents at unit length."""

    def __init__(self, vectors: Matrix) -> None:
        self.directions: Floats = np.zeros((2, vectors.shape[1]))
        units = unit_rows(vectors)
        if not units.count_nonzero():
            return
        strengths, directions = interruptibly(
            partial(_leading_directions, units), slow=units.nnz > _SLOW_SVD_ENTRIES
        )
        for axis, (strength, direction) in enumerate(zip(strengths, directions, strict=True)):
            # A direction along which nothing varies is arbitrary, and so is every sign.
            if strength > 1e-7 * strengths[0]:
                self.directions[axis] = direction * np.sign(direction[np.abs(direction).argmax()])

    def project(self, vectors: Matrix) -> Floats:
        """Canvas positions (documents, 2)."""
        units = unit_rows(vectors)
        return np.column_stack([units @ direction for direction in self.directions])


def _leading_directions(units: Matrix) -> tuple[Floats, Floats]:
    """Up to two singular values, largest first, with their directions among the terms."""
    from sklearn.utils.extmath import randomized_svd

    # Not ARPACK, whose answer changes from call to call when singular values are equal.
    _, strengths, directions = randomized_svd(units, 2, n_iter=20, random_state=0)
    return strengths, directions
