"""From a scenario to its problem: the records read, split, prepared, coded and checked."""

from dataclasses import replace

from marki import limits
from marki.chance import Stream, generator
from marki.data.classes import Classes, could_be_amounts
from marki.data.labels import distinct
from marki.data.pictures.lighting import CardRows
from marki.data.rows import Rows
from marki.data.yes_no import check_coding
from marki.errors import InputError, naming, quote
from marki.exact.numerals import count, plain
from marki.scenario.card_rows import redrawn_cards
from marki.scenario.preparation import as_data_set, is_data_set, ranges_of
from marki.scenario.problem import Problem, Records
from marki.scenario.rigs import rig_type
from marki.scenario.scenario import Scenario
from marki.scenario.settings import Source
from marki.scenario.sources import listed_classes, numbers_only, read_rows


def resolve(scenario: Scenario) -> Problem:
    """Read a scenario's records, code their classes, and check that its settings fit them.

    Raises InputError, naming the scenario, for anything that cannot be read or does not fit.
    """
    with naming(scenario.source):
        rows = read_rows(scenario.records, scenario)
        limits.refuse_over(limits.RECORDS, len(rows), "records")
        return _problem(scenario, rows)


def refit(problem: Problem, scenario: Scenario) -> Problem:
    """What `resolve` would give for another scenario, without opening a file.

    It must have the problem's own `[records]` and `[test]`, and read them in the same way.
    """
    records, test = problem.records, problem.test
    with naming(scenario.source):
        if scenario.test and scenario.test.split and problem.unsplit is not None:
            drawn = scenario.records.drawn
            return resolve(scenario) if drawn else _problem(scenario, problem.unsplit)
        if _codes_classes(problem.scenario) != _codes_classes(scenario):
            classes = _classes(records.rows, scenario)
            recoded = Problem.of(scenario, classes, records.rows, problem.ranges)
            records, test = recoded.records, test and recoded.present(test.rows)
            waiting = problem.unlabelled and recoded.present(problem.unlabelled.rows)
            problem = replace(problem, classes=classes, records=records, unlabelled=waiting)
        if scenario.records.stimuli:
            records = _redrawn(records, scenario.records, scenario, unseen=False)
        elif scenario.records.drawn:
            rows = read_rows(scenario.records, scenario)
            classes = _classes(rows, scenario) if problem.classes.labels else problem.classes
            problem = Problem.of(scenario, classes, rows, ranges_of(scenario, rows))
            records, test = problem.records, test and problem.present(test.rows)
        if test and scenario.test and scenario.test.stimuli:
            test = _redrawn(test, scenario.test, scenario, unseen=True)
        elif scenario.test and scenario.test.drawn:
            test = problem.present(read_rows(scenario.test, scenario, trained=records.rows))
        levels = records.inputs if scenario.records.drawn else problem.built_for
        problem = replace(problem, scenario=scenario, records=records, test=test, built_for=levels)
        check_sizes(problem)
        return problem


def _redrawn(records: Records, source: Source, scenario: Scenario, *, unseen: bool) -> Records:
    """Every seed draws the classes of stimuli in the same order, so the targets stay."""
    rows = redrawn_cards(records.rows, source, scenario, unseen=unseen)
    return Records(rig_type(scenario).sensor_levels(scenario, rows, rows), records.targets, rows)


def _problem(scenario: Scenario, rows: Rows) -> Problem:
    labelled, unlabelled = rows.split()
    prepared = is_data_set(scenario, len(labelled))
    if not scenario.training.rule.taught and (not labelled or _class_count(rows) > 2):
        rows, labelled, unlabelled = replace(rows, labels=()), list(range(len(rows))), []
    held_out = _held_out(scenario, rows, labelled)

    # Lighting, words, medians and ranges all come from the training rows alone.
    trained_on, as_read = sorted(set(labelled) - set(held_out)), rows
    if isinstance(rows, CardRows) and rows.trial:
        from marki.data.pictures.choosing import lit_to_suit

        rows = lit_to_suit(rows, trained_on)
    training = numbers_only(rows.pick(trained_on), scenario)
    limits.refuse_over(limits.INPUTS, training.width, "inputs")
    if prepared and len(training):
        scenario = as_data_set(scenario, training)
    classes = _classes(training, scenario)
    problem = Problem.of(scenario, classes, training, ranges_of(scenario, training))

    if unlabelled:
        waiting = replace(_part(rows, unlabelled), labels=())
        places = tuple(row + 1 for row in unlabelled)
        problem = replace(problem, unlabelled=problem.present(waiting), unlabelled_rows=places)
    if held_out:
        test, places = problem.present(_part(rows, held_out)), tuple(row + 1 for row in held_out)
        problem = replace(problem, test=test, held_out_rows=places, unsplit=as_read)
    elif scenario.test:
        with naming("[test]"):
            unseen = read_rows(scenario.test, scenario, trained=training)
            if not classes.labels or not unseen.labels or not len(unseen) or unseen.split()[1]:
                raise _lacks_targets(training, unseen)
            test = problem.present(unseen)
            if scenario.test.file:  # a saved machine lists its test records, and must still open
                check_coding(test.rows, training)
            problem = replace(problem, test=test)
    check_sizes(problem)
    return problem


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


def _codes_classes(scenario: Scenario) -> bool:
    return rig_type(scenario).codes_classes(scenario)


def _classes(rows: Rows, scenario: Scenario) -> Classes:
    coded, valued = _codes_classes(scenario), scenario.training.rule.fits_sums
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
    training, hardware = problem.scenario.training, problem.scenario.hardware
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
            bias = ", bias first" if problem.scenario.unit.bias_input else ""
            wanted = count(knobs, "number")
            raise InputError(f"training.start needs {wanted}{bias}, not {len(training.start)}.")
        if hardware.end_stop and max(map(abs, training.start)) > hardware.end_stop:
            raise InputError(f"training.start is past the end stop at ±{plain(hardware.end_stop)}.")
    for name, listed in (("jammed", hardware.jammed), ("dead", hardware.dead)):
        if listed and max(listed) >= knobs:
            raise InputError(
                f"hardware.{name} counts knobs from 0 to {knobs - 1}, not {max(listed)}."
            )


def _check_order(problem: Problem) -> None:
    training = problem.scenario.training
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
    unit = problem.scenario.unit
    if problem.classes.values and (
        unit.band or (unit.threshold and "threshold" in problem.scenario.written.get("unit", {}))
    ):
        raise InputError("the nearest of the targets answers. Remove unit.threshold and unit.band.")
    if problem.classes.values and problem.scenario.training.readout == "voted":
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
