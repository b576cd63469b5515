import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_union
from sklearn.preprocessing import normalize

from explorer.core.errors import InputError
from explorer.core.progress import Cancelled
from explorer.core.settings import Terms
from explorer.learn.vectors.documents import LatentPlane, Vocabulary
from explorer.tables.samples import load_sample

TRAIN = ["I saw a cat, a CAT!", "A dog\tsaw  me", "Æble og søm", "", "dog ␣ dog \\t"]
NEW = ["a cat saw a zebra", "", "ZZZ"]


def students_vectorizer(terms):
    def one(**options):
        if terms.weights == "tfidf":
            return TfidfVectorizer(norm=None, **options)
        return CountVectorizer(binary=terms.weights == "binary", **options)

    words = [one(token_pattern=r"\w+", ngram_range=(1, terms.nwords))] if terms.nwords else []
    characters = [one(analyzer="char", ngram_range=(1, terms.nchars))] if terms.nchars else []
    return make_union(*words, *characters)


@pytest.mark.parametrize("weights", ["counts", "binary", "tfidf"])
@pytest.mark.parametrize(("nwords", "nchars"), [(1, 0), (2, 0), (0, 1), (0, 3), (2, 2)])
def test_vectors_equal_a_students_pipeline(nwords, nchars, weights):
    terms = Terms(nwords, nchars, weights)
    vocabulary, reference = Vocabulary(terms, TRAIN), students_vectorizer(terms).fit(TRAIN)
    for documents in (TRAIN, NEW, TRAIN):
        vectors = vocabulary.transform(documents)
        assert (vectors.format, vectors.dtype) == ("csr", np.float64)
        np.testing.assert_allclose(vectors.toarray(), reference.transform(documents).toarray())
    assert len(set(vocabulary.names)) == vectors.shape[1]


def test_names_show_spaces_and_tell_characters_from_words():
    assert Vocabulary(Terms(0, 2), ["a b"]).names == ("␣", "␣b", "a", "a␣", "b")
    assert Vocabulary(Terms(1, 1), ["a b"]).names == ("a", "b", "[␣]", "[a]", "[b]")


def test_unseen_words_are_named_once_in_order():
    assert Vocabulary(Terms(), TRAIN).unseen_words("Zebra, a yak, a zebra") == ("zebra", "yak")
    assert Vocabulary(Terms(0, 2), TRAIN).unseen_words("zebra") == ()


def test_an_empty_vocabulary_is_refused_unless_characters_fill_it():
    with pytest.raises(InputError, match="no words"):
        Vocabulary(Terms(), ["...", "!"])
    assert Vocabulary(Terms(1, 1), ["...", "!"]).names == ("[!]", "[.]")


def test_reading_can_be_cancelled():
    def cancel(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        Vocabulary(Terms(), TRAIN * 100, cancel)


def test_the_latent_plane_is_the_svd_of_the_unit_rows():
    documents = load_sample("languages").column("text").values
    vectors = Vocabulary(Terms(0, 1), documents).transform(documents)
    left, strengths, _ = np.linalg.svd(normalize(vectors).toarray(), full_matrices=False)
    positions = LatentPlane(vectors).project(vectors)
    np.testing.assert_allclose(abs(positions), abs(left[:, :2] * strengths[:2]), atol=1e-6)


@pytest.mark.parametrize(
    "documents", [["a"], ["a b"], ["a", "a a"], ["a b", "a b"], [f"w{n}" for n in range(30)]]
)
def test_the_latent_plane_is_finite_and_repeatable_on_degenerate_input(documents):
    vectors = Vocabulary(Terms(), documents).transform(documents)
    positions = LatentPlane(vectors).project(vectors)
    assert positions.shape == (len(documents), 2)
    assert np.isfinite(positions).all()
    assert positions[:, 0].any()
    np.testing.assert_array_equal(positions, LatentPlane(vectors).project(vectors))


@pytest.mark.parametrize(
    "text", ["हिन्दी भाषा", "தமிழ் மொழி", "ที่นี่ น้ำ", "كَتَبَ الوَلَدُ", "cafe\u0301 noir"]
)
def test_combining_marks_stay_in_their_words(text):
    assert set(Vocabulary(Terms(), [text]).names) == set(text.split())
