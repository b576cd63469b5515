"""The choice of the best pair of columns in a script, step for step as the program makes it."""

from explorer.learn.vectors.best_pair import (
    BINS,
    MOST_COLUMNS,
    MOST_ROWS,
    NEIGHBOURS,
    RATED_PAIRS,
    REPEAT_PENALTY,
    ROW_BITS,
)
from explorer.script.source import ScriptSource

_BEST_PAIR = f'''
class BestPair(TransformerMixin, BaseEstimator):
    """Keeps the two columns that tell most about the training rows' labels, and fills gaps."""

    def fit(self, X, y):
        count = min(len(y), {MOST_ROWS})  # a sample, evenly spaced in order of label
        rows = np.sort(np.argsort(y, kind="stable")[np.arange(count) * len(y) // count])
        table = np.where(np.isnan(X[rows]), self.medians(X[rows]), X[rows])
        is_quantity = y.dtype == float  # then R² stands in for every accuracy below
        members = y[rows, None] == np.unique(y[rows])
        members = self.z_scores(y[rows, None]) if is_quantity else members
        # Of a wide table, only the columns whose class means differ most are paired.
        sizes = np.maximum((members**2).sum(axis=0), 1)
        apart = ((members.T @ self.z_scores(table)) ** 2 / sizes[:, None]).sum(axis=0)
        kept = np.sort(np.argsort(-apart.round(6), kind="stable")[:{MOST_COLUMNS}])
        table, apart = table[:, kept], apart[kept].round(6)
        # A column is marked down by the chance that two rows share its value.
        repeats = [np.sum(np.unique(each, return_counts=True)[1] ** 2) for each in table.T]
        penalties = {REPEAT_PENALTY} * np.array(repeats) / count**2
        a, b = np.triu_indices(len(kept), 1)
        promise = self.grid_accuracy(table, members)[a, b] - np.maximum(penalties[a], penalties[b])
        order = np.lexsort((-apart[a] - apart[b], -promise.round(9)))
        pairs = [[a[i], b[i]] for i in order[:{RATED_PAIRS}]]
        ratings = [self.knn_accuracy(table[:, p], members) - penalties[p].max() for p in pairs]
        self.pair_ = kept[pairs[np.argmax([round(float(each), 9) for each in ratings])]]
        self.usual_ = self.medians(X[:, self.pair_])
        for place, column in enumerate(self.pair_):
            if count := category_counts[column]:  # the most frequent category
                self.usual_[place] = (X[:, [column]] == np.arange(count)).sum(axis=0).argmax()
        return self

    def transform(self, X):
        filled = np.where(np.isnan(X[:, self.pair_]), self.usual_, X[:, self.pair_]).T
        counts = [category_counts[column] for column in self.pair_]
        blocks = [np.eye(n)[own.astype(int)] if n else own for own, n in zip(filled, counts)]
        return np.column_stack(blocks)

    def medians(self, X):
        return np.nanmedian(np.where(np.isnan(X).all(axis=0), 0, X), axis=0)

    def z_scores(self, X):
        varies = (np.ptp(X, axis=0) > 0) & (X.std(axis=0) > 0)
        return (X - X.mean(axis=0)) / np.where(varies, X.std(axis=0), np.inf)

    def grid_accuracy(self, X, members):
        """Per pair of columns, the chance that a row has the class of a random row in its cell."""
        bins = (X > np.quantile(X, np.arange(1, {BINS}) / {BINS}, axis=0)[:, None]).sum(axis=0)
        in_bin = (bins[:, :, None] == np.arange({BINS})).reshape(len(X), -1).astype(float)
        squares = sum((in_bin[m != 0].T * m[m != 0] @ in_bin[m != 0]) ** 2 for m in members.T)
        right = squares / np.maximum(in_bin.T @ in_bin, 1)
        return right.reshape(X.shape[1], {BINS}, X.shape[1], {BINS}).sum(axis=(1, 3)) / len(X)

    def knn_accuracy(self, X, members):
        """The leave-one-out accuracy of kNN: its mean on the raw values and on z-scores."""
        rows, right = np.arange(len(X)), []
        for scaled in ((X - X.mean(axis=0)) / (np.ptp(X, axis=0).max() or 1), self.z_scores(X)):
            points = scaled.astype(np.float32)
            squares = ((points[:, None] - points) ** 2).sum(axis=2)
            np.fill_diagonal(squares, np.inf)
            # Without its last bits, a distance ties with those that differ by rounding alone.
            order = np.argsort(squares.view(np.int32) & ~{ROW_BITS}, axis=1, kind="stable")
            k = min({NEIGHBOURS}, max(1, len(X) - 1))
            votes = members[order[:, :k]].sum(axis=1)
            if members.dtype == bool:
                right.append(members[rows, votes.argmax(axis=1)])
            else:
                right.append(1 - (members - votes / k) ** 2)
        return np.mean(right)
'''


def choosing_line(source: ScriptSource, fill_steps: int) -> str:
    """Defines `choosing`: the `model`, after a step that chooses its two columns from `X_all`.

    That step fills gaps itself, in place of the model's first `fill_steps`.
    """
    model = f"model[{fill_steps}:]" if fill_steps else "model"
    source.use("sklearn.base.BaseEstimator")
    source.use("sklearn.base.TransformerMixin")
    make, clone = map(source.use, ("sklearn.pipeline.make_pipeline", "sklearn.base.clone"))
    step = source.define(_BEST_PAIR)
    return f"choosing = {make}({step}(), {clone}({model}))  # so each fold chooses its own pair"
