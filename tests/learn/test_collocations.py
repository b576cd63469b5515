from itertools import combinations
from math import log2

import numpy as np
import pytest

from explorer.learn.vectors import collocations as module
from explorer.learn.vectors.collocations import collocations


def independent_text(documents=300, words=120):
    random = np.random.default_rng(0)
    chances = 1 / np.arange(1, words + 1)
    drawn = random.choice(words, (documents, 10), p=chances / chances.sum())
    return [" ".join(f"w{word}" for word in row) for row in drawn]


@pytest.mark.parametrize("min_count", [1, 3, 10])
def test_the_top_pairs_are_those_of_brute_force(min_count, monkeypatch):
    monkeypatch.setattr(module, "_PAIRS_PER_BLOCK", 500)  # many blocks, and an early stop
    documents = independent_text()
    holders = {}
    for index, document in enumerate(documents):
        for word in document.split():
            holders.setdefault(word, set()).add(index)
    expected = {
        (a, b): log2(together * len(documents) / (len(holders[a]) * len(holders[b])))
        for a, b in combinations(sorted(holders), 2)
        if (together := len(holders[a] & holders[b])) >= min_count
    }
    pairs = collocations(documents, min_count, most=15).pairs
    assert [pair.pmi for pair in pairs] == pytest.approx(sorted(expected.values())[::-1][:15])
    for pair in pairs:
        assert pair.pmi == pytest.approx(expected[pair.first, pair.second])
        assert pair.together == len(holders[pair.first] & holders[pair.second])
        assert pair.first_count == len(holders[pair.first])


def test_independent_words_reach_only_the_shuffled_level():
    found = collocations(independent_text())
    assert found.shuffled_level > 0.5
    assert found.pairs[0].pmi == pytest.approx(found.shuffled_level, abs=1)
    assert found == collocations(independent_text())


def test_a_real_pair_stands_above_the_shuffled_level():
    documents = [
        text + " hong kong" * (index % 40 == 0) for index, text in enumerate(independent_text())
    ]
    found = collocations(documents)
    assert (found.pairs[0].first, found.pairs[0].second) == ("hong", "kong")
    assert found.pairs[0].pmi > found.shuffled_level + 2


def test_too_little_text_says_what_to_do():
    found = collocations(["a b", "c d"])
    assert (found.pairs, found.shuffled_level) == ((), None)
    assert "Lower the minimum count" in found.sentence
