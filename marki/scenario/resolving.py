"""From a scenario to its problem: the records read, split, prepared, coded and checked."""

from dataclasses import replace

from marki import limits
from marki.chance import Stream, generator
from marki.data.classes import Classes, could_be_amounts
from marki.data.labels import distinct
from marki.data.pictures.lighting import CardRows, cell_values
from marki.data.rows import Rows
from marki.data.yes_no import check_coding
from marki.errors import InputError, naming, quote
from marki.exact.numerals import count, plain
from marki.scenario.card_rows import stimuli
from marki.scenario.preparation import as_data_set, is_data_set, ranges_of
from marki.scenario.problem import Problem, Records
from marki.scenario.rigs import rig_type
from marki.scenario.scenario import Scenario
from marki.scenario.settings import Source, Unseen
from marki.scenario.sources import listed_classes, numbers_only, read_rows


def resolve(scenario: Scenario) -> Problem:
    """Read a scenario's records, code their classes, and check that its settings fit them.

    Raises InputError, naming the scenario, for anything that cannot be read or does not fit.
    """
    with naming(scenario.source):
        return _problem(scenario, read_rows(scenario.records, scenario))


def refit(problem: Problem, scenario: Scenario) -> Problem:
    """What `resolve` would give for another scenario, without opening a file.

    It must have the problem's own `[records]` and `[test]`, and read them in the same way.
    """
    records, test = scenario.records, scenario.test or Unseen()
    recoded = rig_type(scenario).codes_classes != problem.rig.codes_classes
    with naming(scenario.source):
        if records.points or test.points or test.split or recoded:
            rows = problem.as_read
            if rows is None or records.drawn:
                rows = read_rows(records, scenario)
            return _problem(scenario, rows, None if test.drawn else problem.test)
        # Cards are only drawn again: the usual way would make a sweep a third slower.
        trained, unseen, levels = problem.records, problem.test, problem.built_for
        if records.stimuli:
            trained = _redrawn(trained, records, scenario, Stream.RECORDS)
            levels = trained.inputs
        if unseen and test.stimuli:
            unseen = _redrawn(unseen, test, scenario, Stream.TEST)
        problem = replace(
            problem, scenario=scenario, records=trained, test=unseen, built_for=levels
        )
        check_sizes(problem)
        return problem


def _redrawn(records: Records, source: Source, scenario: Scenario, stream: Stream) -> Records:
    """Every seed draws the classes of stimuli in the same order, so the targets stay."""
    rows = replace(records.rows, values=cell_values(stimuli(source, scenario, stream).cells))
    return Records(rig_type(scenario).sensor_levels(scenario, rows, rows), records.targets, rows)


def _problem(scenario: Scenario, as_read: Rows, known_test: Records | None = None) -> Problem:
    """The problem of these rows. `known_test` spares it reading the `[test]` records."""
    limits.refuse_over(limits.RECORDS, len(as_read), "records")
    rows, (labelled, unlabelled) = as_read, as_read.split()
    prepared = is_data_set(scenario, len(labelled))
    if not scenario.training.rule.taught and (not labelled or _class_count(rows) > 2):
        rows, labelled, unlabelled = replace(rows, labels=()), list(range(len(rows))), []
    held_out = _held_out(scenario, rows, labelled)

    # Lighting, words, medians and ranges all come from the training rows alone.
    trained_on = sorted(set(labelled) - set(held_out))
    if isinstance(rows, CardRows) and rows.trial:
        from marki.data.pictures.choosing import lit_to_suit

        rows = lit_to_suit(rows, trained_on)
    training = numbers_only(rows.pick(trained_on), scenario)
    limits.refuse_over(limits.INPUTS, training.width, "inputs")
    if prepared and len(training):
        scenario = as_data_set(scenario, training)
    problem = Problem.of(
        scenario, _classes(training, scenario), training, ranges_of(scenario, training)
    )

    waiting = test = None
    if unlabelled:
        waiting = problem.present(replace(_part(rows, unlabelled), labels=()))
    if held_out:
        test = problem.present(_part(rows, held_out))
    elif scenario.test:
        with naming("[test]"):
            test = problem.present(known_test.rows) if known_test else _test(scenario.test, problem)
    problem = replace(
        problem,
        as_read=as_read,
        test=test,
        unlabelled=waiting,
        unlabelled_rows=tuple(row + 1 for row in unlabelled),
        held_out_rows=tuple(row + 1 for row in held_out),
    )
    check_sizes(problem)
    return problem


def _test(source: Source, problem: Problem) -> Records:
    training = problem.records.rows
    unseen = read_rows(source, problem.scenario, training)
    if not problem.classes.labels or not unseen.labels or not len(unseen) or unseen.split()[1]:
        raise _lacks_targets(training, unseen)
    test = problem.present(unseen)
    if source.file:  # a saved machine lists its test records, and must still open
        check_coding(test.rows, training)
    return test


