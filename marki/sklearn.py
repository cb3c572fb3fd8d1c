"""A scikit-learn estimator on the numeric engine."""

# scikit-learn calls its inputs X.
# ruff: noqa: N803

from dataclasses import replace
from fractions import Fraction
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse

from marki import limits
from marki.data.classes import Classes
from marki.data.labels import Label
from marki.data.rows import Rows
from marki.errors import InputError, missing_extra
from marki.exact.scaled import Array, Scaled, narrowed
from marki.results.run import Run
from marki.results.scoring import Scorer
from marki.rules import RULES
from marki.runs.setup import Setup
from marki.scenario.problem import Problem, Records
from marki.scenario.scenario import Scenario

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import assert_all_finite, check_random_state
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(str(missing_extra("marki.sklearn", "sklearn"))) from error


class Perceptron(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Rosenblatt's perceptron. Integer arrays are worked exactly, and float arrays in floats.

    `rate`, `final_rate`, `rule`, `readout`, `margin` and `prior` are as in `[training]`.
    With no `rate` it is 1, as in scikit-learn, or 0.01 for the `delta` rule, which 1 would upset.
    `epochs` is the length of a fit; None runs to a verdict. With more than two classes the
    response units `compete`, or else each learns its class against the rest; "all" turns down every
    rival that ties or wins. The `delta` rule takes `y` as classes.
    In a large fit a threshold rule adds floats in any order, so a near tie may fall either way.
    A sparse matrix is made dense, so it may have up to 100 million cells, counting the zeros.

    >>> Perceptron().fit([[-1, -1], [-1, 1], [1, -1], [1, 1]], [0, 1, 1, 1]).coef_
    array([[1., 1.]])
    """

    def __init__(
        self,
        *,
        rate: float | None = None,
        epochs: int | None = 20,
        fit_intercept: bool = True,
        shuffle: bool = False,
        random_state: Any = None,
        compete: bool | str = True,
        rule: str = "hebbian",
        readout: str = "last",
        margin: float = 0.1,
        prior: float = 0,
        final_rate: float | None = None,
    ) -> None:
        self.rate, self.epochs, self.fit_intercept = rate, epochs, fit_intercept
        self.shuffle, self.random_state, self.compete = shuffle, random_state, compete
        self.rule, self.readout, self.margin, self.prior = rule, readout, margin, prior
        self.final_rate = final_rate

    def fit(self, X: Any, y: Any) -> Self:
        """Train from zero weights on the rows of `X`, whose classes are `y`."""
        x, y = self._validated(X, y, reset=True)
        self._set_classes(y)
        return self._train(Setup.fresh(self._problem(x, y, self.epochs)))

    # Laplace's approximation needs all the records at once.
    @available_if(lambda self: self.readout != "bayesian")  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Train for one more epoch, on these records. The first call names all the `classes`."""
        first = not hasattr(self, "coef_")
        x, y = self._validated(X, y, reset=first)
        if first and classes is None:
            raise InputError("The first call to partial_fit must name all the classes.")
        if first:
            self._set_classes(classes)
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise InputError(f"classes must stay as they first were: {self.classes_}.")
        if len(unknown := np.setdiff1d(y, self.classes_)):
            raise InputError(f"The labels {unknown} are not among the classes {self.classes_}.")
        problem = self._problem(x, y, epochs=1)
        if first:
            return self._train(Setup.fresh(problem))
        before = self._classifier
        if problem.bounds != before.problem.bounds:
            raise InputError("fit_intercept must stay as it first was.")
        state = before.state.disturbed().extended(problem)
        return self._train(Setup(problem, state, before.committee))

    def decision_function(self, X: Any) -> Array:
        """Each row's sums: one for two classes, or else one for each class.

        Under `voted` they are the mean vote, and under `bayesian` the predictive log-odds.
        """
        check_is_fitted(self)
        classifier = self._classifier
        x = validate_data(self, X, accept_sparse="csr", reset=False)
        records = _records(x, np.zeros((x.shape[0], classifier.problem.units), np.int8))
        scorer, committee = Scorer(classifier.problem, records), classifier.committee
        if committee.readout == "voted" and committee.votes:
            scores = classifier.tally(scorer) / sum(committee.votes)
        elif committee.readout == "bayesian":
            high = np.clip(np.asarray(classifier.probabilities(records)), 1e-15, 1 - 1e-15)
            scores = np.log(high / (1 - high))
        else:
            scores = scorer.sums(classifier.weights).floats()
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> Array:
        """Each row's class. A tie goes to the first class: scikit-learn has no undecided answer."""
        scores = self.decision_function(X)
        places = scores.argmax(axis=1) if scores.ndim > 1 else (scores > 0).astype(np.intp)
        return np.asarray(self.classes_[places])

    def _squashes(self) -> bool:
        return self.rule in RULES and RULES[self.rule].squashes and self.readout != "voted"

    @available_if(_squashes)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        """Under the sigmoid and logistic rules: each unit's activation, scaled to add up to 1."""
        from scipy.special import log_expit, softmax

        scores = self.decision_function(X)
        sums = scores if scores.ndim > 1 else np.column_stack([-scores, scores])
        return np.asarray(softmax(log_expit(sums), axis=1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _validated(self, x: Any, y: Any, *, reset: bool) -> tuple[Any, Array]:
        """Plain arrays of numbers need no converting, and so skip most of scikit-learn's check."""
        plain = (
            type(x) is type(y) is np.ndarray
            and (x.dtype.kind in "if" and x.ndim == 2 and x.size > 0)
            and (y.dtype.kind == "i" and y.shape == x.shape[:1])
        )
        if plain and reset and not hasattr(self, "feature_names_in_"):
            assert_all_finite(x, estimator_name=type(self).__name__, input_name="X")
            self.n_features_in_ = x.shape[1]
        else:
            x, y = validate_data(self, x, y, order="C", accept_sparse="csr", reset=reset)
        return x, y

    def _set_classes(self, labels: Any) -> None:
        if np.asarray(labels).dtype.kind not in "biu":  # the check is slow, and these always pass
            check_classification_targets(labels)
        self.classes_, _ = np.unique(labels, return_counts=True)  # this sorts, and beats hashing
        if len(self.classes_) < 2:
            raise InputError("A perceptron needs two classes or more, not one class.")

    def _problem(self, x: Array, y: Array, epochs: int | None) -> Problem:
        names = ("rate", "rule", "readout", "margin", "prior", "final_rate")
        training = {name: getattr(self, name) for name in names}
        if self.shuffle:
            seed = check_random_state(self.random_state).randint(2**31 - 1)
            training |= {"order": "shuffle", "seed": seed}
        unit = {"bias_input": int(self.fit_intercept), "compete": self.compete}
        scenario = Scenario([], source="Perceptron", unit=unit, training=training, epochs=epochs)
        if not scenario.training.rule.taught:
            raise InputError(f"Perceptron: the {self.rule} rule has no teacher, so cannot use y.")
        if self.rate is None and not scenario.training.rule.fits_sums:
            scenario = scenario.with_settings({"rate": 1})
        labels = [Label(Fraction(place), str(name)) for place, name in enumerate(self.classes_)]
        classes = Classes.of([labels], coded=False)
        # Comparing is several times quicker than searching.
        places = y == self.classes_[1] if len(labels) == 2 else np.searchsorted(self.classes_, y)
        targets = classes.codes.take(places.astype(np.intp), axis=0)
        return Problem(scenario, classes, _records(x, targets))

    def _train(self, setup: Setup) -> Self:
        run, problem = Run(setup, "numeric"), setup.problem
        classifier = run.classifier
        if run.readout != "bayesian":  # only that one looks at the training records again
            x, targets = problem.records.inputs.counts[:0], problem.records.targets[:0]
            no_records = _records(x.copy(), targets.copy())  # a view would keep them all in memory
            classifier = replace(classifier, problem=replace(problem, records=no_records))
        self._classifier = classifier
        weights = classifier.weights.floats().reshape(problem.units, -1)
        self.coef_ = weights[:, -self.n_features_in_ :].copy()
        self.intercept_ = weights[:, 0].copy() if self.fit_intercept else np.zeros(problem.units)
        self.n_iter_, self.corrections_, self.verdict_ = run.epochs, run.corrections, run.verdict
        return self


def _dense(matrix: Any) -> Array:
    """A sparse matrix as an array. Its size is checked first, since it may grow a thousandfold."""
    records, inputs = matrix.shape
    limits.refuse_over(limits.CELLS, records * inputs, "records × inputs in a sparse matrix")
    return np.asarray(matrix.toarray(order="C"))


def _records(x: Any, targets: Array) -> Records:
    """Records from a validated matrix. Whole numbers stay whole, so that they are exact."""
    if issparse(x):
        x = _dense(x)
    if x.dtype.kind != "f":
        x = x if x.dtype == np.int8 else narrowed(x)
    elif x.dtype != np.float32:
        x = x.astype(np.float64, copy=False)
    return Records(Scaled(x), targets, Rows(Scaled(x), ()))
