import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import MinMaxScaler, Normalizer, StandardScaler

from explorer.core.errors import InputError
from explorer.learn.vectors.space import learn_space

TRAIN = np.array([[1.0, 10, 0.1], [2, 50, 0.1], [6, 20, 0.1]])
QUERIES = np.array([[0.0, 0, 0], [9, -4, 3]])


@pytest.mark.parametrize(
    ("normalize", "scaler"),
    [("minmax", MinMaxScaler), ("zscore", StandardScaler), ("length", Normalizer)],
)
def test_equals_scikit_learn_then_scales_by_the_root_of_each_weight(normalize, scaler):
    expected = scaler().fit(TRAIN).transform(QUERIES) * [1, 2, 3]
    np.testing.assert_allclose(
        learn_space(TRAIN, normalize, [1, 4, 9]).transform(QUERIES), expected
    )


def test_documents_are_placed_as_dense_rows_are():
    space = learn_space(sparse.csr_matrix(TRAIN), "length", [1, 4, 9], cosine=True)
    placed = space.transform(sparse.csr_matrix(QUERIES)).toarray()
    np.testing.assert_allclose(placed, space.transform(QUERIES))
    np.testing.assert_allclose(np.linalg.norm(placed, axis=1), [0, 1])


def test_refusals_name_the_cause():
    with pytest.raises(InputError, match="2 feature weights given for 3 features"):
        learn_space(TRAIN, "none", [1, 2])
    with pytest.raises(InputError, match="zscore does not apply to documents"):
        learn_space(sparse.csr_matrix(TRAIN), "zscore")
