"""The lines of a script that build a pipeline like our model, and score it on our folds."""

import numpy as np

from explorer.classifiers.knn.script import knn_source
from explorer.classifiers.svm.predictor import MOST_ROWS, SvmModel, iteration_limit
from explorer.core.settings import DecisionTree, Knn, Svm, Terms, Validation
from explorer.core.wording import exact
from explorer.learn.documents import WORD_PATTERN
from explorer.learn.evaluation import CrossValidation, stopped_early
from explorer.learn.folds import splits
from explorer.scene.fit import Fit
from explorer.scene.problem import Problem
from explorer.script.source import ScriptSource, number_list

_SCALERS = {"minmax": "MinMaxScaler", "zscore": "StandardScaler", "length": "Normalizer"}
_BOUNDED_SVC = '''
class BoundedSvc(SVC):
    """Gives up where Boundary Explorer does; on these rows it would run for very long."""

    def fit(self, X, y):
        self.max_iter = {limits}[len(y)]  # by the number of training rows
        return super().fit(X, y)
'''


def component_steps(source: ScriptSource, problem: Problem) -> list[str]:
    count = min(2, problem.inputs.shape[1], len(problem.train))
    steps = [
        f"{source.use('sklearn.preprocessing.StandardScaler')}()",
        f"{source.use('sklearn.decomposition.PCA')}({count}, random_state=0)",
    ]
    if count < 2:
        transformer = source.use("sklearn.preprocessing.FunctionTransformer")
        steps.append(f"{transformer}(lambda X: np.pad(X, [(0, 0), (0, 1)]))")
    return steps


def _term_steps(source: ScriptSource, terms: Terms) -> list[str]:
    vectorizer = source.use("sklearn.feature_extraction.text.CountVectorizer")
    binary = ", binary=True" if terms.weights == "binary" else ""
    kinds = [(f'token_pattern=r"{WORD_PATTERN}"', terms.nwords), ("analyzer='char'", terms.nchars)]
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
    if features.text is not None:
        return _term_steps(source, features.terms)
    return component_steps(source, problem) if features.projection and not features.use_all else []


def pipeline(source: ScriptSource, name: str, steps: list[str]) -> str:
    start = f"{name} = {source.use('sklearn.pipeline.make_pipeline')}("
    if len(line := f"{start}{', '.join(steps)})") <= 100:
        return line
    return "\n".join([start, *(f"    {step}," for step in steps), ")"])


def model_lines(
    source: ScriptSource, fit: Fit, validation: Validation, result: CrossValidation
) -> list[str]:
    settings = fit.settings
    steps = encoding_steps(source, fit.problem)
    if settings.normalize != "none":
        steps.append(f"{source.use(f'sklearn.preprocessing.{_SCALERS[settings.normalize]}')}()")
    if isinstance(settings, Knn) and settings.feature_weights is not None:
        transformer = source.use("sklearn.preprocessing.FunctionTransformer")
        steps.append(
            f"{transformer}(lambda X: X * np.sqrt({number_list(settings.feature_weights)}))"
        )
    steps.append(_classifier(source, fit, validation, result))
    lines = [pipeline(source, "model", steps), "model.fit(X, y)"]
    if isinstance(settings, Svm) and len(fit.problem.train) > MOST_ROWS:
        lines.insert(0, f"# Boundary Explorer trains on {MOST_ROWS:,} rows at most; this uses all.")
    return lines


def _classifier(
    source: ScriptSource, fit: Fit, validation: Validation, result: CrossValidation
) -> str:
    settings = fit.settings
    if isinstance(settings, Knn):
        return knn_source(source, fit, validation, result)
    if isinstance(settings, Svm):
        return _svc(source, fit, settings, validation, result)
    if isinstance(settings, DecisionTree):
        rows = len(fit.problem.train)
        return (
            f"{source.use('sklearn.tree.DecisionTreeClassifier')}("
            f"max_depth={settings.max_depth and min(settings.max_depth, rows)}, "
            f"min_samples_leaf={min(settings.min_leaf, rows)}, random_state={fit.seed})"
        )
    kind = "GaussianNB" if fit.problem.vocabulary is None else "MultinomialNB"
    return f"{source.use(f'sklearn.naive_bayes.{kind}')}()"


