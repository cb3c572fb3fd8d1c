"""The sentences under the machine: what is happening to a record and why, and how a run did."""

import numpy as np

from marki.errors import cut_short
from marki.exact.numerals import short
from marki.language import N_, _, ngettext, pgettext
from marki.machine.timer import Beat
from marki.panel.model.answers import Answers
from marki.panel.model.deck import Deck
from marki.panel.model.scene import Scene
from marki.panel.working import filled_in, gives
from marki.report.names import READOUT, class_name, scenario_about, unit_names
from marki.report.wording import level
from marki.rules import When
from marki.scenario.problem import Problem

MOST_NAMED = 3  # answers in a sentence
_LONGEST_NAME = 20  # letters
# For a mistake, a right answer, and one that has no target
_OF_AN_ANSWER = {
    True: N_("{record}: the machine answers {answer}, but the target is {target}."),
    False: N_("{record}: the machine answers {answer}, which is right."),
    None: N_("{record}: the machine answers {answer}."),
}
_OF_ONE_SUM = {
    True: N_("{record}: the sum {sum} gives {output}, but the target is {target}."),
    False: N_("{record}: the sum {sum} gives {output}, which is right."),
    None: N_("{record}: the sum {sum} gives {output}."),
}


def narrate(scene: Scene, *, running: bool) -> str:
    """One or two sentences on the scene's own record, as far as its beat has revealed it.

    A beat is too short to read in, so while the machine is `running` the record is only named
    until the lamps light.
    """
    if scene.averaged:
        return _("At this speed the lamps and needles show averages. Pause to read one record.")
    if scene.levels is None:
        if not len(scene.problem.records):
            return scenario_about(scene.problem.scenario) or _("There are no records yet.")
        return _("Ready. Press Run, or step through the records.")
    record = _record_name(scene)
    if scene.answer is None:
        return f"{record}: …" if running else _before_the_answer(scene, record)
    reading, outcome = _reading(scene, scene.answer, record), _outcome(scene)
    return f"{reading} {outcome}" if outcome else reading


def _record_name(scene: Scene) -> str:
    records, classes = scene.problem.records, scene.problem.classes
    if scene.record is None:
        return _("Your card") if records.rows.shape else _("By hand")
    number = scene.problem.record_numbers[scene.record]
    if records.rows.shape and classes.labels:
        label = class_name(scene.problem, records.targets[scene.record].tolist())
        return _("Card {number} ({label})").format(number=number, label=label)
    return _("Record {number}").format(number=number)


def _before_the_answer(scene: Scene, record: str) -> str:
    if scene.sums is None and scene.wiring:
        return ngettext(
            "{record} lights the retina, and {number:,} association unit fires.",
            "{record} lights the retina, and {number:,} association units fire.",
            scene.units_firing,
        ).format(record=record, number=scene.units_firing)
    if scene.sums is None:
        return _("{record} is on the sensors. What will the sum be?").format(record=record)
    if scene.problem.units > 1:
        return _("{record}: each response unit adds up its own knobs.").format(record=record)
    return _("{record}: each input times its knob adds up to {sum}.").format(
        record=record, sum=short(scene.sums[0])
    )


def _reading(scene: Scene, answer: list[int], record: str) -> str:
    """What the machine answers, and whether that is right."""
    problem = scene.problem
    names_cards = problem.scenario.training.rule.taught and problem.records.rows.shape
    one_sum = problem.units == 1 and not names_cards

    def written(signs: list[int]) -> str:
        if not one_sum or problem.classes.values:
            return class_name(problem, signs)
        output = level(problem.scenario.unit, signs[0])
        return f"{output} ({class_name(problem, signs)})" if scene.names_classes else output

    sentence = _((_OF_ONE_SUM if one_sum else _OF_AN_ANSWER)[scene.mistake])
    if scene.wrong_lamps and not (scene.mistake or one_sum):
        sentence = _(
            "{record}: the machine answers {answer}, which is right, but not every lamp is."
        )
    assert scene.sums
    given, target = written(answer), written(scene.wanted) if scene.wanted else ""
    return sentence.format(
        record=record, sum=short(scene.sums[0]), answer=given, output=given, target=target
    )


def _outcome(scene: Scene) -> str:
    """What follows from the answer. It is empty while that is not yet known."""
    training = scene.problem.scenario.training
    if scene.touched and scene.wanted is None:
        return _("Say what it should be, to train by hand.")
    if scene.touched or scene.beat == Beat.COMPARE:
        return ""
    if scene.turn is not None:
        return _correction(scene, turned=int(np.count_nonzero(scene.turn.counts)))
    if training.batch and (scene.wrong_lamps or training.rule.when == When.ALWAYS):
        return _("The change waits for the end of the epoch.")
    return _("Yet no knob can turn.") if scene.wrong_lamps else _("No change.")


