"""The lines of a script that build a pipeline like our model, and score it on our folds."""

import numpy as np

from explorer.core.settings import Validation
from explorer.core.targets import Quantity, Target
from explorer.learn.evaluation.folds import splits
from explorer.learn.vectors.documents import word_pattern
from explorer.learn.vectors.space import FAR_RANGES, NARROW_RANGE
from explorer.scene.features import one_hot_groups
from explorer.scene.stages.document_problem import DocumentProblem
from explorer.scene.stages.problem import Problem
from explorer.script.best_pair import choosing_line
from explorer.script.classifier import ClassifierScript
from explorer.script.source import ScriptSource

_SCALERS = {"minmax": "MinMaxScaler", "zscore": "StandardScaler", "length": "Normalizer"}


_RECENTRE = f'''
class Recentre(TransformerMixin, BaseEstimator):
    """Moves features that lie far from 0 to it, where rounding cannot spoil the model."""

    def __init__(self, axis, widen):
        self.axis, self.widen = axis, widen

    def fit(self, X, y=None):
        low, high = X.min(axis=self.axis), X.max(axis=self.axis)
        middle, span = (low + high) / 2, high - low
        far = abs(middle) > {FAR_RANGES} * np.where(span > 0, span, span.max())
        self.offset_ = np.where(far, middle, 0)
        self.spread_ = np.where((span > 0) & (span < {NARROW_RANGE}) & self.widen, span, 1)
        return self

    def transform(self, X):
        return (X - self.offset_) / self.spread_
'''


_FILL_ONE_HOT = '''
class FillOneHot(SimpleImputer):
    """Each group of one-hot columns is filled with its most frequent category."""

    def fit(self, X, y=None):
        super().fit(X, y)
        for start, stop in {groups}:
            commonest = np.nansum(X[:, start:stop], axis=0).argmax()
            self.statistics_[start:stop] = np.arange(stop - start) == commonest
        return self
'''


def fill_steps(source: ScriptSource, problem: Problem) -> list[str]:
    if not problem.is_filled:
        return []
    source.use("numpy.nan")
    name = source.use("sklearn.impute.SimpleImputer")
    if groups := one_hot_groups(problem.data, problem.features):
        name = source.define(_FILL_ONE_HOT.format(groups=list(groups)))
    return [f"{name}(strategy='median', keep_empty_features=True)"]


def component_steps(source: ScriptSource, problem: Problem) -> list[str]:
    count = min(2, problem.inputs.shape[1], len(problem.train))
    steps = fill_steps(source, problem)
    if not problem.kind.one_scale:
        steps.append(f"{source.use('sklearn.preprocessing.StandardScaler')}()")
    steps.append(f"{source.use('sklearn.decomposition.PCA')}({count}, random_state=0)")
    if count < 2:
        transformer = source.use("sklearn.preprocessing.FunctionTransformer")
        steps.append(f"{transformer}(lambda X: np.pad(X, [(0, 0), (0, 1)]))")
    return steps


def _term_steps(source: ScriptSource, problem: Problem) -> list[str]:
    terms = problem.features.terms
    vectorizer = source.use("sklearn.feature_extraction.text.CountVectorizer")
    binary = ", binary=True" if terms.weights == "binary" else ""
    kinds = [
        (f'token_pattern=r"{word_pattern(problem.inputs)}"', terms.nwords),
        ("analyzer='char'", terms.nchars),
    ]
    steps = [f"{vectorizer}({kind}, ngram_range=(1, {n}){binary})" for kind, n in kinds if n]
    if len(steps) > 1:
        both = "".join(f"        {step},\n" for step in steps)
        steps = [f"{source.use('sklearn.pipeline.make_union')}(\n{both}    )"]
    if terms.weights == "tfidf":
        steps.append(f"{source.use('sklearn.feature_extraction.text.TfidfTransformer')}(norm=None)")
    return steps


def encoding_steps(source: ScriptSource, problem: Problem) -> list[str]:
    """The steps from the table's rows to `problem.vectors`."""
    features = problem.features
    if isinstance(problem, DocumentProblem):
        return _term_steps(source, problem)
    components = features.projection and not features.use_all
    return component_steps(source, problem) if components else fill_steps(source, problem)


