import numpy as np
import pytest

import marki
from marki.exact.scaled import Scaled
from marki.numeric.inputs import input_vectors
from marki.numeric.side_by_side import endings
from marki.scenario.resolving import resolve


@pytest.mark.parametrize(
    ("unit", "training"),
    [
        ({}, {"max_epochs": 5}),
        ({"bias_input": 0, "threshold": 1, "band": 0.5}, {"max_epochs": 4, "order": "reverse"}),
        ({"coding": "binary", "tie": "high"}, {"rule": "difference", "rate": 0.1, "max_epochs": 4}),
        ({}, {"steps": 1, "start": [0.5, 0, -1]}),
        ({}, {"steps": 23}),
        ({}, {"rate": 1e-30, "max_epochs": 2}),
        ({}, {"rate": 2**54, "epochs": 9, "quantised": False}),
        ({}, {"rule": "delta", "rate": 0.25, "epochs": 1, "batch": True}),
    ],
)
def test_each_problem_ends_as_it_does_alone_on_the_machine(unit, training):
    rng = np.random.default_rng(1)
    inputs = rng.integers(-1, 2, (20, 4, 2))
    targets = rng.permuted(np.tile(np.int8([1, -1, 1, -1]), (20, 1)), axis=1)
    starts = rng.integers(-1, 2, (20, 3 if unit.get("bias_input", 1) else 2))
    scenarios = [
        marki.Scenario(
            records={"inputs": x.tolist(), "targets": (t > 0).astype(int).tolist()},
            unit=unit,
            training={"start": start.tolist()} | training,
        )
        for x, t, start in zip(inputs, targets, starts, strict=True)
    ]
    problems = list(map(resolve, scenarios))
    x = np.stack([input_vectors(p.records.inputs, p.rig).counts for p in problems])
    w = Scaled.of([w for scenario in scenarios for w in scenario.training.start])
    own_starts = Scaled(w.counts.reshape(len(problems), -1), w.per)
    ends = endings(problems[0], Scaled(x), targets.T, own_starts, finds_ties=True)
    for place, scenario in enumerate(scenarios):
        run = marki.run(scenario, engine="machine")
        steps, threshold, band = list(run.steps), unit.get("threshold", 0), unit.get("band", 0)
        tie = any(abs(step.sums[0] - threshold) <= band for step in steps)
        counts = [figures[place] for figures in ends[:4]]
        assert counts == [run.verdict, len(steps), run.corrections, tie]
        assert ends.weights[place].numbers() == run.weights[0]