def _correction(scene: Scene, turned: int) -> str:
    problem, training = scene.problem, scene.problem.scenario.training
    if not turned:
        return _("No motor turns.")
    if training.batch:
        return _("The epoch's changes, added up, now turn the knobs.")
    if problem.rivalrous and sum(scene.turns_of_units()) == 2:
        return _("The right unit gains and its strongest rival loses.")
    too_near = training.rule.when == When.MARGIN and not scene.wrong_lamps
    one_sum = problem.units == 1 and not problem.rig.wiring
    worked_out = one_sum and gives(scene, slice(None), shrinking=True)
    if problem.rig.wiring and not too_near and (sentence := _one_source_set(scene, turned)):
        return sentence
    if too_near and not worked_out:
        sentence = ngettext(
            "It is too near the line, so the motors turn {number:,} knob.",
            "It is too near the line, so the motors turn {number:,} knobs.",
            turned,
        )
    elif not worked_out:
        sentence = ngettext(
            "The motors turn {number:,} knob.", "The motors turn {number:,} knobs.", turned
        )
    elif too_near:
        sentence = _("It is too near the line, so each motor turns its knob by {formula}.")
    elif scene.wanted and scene.wrong_lamps and not (training.decay or training.rule.smooth):
        if scene.wanted[0] > 0:
            sentence = _("Each motor turns its knob by {formula}, so that the sum will rise.")
        else:
            sentence = _("Each motor turns its knob by {formula}, so that the sum will fall.")
    else:
        sentence = _("Each motor turns its knob by {formula}.")
    formula = filled_in(scene).replace(" ", "\N{NO-BREAK SPACE}") if worked_out else ""
    return sentence.format(number=turned, formula=formula)


def _one_source_set(scene: Scene, turned: int) -> str:
    """The sentence for a turn of one response unit's firing units, all one way. Else nothing."""
    assert scene.turn is not None
    assert scene.firing is not None
    turns, units = scene.turn.counts, np.flatnonzero(scene.turns_of_units())
    if len(units) != 1 or turns.min() < 0 < turns.max() or turns[~scene.firing].any():
        return ""
    if turns.max() > 0:
        sentence = ngettext(
            "The motor of {number:,} firing unit turns up.",
            "The motors of {number:,} firing units turn up.",
            turned,
        )
    else:
        sentence = ngettext(
            "The motor of {number:,} firing unit turns down.",
            "The motors of {number:,} firing units turn down.",
            turned,
        )
    sentence = sentence.format(number=turned)
    if scene.problem.units == 1 or not scene.wrong_lamps:
        return sentence
    culprit = _("{unit} is wrong.").format(unit=unit_names(scene.problem)[units[0]])
    return f"{culprit} {sentence}"


def announcement(scene: Scene, position: int) -> str:
    """News of damage, for an epoch after the step at which it struck. Otherwise nothing."""
    hardware = scene.problem.scenario.hardware
    if not hardware.damage or not 0 <= position - hardware.damage_step < scene.problem.epoch_length:
        return ""
    return _("Damage: {dead:,} of the {knobs:,} knobs get no signal any more").format(
        dead=int(scene.dead.sum()), knobs=scene.problem.knobs
    )


def answers_in_words(problem: Problem, answers: Answers) -> str:
    """How many rows have no target, and what the first of them are taken for."""
    total = len(answers.rows)
    named = [
        _("{answer} for row {row}").format(answer=answers.text(problem, place), row=row)
        for place, row in enumerate(answers.rows[:MOST_NAMED])
    ]
    listed = "; ".join(named)
    if total > MOST_NAMED:
        listed = _("{answers} and so on").format(answers=listed)
    lack = ngettext("{number:,} row has no target.", "{number:,} rows have no target.", total)
    sentence = _("The machine answers {answers}.")
    if answers.readout:
        sentence = _("The {name} read-out answers {answers}.")
    sentence = sentence.format(name=pgettext(READOUT, answers.readout), answers=listed)
    return f"{lack.format(number=total)} {sentence}"


def score_in_words(problem: Problem, deck: Deck | None) -> str:
    """Any test's score, the baseline, and if some of its records are repeats the score without."""
    if not deck or not (scores := deck.scores):
        return ""
    score = _("The knobs get {right:,} of {total:,} test records right.")
    if deck.readout:
        score = _("The {name} read-out gets {right:,} of {total:,} test records right.")
    name = pgettext(READOUT, deck.readout)
    words = [
        score.format(name=name, right=scores.score.right, total=scores.score.records),
        _("Always answering “{answer}” gets {right:,}.").format(
            answer=cut_short(class_name(problem, problem.commonest.tolist()), _LONGEST_NAME),
            right=scores.baseline.right,
        ),
    ]
    if not scores.unseen.records:
        words.append(_("They all repeat training records."))
    elif scores.repeats:
        without = _("Without repeats of training records: {right:,} of {total:,}.")
        words.append(without.format(right=scores.unseen.right, total=scores.unseen.records))
    return " ".join(words)