def _lacks_targets(training: Rows, unseen: Rows) -> InputError:
    message = "every training and test record needs a target. "
    has_spare_columns = unseen.reading and unseen.reading.left_out
    if has_spare_columns and not unseen.labels and any(training.target_names):
        message += (
            f"The test table has no column {quote(training.target_names[0])}. If its targets have "
            "another name, give that as test.target. "
        )
    return InputError(
        f"{message}To classify records that have none, save the machine and give them to "
        "`marki predict`."
    )


def _part(rows: Rows, places: list[int]) -> Rows:
    """Without the account of the reading, which the training rows give."""
    return replace(rows.pick(places), reading=None, notices=())


def _held_out(scenario: Scenario, rows: Rows, labelled: list[int]) -> list[int]:
    if not scenario.test or not scenario.test.split:
        return []
    if not rows.labels:
        raise InputError("test.split needs records with targets.")
    from marki.data.splitting import held_out

    seed, share = scenario.training.seed, scenario.test.split
    if scenario.training.rule.fits_sums and could_be_amounts(rows.labels):
        # By class, an amount that occurs only once could never be held out.
        chosen = held_out((), labelled, share, generator(seed, Stream.SPLIT))
        if could_be_amounts(rows.pick(sorted(set(labelled) - set(chosen))).labels):
            return chosen
    return held_out(rows.labels, labelled, share, generator(seed, Stream.SPLIT))


def _class_count(rows: Rows) -> int:
    return sum(len(distinct(column)) for column in rows.labels)


def _classes(rows: Rows, scenario: Scenario) -> Classes:
    coded, valued = rig_type(scenario).codes_classes, scenario.training.rule.fits_sums
    if not scenario.training.rule.taught and not rows.labels:
        return Classes((), "pairs")
    if listed := listed_classes(scenario):
        if len(rows.labels) != 1:
            raise InputError("records.classes needs exactly one column of targets.")
        return Classes.of([listed], coded=coded, valued=valued, sort=False)
    if not rows.labels or not len(rows):
        raise InputError("no record has a target. Give targets, such as -1 and 1, or two words.")
    return Classes.of(rows.labels, coded=coded, valued=valued)


def check_sizes(problem: Problem) -> None:
    """Raise InputError for a setting that does not fit the records, knobs or response units."""
    training, hardware = problem.training, problem.hardware
    knobs, records = problem.knobs, len(problem.records)
    problem.rig.check(records + len(problem.unlabelled_rows))
    limits.refuse_over(limits.KNOBS, knobs, "knobs")
    if training.system == "beta" and problem.units > 1:
        raise InputError("the beta system works with one response unit, so two classes at most.")
    _check_order(problem)
    _check_response(problem)
    limits.refuse_over(limits.STEPS, (training.epochs or 0) * problem.epoch_length, "steps")
    if training.readout == "bayesian":
        limits.refuse_over(limits.BAYESIAN_KNOBS, problem.bounds[1], "knobs for a bayesian unit")
    if not isinstance(training.start, str):
        if len(training.start) != knobs:
            bias = ", bias first" if problem.unit.bias_input else ""
            wanted = count(knobs, "number")
            raise InputError(f"training.start needs {wanted}{bias}, not {len(training.start)}.")
        if hardware.end_stop and max(map(abs, training.start)) > hardware.end_stop:
            raise InputError(f"training.start is past the end stop at ±{plain(hardware.end_stop)}.")
    for name, listed in (("jammed", hardware.jammed), ("dead", hardware.dead)):
        if max(listed, default=0) >= knobs:
            raise InputError(
                f"hardware.{name} counts knobs from 0 to {knobs - 1}, not {max(listed)}."
            )


def _check_order(problem: Problem) -> None:
    training = problem.training
    if isinstance(training.order, str):
        return
    has_gaps = problem.unlabelled_rows or problem.held_out_rows
    which = "that it trains on" if has_gaps else f"from 1 to {len(problem.records)}"
    if not training.order or not set(training.order) <= set(problem.record_numbers):
        raise InputError(f"training.order must name records {which}, and no other.")
    if problem.leaves_records_out and not training.fixed_length:
        raise InputError(
            f"training.order must name each record {which}, or the run can reach no verdict. "
            "To leave some out, fix its length with training.steps or training.epochs."
        )


def _check_response(problem: Problem) -> None:
    unit = problem.unit
    if problem.classes.values and (
        unit.band or (unit.threshold and "threshold" in problem.scenario.written.get("unit", {}))
    ):
        raise InputError("the nearest of the targets answers. Remove unit.threshold and unit.band.")
    if problem.classes.values and problem.training.readout == "voted":
        raise InputError("a vote needs classes, and these targets are values. Try averaged.")
    if not unit.feedback:
        return
    if problem.units > 1 or problem.classes.values or problem.records.rows.shape:
        raise InputError("unit.feedback needs rows of numbers, with one target of two classes.")
    if problem.unlabelled is not None:
        raise InputError(
            f"unit.feedback needs a target for every record, and row {problem.unlabelled_rows[0]} "
            "has none. Give new sequences to `marki predict`."
        )
