"""The estimator, against scikit-learn's own checks and its own perceptron."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from compiling import engine_for
from scipy import sparse
from sklearn import linear_model
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import check_estimator

import marki
from marki.sklearn import Perceptron


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    """Each type of input takes a second to compile, so only the tests that ask for it do."""
    engine_for(monkeypatch, "plain")


def noisy(records=60, inputs=5, classes=2):
    rng = np.random.default_rng(0)
    x = rng.integers(-9, 10, (records, inputs))
    y = (x @ rng.normal(size=(inputs, classes))).argmax(axis=1)
    return x, np.where(rng.random(records) < 0.1, (y + 1) % classes, y)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"epochs": 3, "readout": "averaged", "shuffle": True, "compete": False},
        {"epochs": 3, "readout": "bayesian", "rule": "logistic", "prior": 1, "rate": 0.1},
    ],
)
def test_it_passes_the_estimator_checks(settings):
    outcomes = check_estimator(Perceptron(**settings))
    assert {outcome["status"] for outcome in outcomes} <= {"passed", "skipped"}


@pytest.mark.parametrize("kind", [np.int8, np.int64, np.uint8, bool, np.float32, np.float64])
@pytest.mark.parametrize(("classes", "intercept"), [(2, False), (2, True), (4, True)])
def test_it_ends_on_the_weights_of_scikit_learn(kind, classes, intercept):
    x, y = noisy(classes=classes)
    x = x.astype(kind)
    ours = Perceptron(rate=0.5, epochs=7, fit_intercept=intercept, compete=False).fit(x, y)
    peer = linear_model.Perceptron(
        eta0=0.5, max_iter=7, fit_intercept=intercept, shuffle=False, tol=None
    ).fit(x.astype(float), y)
    assert np.array_equal(ours.coef_, peer.coef_)
    assert np.array_equal(ours.intercept_, peer.intercept_)
    assert np.array_equal(ours.decision_function(x), peer.decision_function(x))
    assert np.array_equal(ours.predict(x), peer.predict(x))


def test_it_takes_the_sparse_matrix_of_a_one_hot_encoder():
    x, y = noisy()
    ours = make_pipeline(OneHotEncoder(), Perceptron(epochs=3)).fit(x, y)
    peer = linear_model.Perceptron(max_iter=3, shuffle=False, tol=None)
    peer = make_pipeline(OneHotEncoder(sparse_output=False), peer).fit(x, y)
    assert np.array_equal(ours.decision_function(x), peer.decision_function(x))
    in_parts, hot = Perceptron(), ours[0].transform(x).tocoo()
    for _ in range(3):
        in_parts.partial_fit(hot, y, classes=[0, 1])
    assert np.array_equal(in_parts.coef_, peer[1].coef_)


def test_a_sparse_matrix_too_large_to_make_dense_is_refused():
    with pytest.raises(marki.InputError, match="sparse matrix: 10,000,000,000"):
        Perceptron().fit(sparse.eye_array(100_000), np.arange(100_000) % 2)


def test_classes_compete_by_default():
    x, y = load_iris(return_X_y=True)
    names = np.array(["setosa", "versicolor", "virginica"])[y]
    assert Perceptron(epochs=200, readout="best").fit(x, names).score(x, names) >= 0.95
    # Whole numbers are worked exactly, as the machine works them.
    tenths = np.rint(10 * x).astype(int)
    fitted = Perceptron(rate=0.1, epochs=5).fit(tenths, y)
    machine = np.array(marki.run(marki.Scenario(tenths, y), rate=0.1, epochs=5).weights, float)
    assert np.array_equal(np.column_stack([fitted.intercept_, fitted.coef_]), machine)


def test_integers_past_the_reach_of_floats_stay_exact():
    big = 2**60
    x = np.array([[1, -1], [big + 1, big]])
    fitted = Perceptron(epochs=1, fit_intercept=False).partial_fit(x, [1, 1], classes=[0, 1])
    assert fitted.coef_.tolist() == [[1, -1]]
    assert fitted.decision_function(x).tolist() == [2, 1]


@pytest.mark.parametrize("readout", ["last", "averaged", "voted"])
@pytest.mark.parametrize("kind", [int, float])
def test_fitting_in_parts_equals_one_fit(readout, kind):
    x, y = noisy(classes=3)
    x, parts = x.astype(kind), Perceptron(readout=readout)
    for rows in 2 * [slice(25), slice(25, 26), slice(26, None)]:
        parts = pickle.loads(pickle.dumps(parts.partial_fit(x[rows], y[rows], classes=[0, 1, 2])))
    whole = Perceptron(readout=readout, epochs=2).fit(x, y)
    assert parts.decision_function(x) == pytest.approx(whole.decision_function(x))
    assert parts.corrections_ == whole.corrections_


def test_the_read_outs_follow_their_definitions():
    x, y = noisy()
    w, trail = np.zeros(5), []
    for row, t in 3 * list(zip(x, 2 * y - 1, strict=True)):
        w = w + t * row * (t * row @ w <= 0)
        trail.append(w)
    fitted = {
        name: Perceptron(epochs=3, fit_intercept=False, readout=name).fit(x, y)
        for name in ("averaged", "voted", "best")
    }
    assert fitted["averaged"].coef_[0] == pytest.approx(np.mean(trail, axis=0))
    assert fitted["voted"].decision_function(x) == pytest.approx(np.sign(trail @ x.T).mean(axis=0))
    best = min(trail[59::60], key=lambda w: sum((2 * y - 1) * (x @ w) <= 0))
    assert np.array_equal(fitted["best"].coef_[0], best)


def test_logistic_units_give_probabilities():
    x, y = noisy()
    settings = {"rule": "logistic", "rate": 0.01, "prior": 1}
    last = Perceptron(**settings).fit(x, y)
    high = 1 / (1 + np.exp(-x @ last.coef_[0] - last.intercept_))
    assert last.predict_proba(x)[:, 1] == pytest.approx(high)
    hedged = Perceptron(**settings, readout="bayesian").fit(x, y).predict_proba(x)[:, 1]
    assert (abs(hedged - 0.5) < abs(high - 0.5)).all()
    assert not hasattr(Perceptron(), "predict_proba")


def test_a_shuffle_follows_its_seed():
    x, y = noisy()
    a, b, c = (Perceptron(shuffle=True, random_state=seed).fit(x, y).coef_ for seed in (1, 1, 2))
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


def test_with_no_length_it_runs_to_a_verdict():
    rows = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    fitted = Perceptron(epochs=None).fit(rows, [0, 1, 1, 1])
    assert (fitted.verdict_, fitted.n_iter_, fitted.corrections_) == ("settled", 2, 3)
    assert Perceptron(epochs=None).fit(rows, [0, 1, 1, 0]).verdict_ == "cycling"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda x, y: Perceptron(rate=0).fit(x, y), "rate must be above 0"),
        (lambda x, y: Perceptron(rule="oja").fit(x, y), "no teacher"),
        (lambda x, y: Perceptron().partial_fit(x, y), "name all the classes"),
        (lambda x, y: Perceptron().partial_fit(x, y, classes=[1, 2]), "not among"),
        (lambda x, y: Perceptron().fit(x, y).partial_fit(x, y, classes=[0, 1, 2]), "must stay"),
    ],
)
def test_bad_settings_are_named(call, words):
    with pytest.raises(ValueError, match=words):
        call(*noisy())


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_plain_and_compiled_floats_agree_to_the_last_bit(monkeypatch, kind):
    rng = np.random.default_rng(0)
    tables = [rng.normal(size=(20, inputs)).astype(kind) for inputs in (1, 14, 15, 16, 47, 300)]

    def weights():
        estimator = Perceptron(rule="logistic", epochs=2)
        return [estimator.fit(x, np.arange(20) % 3).coef_.tolist() for x in tables]

    plainly = weights()
    engine_for(monkeypatch, "compiled")
    assert weights() == plainly


def test_a_large_fit_on_floats_ends_on_the_weights_of_scikit_learn(monkeypatch):
    engine_for(monkeypatch, "compiled")
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(500, 47)), rng.integers(2, size=500)
    peer = linear_model.Perceptron(max_iter=20, shuffle=False, tol=None).fit(x, y)
    assert np.array_equal(Perceptron().fit(x, y).coef_, peer.coef_)


@pytest.mark.parametrize("edge", [2**15, 2**31])
@pytest.mark.parametrize("size", [1, -3, 127])
def test_the_perceptron_climbs_to_the_edge_of_a_width_and_past_it(monkeypatch, edge, size):
    engine_for(monkeypatch, "compiled")
    first = (edge - 10_000 * abs(size)) * size // abs(size)
    unit = {"bias_input": 0, "threshold": 10**15}  # out of reach, so every step is a correction
    scenario = marki.Scenario([[size]], [1], unit=unit, rate=1, start=[first], steps=40_000)
    assert marki.run(scenario, engine="numeric").weights == [[first + 40_000 * size]]


def test_without_scikit_learn_the_import_says_what_to_install():
    code = "import sys; sys.modules['sklearn'] = None; import marki.sklearn"
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "ImportError: marki.sklearn needs the 'sklearn' extra" in ended.stderr


def test_the_delta_rule_fits_each_class_as_a_regressor_would():
    x, y = noisy(classes=3)
    ours = Perceptron(rule="delta", rate=0.001, epochs=5).fit(x, y)
    peer = linear_model.SGDRegressor(
        penalty=None, learning_rate="constant", eta0=0.001, shuffle=False, tol=None, max_iter=5
    )
    for kind in range(3):
        assert ours.coef_[kind] == pytest.approx(peer.fit(x, np.where(y == kind, 1, -1)).coef_)


@pytest.mark.parametrize(
    ("parameters", "settings"),
    [
        ({"compete": "all"}, {"unit": {"compete": "all"}, "readout": "last"}),
        ({"readout": "pocket"}, {"readout": "pocket"}),
        (
            {"rule": "logistic", "final_rate": 0.1},
            {"training": {"rule": "logistic", "final_rate": 0.1}},
        ),
    ],
)
def test_a_parameter_is_the_scenarios_setting(parameters, settings):
    x, y = noisy(classes=3)
    fitted = Perceptron(epochs=4, **parameters).fit(x, y)
    run = marki.run(marki.Scenario(x, y, rate=1, epochs=4, **settings))
    assert np.c_[fitted.intercept_, fitted.coef_].ravel() == pytest.approx(
        run.classifier.weights.floats()
    )


def test_the_delta_rule_has_a_rate_of_its_own():
    x, y = load_iris(return_X_y=True)
    usual, given = (
        Perceptron(rule="delta", shuffle=True, random_state=0, **rate).fit(x, y)
        for rate in ({}, {"rate": 0.01})
    )
    assert np.array_equal(usual.coef_, given.coef_)
    assert np.isfinite(Perceptron(rule="delta").fit(x, y).coef_).all()