def pipeline(source: ScriptSource, name: str, steps: list[str]) -> str:
    start = f"{name} = {source.use('sklearn.pipeline.make_pipeline')}("
    if len(line := f"{start}{', '.join(steps)})") <= 100:
        return line
    return "\n".join([start, *(f"    {step}," for step in steps), ")"])


def model_lines(own: ClassifierScript) -> list[str]:
    source, normalize = own.source, own.fit.settings.normalize
    steps = encoding_steps(source, own.fit.problem)
    if normalize != "none":
        steps.append(f"{source.use(f'sklearn.preprocessing.{_SCALERS[normalize]}')}()")
    elif (model := own.fit.model) is not None and model.space.is_moved:
        axis, widens = (
            None if model.recentring == "together" else 0,
            model.recentring == "each and widened",
        )
        steps.append(f"{source.define(_RECENTRE)}(axis={axis}, widen={widens})")
        source.use("sklearn.base.BaseEstimator")
        source.use("sklearn.base.TransformerMixin")
    return [
        *own.comments(),
        pipeline(source, "model", steps + own.steps_with_threshold()),
        "model.fit(X, y)",
    ]


def fold_lines(source: ScriptSource, validation: Validation, target: Target) -> list[str]:
    plain = isinstance(target, Quantity)
    if validation.folds == "loo":
        splitter = f"{source.use('sklearn.model_selection.LeaveOneOut')}()"
    else:
        kind = source.use(f"sklearn.model_selection.{'KFold' if plain else 'StratifiedKFold'}")
        splitter = f"{kind}({validation.folds}, shuffle=True, random_state={validation.seed})"
    if validation.max_train_size is None:
        return [f"folds = {splitter}"]
    return [
        "folds = []",
        f"for train, test in {splitter}.split(X, y):",
        f"    size = min({validation.max_train_size}, len(train))",
        f"    train = {source.use('sklearn.utils.resample')}(train, replace=False, "
        f"n_samples=size, {'' if plain else 'stratify=y[train], '}random_state={validation.seed})",
        "    folds.append((np.sort(train), test))",
    ]


def score_lines(own: ClassifierScript) -> list[str]:
    """The last line printed is the cross-validated score alone, for other programs to read."""
    source, fit, validation, result = own.source, own.fit, own.scene.validation, own.result
    key, plain = fit.problem.target.score_key, isinstance(fit.problem.target, Quantity)

    def printed(rows: str, model: str, X: str, y: str) -> str:
        score = (
            f"np.mean(({model}.predict({X}) - {y}) ** 2)" if plain else f"{model}.score({X}, {y})"
        )
        return f'print("{rows}_{key}:", {score})'

    lines = [printed("train", "model", "X", "y")]
    model, table = "model", "X"
    if fit.problem.features.chooses_pair:
        source.use("numpy.nan")
        model, table = "choosing", "X_all"
        lines.append(choosing_line(source, len(fill_steps(source, fit.problem))))
    if fit.problem.test_pair is not None:
        lines.append(printed("test", "choosing.fit(X_all, y)", "X_all_test", "y_test"))
    elif len(fit.problem.test):
        lines.append(printed("test", "model", "X_test", "y_test"))
    if result.score is None:
        return [*lines, f"print({result.hint!r})", f'print("cv_{key}:", None, sep="\\n")']
    labels = fit.problem.examples.labels
    if (
        not plain
        and (own.needs_two_classes or own.threshold is not None)
        and any(np.ptp(labels[train]) == 0 for train, _ in splits(fit.problem.examples, validation))
    ):
        clone, dummy = map(source.use, ("sklearn.base.clone", "sklearn.dummy.DummyClassifier"))
        folds = "folds.split(X, y)" if validation.max_train_size is None else "folds"
        lines += [
            "predicted = np.empty_like(y)",
            f"for train, test in {folds}:  # it refuses a fold with one class",
            f"    learner = {clone}({model}) if len(set(y[train])) > 1 else {dummy}()",
            f"    predicted[test] = learner.fit({table}[train], y[train]).predict({table}[test])",
        ]
    else:
        predict = source.use("sklearn.model_selection.cross_val_predict")
        lines.append(f"predicted = {predict}({model}, {table}, y, cv=folds)")
    rows = "(predicted - y) ** 2" if plain else "predicted == y"
    return [*lines, f'print("cv_{key}:", np.mean({rows}), sep="\\n")']
