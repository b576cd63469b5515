"""Memory and typing speed on 20,000 documents with 50,000 terms.

Run as `python -m benchmarks.documents` on Linux or macOS. It exits with 1 if a target is missed.
"""

import resource
import sys
from collections.abc import Callable, Sequence
from statistics import median
from time import perf_counter

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from explorer.core.dataset import Column, new_dataset, strings
from explorer.explain.explanation import explain
from explorer.learn.vectors.collocations import collocations
from explorer.learn.vectors.documents import word_pattern
from explorer.scene.opening import table_scene
from explorer.scene.scene import Probe
from explorer.scene.stages.fit import fit_scene

DOCUMENTS, TERMS, WORDS_EACH = 20_000, 50_000, 120
MOST_GIGABYTES = 1.5


def zipf_texts(count: int, words_each: int, seed: int) -> list[str]:
    chances = 1 / np.arange(1, TERMS + 1)
    drawn = np.random.default_rng(seed).choice(
        TERMS, (count, words_each), p=chances / chances.sum()
    )
    if count >= DOCUMENTS:
        drawn[:, :3] = np.arange(3 * count).reshape(count, 3) % TERMS  # so that every term occurs
    return [" ".join(f"w{word}" for word in row.tolist()) for row in drawn]


def peak_gigabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def median_seconds(
    rivals: Sequence[Callable[[str], object]], sentences: Sequence[str]
) -> list[float]:
    """The rivals take turns, so that other load on the machine falls on them alike."""
    times: list[list[float]] = [[] for _ in rivals]
    for sentence in sentences:
        for rival, own in zip(rivals, times, strict=True):
            start = perf_counter()
            rival(sentence)
            own.append(perf_counter() - start)
    return [median(own) for own in times]


def main() -> int:
    documents = zipf_texts(DOCUMENTS, WORDS_EACH, seed=0)
    labels = ["AB"[index % 2] for index in range(DOCUMENTS)]
    data = new_dataset("Zipf", [Column("text", "text", strings(documents))], "class", labels)
    reports = [perf_counter()]
    (fit,) = fit_scene(table_scene(data), progress=lambda share: reports.append(perf_counter()))
    reports.append(perf_counter())
    print(f"{DOCUMENTS:,} documents, {len(fit.problem.names):,} terms")
    print(f"vectors, projection and fit: {reports[-1] - reports[0]:.1f} s")
    print(f"longest wait between progress reports: {np.diff(reports).max():.1f} s")

    start = perf_counter()
    collocations(documents)
    print(f"word pairs and their shuffled level: {perf_counter() - start:.1f} s")
    fit.predictions()
    peak = peak_gigabytes()
    print(f"peak memory, with every document classified: {peak:.2f} GB (target {MOST_GIGABYTES})")

    pipeline = make_pipeline(
        CountVectorizer(token_pattern=word_pattern([])),
        Normalizer(),
        KNeighborsClassifier(5, metric="cosine"),
    ).fit(documents, labels)
    vectorize, classifier = pipeline[:-1].transform, pipeline[-1]

    def ours(sentence: str) -> object:
        vote = explain(fit, Probe(text=sentence)).vote
        assert vote is not None
        return vote.distances

    def theirs(sentence: str) -> object:
        return classifier.kneighbors(vectorize([sentence]))[0][0]

    sentences = zipf_texts(30, 12, seed=1)
    for sentence in sentences:
        np.testing.assert_allclose(ours(sentence), theirs(sentence), atol=1e-12)
    mine, other = median_seconds([ours, theirs], sentences)
    print(
        f"a typed sentence: {mine * 1000:.1f} ms, against {other * 1000:.1f} ms for the "
        f"pipeline's kneighbors: ratio {mine / other:.2f} (target 1)"
    )
    return int(peak > MOST_GIGABYTES or mine > other)


if __name__ == "__main__":
    sys.exit(main())
