"""A batch of trials. Those that are small and alike are trained and scored together."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from marki.errors import InputError
from marki.exact.scaled import Scaled, product
from marki.numeric.inputs import input_vectors
from marki.numeric.side_by_side import endings, joined
from marki.results.readout import readout_name
from marki.results.scoring import compare
from marki.runs.setup import Setup
from marki.scenario.problem import Problem, Records
from marki.sweeps.trial import (
    Dimensions,
    Template,
    Trial,
    TrialOutcome,
    dimensions,
    failed,
    perform,
    proof,
)

_LARGEST_BATCH = 32  # trials, which are all in memory at once
_SECONDS_A_BATCH = 0.05  # long enough to hide its overheads, and short enough to lose at Ctrl-C
_MOST_EPOCHS = 16  # a run that needs more is begun again, as it is then quicker alone
_MOST_ENTRIES = 2**17  # in the input vectors of one trial


def next_size(trials: int, seconds: float) -> int:
    """How many trials to put in a batch, after one of so many that took so long.

    It grows by steps, as one quick trial says little about the combinations to come.
    """
    fitting = int(_SECONDS_A_BATCH * trials / max(seconds, 1e-6)) + 1
    return min(fitting, 2 * trials, _LARGEST_BATCH)


def perform_batch(trials: Iterable[tuple[Template, Trial]]) -> list[TrialOutcome]:
    """The outcome that each trial would have alone, in no set order."""
    outcomes = []
    groups: dict[tuple[Template, int, Dimensions], list[tuple[Trial, Setup]]] = defaultdict(list)
    for template, trial in trials:
        try:
            setup = template.for_trial(trial)
        except InputError as error:
            outcomes.append(failed(trial, error))
        else:
            groups[template, trial.combination, dimensions(setup.problem)].append((trial, setup))
    for (template, _, _), group in groups.items():
        if len(group) > 1 and not template.resumes and _can_join(group[0][1]):
            outcomes += _together(group)
        else:
            outcomes += [perform(trial, setup) for trial, setup in group]
    return outcomes


def _can_join(setup: Setup) -> bool:
    """Whether `endings` can make such runs, and is likely to save time on them."""
    problem, scenario = setup.problem, setup.problem.scenario
    training = scenario.training
    if problem.units > 1 or problem.continuous or not training.rule.taught:
        return False
    if scenario.hardware.faults or scenario.unit.feedback:
        return False
    if training.order not in ("table", "reverse") or training.readout not in (None, "last"):
        return False
    if len(problem.records) * problem.knobs > _MOST_ENTRIES:
        return False
    if training.fixed_length:
        short = setup.state.last_step <= _MOST_EPOCHS * problem.epoch_length
        return short and _needs_only_last_weights(problem, "stopped")
    return True


def _needs_only_last_weights(problem: Problem, verdict: str) -> bool:
    return readout_name(problem.scenario.training, verdict) == "last"


def _together(group: Sequence[tuple[Trial, Setup]]) -> list[TrialOutcome]:
    """Train and score the trials as one machine. Any that this cannot finish is run alone."""
    problems, first = [setup.problem for _, setup in group], group[0][1]
    records = [problem.records for problem in problems]
    x = [input_vectors(problem.records.inputs, problem.rig) for problem in problems]
    starts = np.array([setup.state.knobs.counts for _, setup in group])
    machine = joined(
        first.problem,
        x=np.array([own.counts for own in x]).swapaxes(0, 1),
        targets=np.hstack([own.targets for own in records]),
        starts=Scaled(starts, first.state.knobs.per),
    )
    ends = endings(machine, most_epochs=_MOST_EPOCHS)

    accuracies = _accuracies(first.problem, records, x, ends.weights)
    test_accuracies: Sequence[float | None] = [None] * len(group)
    if tests := [problem.test for problem in problems if problem.test]:
        pairs = zip(tests, problems, strict=True)
        unseen = (input_vectors(test.inputs, problem.rig) for test, problem in pairs)
        test_accuracies = _accuracies(first.problem, tests, unseen, ends.weights)

    outcomes = []
    for place, (trial, setup) in enumerate(group):
        verdict, steps = ends.verdicts[place], int(ends.steps[place])
        finished = verdict != "stopped" or steps == setup.state.last_step
        if not finished or not _needs_only_last_weights(setup.problem, verdict):
            outcomes.append(perform(trial, setup))
            continue
        outcome = TrialOutcome(
            **vars(trial),
            verdict=verdict,
            epochs=math.ceil(steps / setup.problem.epoch_length),
            corrections=int(ends.corrections[place]),
            accuracy=accuracies[place],
            test_accuracy=test_accuracies[place],
            separable=proof(trial, setup.problem),
            knobs=(ends.weights[place],),
        )
        outcomes.append(outcome)
    return outcomes


def _accuracies(
    like: Problem, records: Sequence[Records], x: Iterable[Scaled], weights: Scaled
) -> list[float]:
    """For each trial, the share of its records that its weights get right."""
    sums = np.array([product(own.counts, w) for own, w in zip(x, weights.counts, strict=True)])
    per = records[0].inputs.per * weights.per
    outputs = compare(like, Scaled(sums.reshape(-1, 1), per)).reshape(sums.shape)
    right = outputs == np.array([own.targets[:, 0] for own in records])
    return list(right.mean(axis=1).tolist())