def _svc(
    source: ScriptSource, fit: Fit, settings: Svm, validation: Validation, result: CrossValidation
) -> str:
    assert isinstance(fit.model, SvmModel)
    if len(fit.classes) == 1:  # which SVC refuses
        return f"{source.use('sklearn.dummy.DummyClassifier')}()"
    arguments = [f"kernel={settings.kernel!r}", f"C={exact(settings.C)}"]
    if settings.kernel != "linear":
        gamma = settings.gamma
        arguments.append(f"gamma={repr(gamma) if isinstance(gamma, str) else exact(gamma)}")
    if settings.kernel == "poly":
        arguments += [f"degree={settings.degree}", f"coef0={exact(settings.coef0)}"]
    name = source.use("sklearn.svm.SVC")
    if result.stopped_early or stopped_early(fit.model):
        labels = fit.problem.examples.labels
        sizes = {len(labels)}
        if result.accuracy is not None:
            sizes |= {len(train) for train, _ in splits(labels, validation)}
        limits = {size: iteration_limit(size, fit.model.stiffness) for size in sorted(sizes)}
        name = source.define(_BOUNDED_SVC.format(limits=limits))
    return f"{name}({', '.join(arguments)})"


def fold_lines(source: ScriptSource, validation: Validation) -> list[str]:
    if validation.folds == "loo":
        splitter = f"{source.use('sklearn.model_selection.LeaveOneOut')}()"
    else:
        kind = source.use("sklearn.model_selection.StratifiedKFold")
        splitter = f"{kind}({validation.folds}, shuffle=True, random_state={validation.seed})"
    if validation.max_train_size is None:
        return [f"folds = {splitter}"]
    return [
        "folds = []",
        f"for train, test in {splitter}.split(X, y):",
        f"    size = min({validation.max_train_size}, len(train))",
        f"    train = {source.use('sklearn.utils.resample')}(train, replace=False, "
        f"n_samples=size, stratify=y[train], random_state={validation.seed})",
        "    folds.append((np.sort(train), test))",
    ]


def score_lines(
    source: ScriptSource, fit: Fit, validation: Validation, result: CrossValidation
) -> list[str]:
    """The last line printed is the cross-validated accuracy alone, for other programs to read."""
    lines = ['print("train_accuracy:", model.score(X, y))']
    if len(fit.problem.test):
        lines.append('print("test_accuracy:", model.score(X_test, y_test))')
    if result.accuracy is None:
        return [*lines, f"print({result.hint!r})", 'print("cv_accuracy:", None, sep="\\n")']
    labels = fit.problem.examples.labels
    if isinstance(fit.settings, Svm) and any(
        np.ptp(labels[train]) == 0 for train, _ in splits(labels, validation)
    ):
        clone, dummy = map(source.use, ("sklearn.base.clone", "sklearn.dummy.DummyClassifier"))
        folds = "folds.split(X, y)" if validation.max_train_size is None else "folds"
        lines += [
            "predicted = np.empty_like(y)",
            f"for train, test in {folds}:  # SVC refuses a fold with one class",
            f"    learner = {clone}(model) if len(set(y[train])) > 1 else {dummy}()",
            "    predicted[test] = learner.fit(X[train], y[train]).predict(X[test])",
        ]
    else:
        predict = source.use("sklearn.model_selection.cross_val_predict")
        lines.append(f"predicted = {predict}(model, X, y, cv=folds)")
    return [*lines, 'print("cv_accuracy:", np.mean(predicted == y), sep="\\n")']
