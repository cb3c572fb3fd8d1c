"""What a submission comes to: its score, its mistakes and its feedback."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path

from marki import limits
from marki.classroom.marking import answers, feedback, referral
from marki.classroom.marking.conventions import OTHER_CONVENTION, other_conventions
from marki.classroom.marking.marked_table import MOST_NAMED
from marki.classroom.marking.notation import mark_columns
from marki.classroom.marking.procedure import Procedure
from marki.classroom.marking.score import score
from marki.classroom.reading.conclusion import read_conclusion
from marki.classroom.reading.find_table import find_table, section
from marki.classroom.reading.layouts import Reading, read_layouts, with_minus_signs
from marki.classroom.reading.student_rows import StudentRow
from marki.classroom.reading.submission import Submission, read_submission
from marki.decoding import read_bytes
from marki.errors import InputError, quote
from marki.report.document import Lines, render
from marki.runs.setup import Setup

_MOST_LINES_NAMED = 10


def mark_file(setup: Setup, path: Path) -> "Marks":
    """The marks of the file at `path`. Raises `InputError` as `Marks` and `Procedure` do."""
    submission = read_submission(str(path), read_bytes(path, limits.WORKED_BYTES))
    return Marks(Procedure(setup), submission)


class Marks:
    """A submission's table, and the answers below it, marked. As a string it is the feedback.

    The `score` is from 0 to 1, and is only provisional if there is anything `to_judge`. With
    `must_say_if_stops`, leaving that question unanswered costs marks. Raises `InputError` if there
    is no table, or only a blank one.
    """

    def __init__(
        self, procedure: Procedure, submission: Submission, *, must_say_if_stops: bool = False
    ) -> None:
        self.name, problem = submission.name, procedure.problem
        title = problem.scenario.lapsed.get("title", problem.scenario.title)  # as the sheet has it
        lines = section(submission.lines, title)
        table = find_table(lines)
        given = read_conclusion(lines, table.last, problem.knobs)
        self.readings = read_layouts(self.name, table, problem.rig)  # the marking has one of them
        if not self.readings:
            if procedure.length != 1 or not given.weights:
                raise InputError(
                    f"{self.name} has no rows. Give the weights after each step, one step a line."
                )
            # The question asked only for the weights after one step.
            self.readings = [Reading([StudentRow("the final weights", {"w": [*given.weights]})])]
            given = given._replace(weights=())
        marking, self.habits, columns = mark_columns(procedure, self.readings)
        if marking.reading.accounting:
            given = read_conclusion(map(with_minus_signs, lines), table.last, problem.knobs)
        weights = answers.mark_final_weights(marking, given)
        stop = answers.mark_stopping(marking, given, required=must_say_if_stops)
        self.marking, self._answers = marking, (weights, stop)

        unread = [f"line {line.number}, {quote(line.text)}" for line in given.unread]
        left = *columns, weights.not_marked, stop.not_marked, *unread[:_MOST_LINES_NAMED]
        self.not_marked = tuple(filter(None, left))
        scored = partial(
            score, marking, wrong_weights=bool(weights.mistake), habits=len(self.habits)
        )
        self.score = scored(wrong_stop=bool(stop.mistake))
        self._doubts = list(referral.doubts_of_words(marking, given, weights, table.others))
        if not marking.right:
            self._doubts += referral.doubts_of_table(marking, table, lines, columns)
        if stop.mistake and given.stops is None and given.stop_words:
            self._doubts.append(
                f"Please judge {feedback.quoted(given.stop_words)}: if it means "
                f"{'yes' if procedure.stops else 'no'} to “Does it stop?”, "
                f"the score is {feedback.percentage(scored())}."
            )

    @property
    def right(self) -> bool:
        """Whether the table and every answer below it are known to be right."""
        return self.score == 1 and not self.to_judge

    @cached_property
    def to_judge(self) -> list[str]:
        """Why a person must decide, in sentences. Empty if all lost marks are explained."""
        doubt = referral.doubt_of_rows(self.marking)
        return [doubt, *self._doubts] if doubt and not self._conventions else self._doubts

    @cached_property
    def mistakes(self) -> tuple[str, ...]:
        """The name of each mistake, once. There are none while anything is `to_judge`."""
        if self.to_judge:
            return ()
        marking = self.marking
        if not marking.mistakes_throughout and self._conventions:
            names = [OTHER_CONVENTION]
        else:
            names = list(map(marking.mistake_in, marking.faults[:MOST_NAMED]))
        names += *self.habits, marking.ending_mistake, *(each.mistake for each in self._answers)
        return tuple(dict.fromkeys(filter(None, names)))

    @property
    def summary(self) -> str:
        """For the teacher: what is to judge, the mistakes, or the word for having neither."""
        text = "; ".join(self.mistakes) or "right"
        return " ".join(self.to_judge) or f"{text[0].upper()}{text[1:]}."

    def feedback(self, *, with_options: bool = False) -> list[Lines]:
        """What the student is told. `with_options` is for one who has marki's command line."""
        kind = "Provisional score" if self.to_judge else "Score"
        ending = [f"{kind}: {feedback.percentage(self.score)}."]
        if self.not_marked:
            ending.append(f"Not marked: {'; '.join(self.not_marked)}.")
        paragraphs = map(list, (*self._paragraphs(with_options=with_options), ending))
        return [Lines(lines) for lines in paragraphs if lines]

    def _paragraphs(self, *, with_options: bool) -> Iterator[Iterable[str]]:
        marking, name = self.marking, self.name
        if self.to_judge:  # to explain its faults would be to guess
            held = f"? {name} was not wholly understood. Its score is held back for a teacher."
            yield [held, *self.to_judge]
            return
        if not marking.done:
            yield [f"✗ {name}: the table has no steps."]
            return
        if marking.right:
            part = f"The weights in {name} are" if self.habits else f"The table in {name} is"
            yield feedback.right_table(marking, name if self.right else f"{part} right")
        else:
            conventions = [
                f"{words}: {options}" if with_options else f"{words}."
                for words, options in self._conventions
            ]
            yield from feedback.wrong_table(marking, name, conventions)
        yield [f"✗ A habit in your working, which costs once: {each}." for each in self.habits]
        yield [each.feedback for each in self._answers if each.feedback]
        if layout := marking.reading.layout:
            yield [f"The table was read as having {', and '.join(layout)}."]

    def as_json(self) -> dict[str, object]:
        """What `marki check --format json` prints."""
        return {
            "file": self.name,
            "score": self.score,
            "right": self.right,
            "mistakes": list(self.mistakes),
            "to_judge": self.to_judge,
            "not_marked": list(self.not_marked),
            "layout": self.marking.reading.layout,
            "feedback": str(self),
        }

    def __str__(self) -> str:
        return "\n".join(render(self.feedback(with_options=True), "table"))

    def __repr__(self) -> str:
        return f"<Marks of {self.name}: {self.score:g}. {self.summary}>"

    @cached_property
    def _conventions(self) -> list[tuple[str, str]]:
        return other_conventions(self.marking, self.readings[0])
