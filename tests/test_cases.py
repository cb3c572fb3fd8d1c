"""Known answers, step by step, on both engines."""

import tomllib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import marki
from marki.scenario.catalogue import FOLDER, bundled_names

FILES = [*sorted((Path(__file__).parent / "cases").glob("*.toml")), *sorted(FOLDER.glob("*.toml"))]
SLOW = {("sigmoid-and-100000", "machine"): pytest.mark.slow}
CASES = [
    pytest.param(path, engine, id=f"{path.stem}-{engine}", marks=SLOW.get((path.stem, engine), ()))
    for path in FILES
    for engine in ("machine", "numeric")
    if path.stem != "draw" and (engine == "machine" or "[hardware]" not in path.read_text("utf-8"))
]


@pytest.mark.parametrize(("path", "engine"), CASES)
def test_a_case_gives_what_it_expects(path, engine):
    expect = tomllib.loads(path.read_text("utf-8"), parse_float=Fraction)["expect"]
    result = marki.run(path, engine=engine)
    trail, tolerance = expect.pop("trail", []), expect.pop("tolerance", 0)
    assert [step.weights[0] for step in result.steps[: len(trail)]] == trail
    if "weights" in expect:
        assert abs(np.ravel(result.weights) - np.ravel(expect.pop("weights"))).max() <= tolerance
    assert {name: getattr(result, name) for name in expect} == expect


@pytest.mark.parametrize("name", bundled_names())
def test_a_bundled_scenario_has_a_caption_and_verifies(name):
    written = tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))
    assert len(written["about"]) > 40
    assert marki.verify(name).differences == ()


def test_every_bundled_scenario_has_one_topic():
    assert sorted(bundled_names()) == sorted(path.stem for path in FOLDER.glob("*.toml"))


def test_two_species_of_iris_settle(iris):
    result = marki.run(iris[0])
    assert (result.verdict, result.wrong_now) == ("settled", 0)
    assert marki.verify(iris[0]).matches


def test_competing_units_beat_independent_ones_on_three_species(iris):
    assert round(marki.run(iris[1], as_typed=True, readout="last").accuracy, 2) == 0.97
    apart = marki.run(iris[1], readout="last", unit={"compete": False})
    assert round(apart.accuracy, 2) == 0.67
