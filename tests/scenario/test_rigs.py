"""A rig lays out the knobs, and follows the problem that it belongs to."""

from dataclasses import replace

import numpy as np
import pytest

import marki


def test_teaching_units_all_read_the_whole_of_x():
    rig = marki.run("three-classes", steps=0).problem.rig
    assert rig.bounds == (0, 3, 6, 9)
    assert rig.knob_inputs.tolist() == [0, 1, 2] * 3
    assert (rig.x_numbers, rig.wiring) == (range(3), None)


def test_1960_units_share_out_the_association_units():
    rig = marki.run("eight-letters", association={"units": 11}, steps=0).problem.rig
    assert rig.bounds == (0, 4, 8, 11)
    assert rig.stretches == (slice(0, 4), slice(4, 8), slice(8, 11))
    assert rig.knob_inputs.tolist() == list(range(11))


def test_the_rig_follows_a_replaced_scenario():
    problem = marki.run("or").problem
    assert problem.rig.x_numbers == range(3)
    unbiased = replace(problem, scenario=problem.scenario.with_settings({"unit.bias_input": 0}))
    assert (unbiased.rig.x_numbers, unbiased.rig.knobs) == (range(1, 3), 2)


SHARED = {"association.shared": True, "association.units": 40, "epochs": 2}


def test_shared_units_follow_the_multiclass_rule():
    """The rule is worked here from the wires alone."""
    result = marki.run("eight-letters", order="table", rate=1, **SHARED)
    problem, wiring = result.problem, result.problem.rig.wiring
    fired = (problem.records.inputs.counts[:, wiring.cells] * wiring.signs).sum(axis=2) >= 1
    w = np.zeros((8, 40), int)
    for x, own in [*zip(fired, problem.records.targets.argmax(axis=1), strict=True)] * 2:
        rival = np.where(np.arange(8) == own, -np.inf, w @ x).argmax()
        if w[rival] @ x >= w[own] @ x:
            w[own] += x
            w[rival] -= x
    assert w.any()
    assert result.weights == w.tolist()


@pytest.mark.parametrize(
    "changes", [{}, {"training.system": "gamma"}, {"rule": "logistic"}, {"unit.compete": False}]
)
def test_both_engines_agree_on_shared_units(changes):
    assert marki.verify("eight-letters", **SHARED | changes).matches


def test_a_sweep_recodes_the_classes_for_shared_units():
    vary = {"association.shared": [False, True]}
    swept = marki.sweep("eight-letters", vary, seeds=1, jobs=1, epochs=1)
    assert [len(trial.weights) for trial in swept.runs] == [3, 8]
