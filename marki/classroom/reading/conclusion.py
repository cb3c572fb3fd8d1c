"""What a student concludes below the table: the final weights, and whether the rule stops."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from marki.classroom.reading.cells import WrittenNumber, named_weights, read_numbers
from marki.classroom.reading.claims import may_give_final_weights, says_it_stops, yes_or_no
from marki.classroom.reading.headings import read_heading
from marki.classroom.reading.submission import Line

FINAL_WEIGHTS = "Final weights:"
DOES_IT_STOP = "Does it stop?"

_LONGEST = 2_000  # characters of a line that are read
_NUMBERING = r"[\W_]{0,8}(?:\w[.)] )?"
_WEIGHTS_LABEL = re.compile(rf"(?i){_NUMBERING}final(?: (?:weights?|w|answer)\b|:| (?=[-−(\[\d]))")
_STOP_LABEL = re.compile(
    rf"(?i){_NUMBERING}(?:d(?:oes|id) (?:it|the \w+) (?:ever )?(?:stop|converge)"
    r"|(?:stops|converge[sd]|convergence)(?=[?:]))"
)
_ANSWER_LABEL = re.compile(rf"(?i){_NUMBERING}(?:answer|conclusion|result)\b")
_LABELS = (_WEIGHTS_LABEL, _STOP_LABEL, _ANSWER_LABEL)
_SECOND_LABEL = re.compile(r"(?i)(?<=\S) (?=final weights:|does it stop\?)")
_SENTENCE_END = re.compile(r"(?<=[.!]) (?=[^\W\d])")
_BLANK = re.compile(r"(?i)_{2,}|\.{3,}|…|\(?\byes ?(?:or|/) ?no\b\)?")
_VECTOR = re.compile(r"[(\[][^()\[\]]*[)\]]")


@dataclass
class Conclusion:
    """The answers that were found, and the lines that might have given one but did not."""

    weights: tuple[WrittenNumber, ...] = ()  # in the student's order
    weights_words: str = ""  # the sentence that gives them
    stops: bool | None = None
    stop_words: str = ""  # the sentence that says so; with no `stops`, one that may be meant to
    unread: list[Line] = field(default_factory=list)


class _Statement(NamedTuple):
    """One sentence, and what it says."""

    line: Line
    words: str
    label: re.Pattern[str] | None
    weights: tuple[WrittenNumber, ...]
    stops: bool | None


def is_labelled_answer(text: str) -> bool:
    """Whether a line begins as `Final weights:`, `Does it stop?` or `Answer:` does."""
    return any(label.match(text[:_LONGEST]) for label in _LABELS)


def read_conclusion(above: Sequence[Line], below: Sequence[Line], knobs: int) -> Conclusion:
    """The answers in any line below the table, and in lines above it that are labelled as such.

    An answer may stand on the line after its label. Labelled answers come before other sentences,
    and of two the later counts. Sentences with no label that disagree on stopping give no answer.
    """
    lines = [line for line in above if is_labelled_answer(line.text)] + list(below)
    statements = list(_statements(lines, knobs))
    conclusion, used = Conclusion(), []

    with_weights = [each for each in statements if each.weights]
    if with_weights := [each for each in with_weights if each.label] or with_weights:
        conclusion.weights_words = with_weights[-1].words
        conclusion.weights = with_weights[-1].weights
        used += [each for each in statements if each.weights == conclusion.weights]

    asked = [each for each in statements if each.label is _STOP_LABEL]
    claims = [each for each in statements if each.stops is not None]
    if labelled := [each for each in claims if each.label]:
        claims = labelled[-1:]
    if len({each.stops for each in claims}) == 1 and (labelled or not asked):
        conclusion.stops, conclusion.stop_words = claims[0].stops, claims[0].words
        used += [each for each in statements if each.stops == conclusion.stops]
    else:
        prose = [each for each in statements if not each.weights and not each.label]
        conclusion.stop_words = next((each.words for each in asked + claims + prose), "")

    read = {each.line.number for each in used}
    unread = {each.line.number: each.line for each in statements if each.line.number not in read}
    conclusion.unread += unread.values()
    return conclusion


def _statements(lines: Sequence[Line], knobs: int) -> Iterator[_Statement]:
    """Each sentence of the lines, but for labels that have no answer."""
    waiting: re.Pattern[str] | None = None  # the label of a line that had no answer
    for line in lines:
        for part in _SECOND_LABEL.split(line.text[:_LONGEST]):
            for words in _SENTENCE_END.split(part):
                match = next(filter(None, (label.match(words) for label in _LABELS)), None)
                label = match.re if match else waiting
                text = _BLANK.sub("", words[match.end() if match else 0 :]).lstrip(" ?:*")
                text = text.rstrip(" :*")
                if not re.search(r"[^\W_]|[✓✔✗✘]", text) or _only_names_weights(text):
                    waiting = label
                    continue
                waiting, weights = None, _weights(text.casefold(), knobs, label)
                if not (match or may_give_final_weights(text)):
                    weights = ()
                stops = yes_or_no(text) if label in (_STOP_LABEL, _ANSWER_LABEL) else None
                if stops is None:
                    stops = says_it_stops(text)
                if not match and not weights and stops is None:
                    label = None  # a remark, below a label that was left blank
                yield _Statement(line, words, label, weights, stops)


def _only_names_weights(text: str) -> bool:
    """As `(w0, w1, w2)` does, where it shows how to answer."""
    names = re.findall(r"[^\s,;()=]+", text)
    return all((meaning := read_heading(name)) and meaning.field == "w" for name in names)


def _weights(text: str, knobs: int, label: re.Pattern[str] | None) -> tuple[WrittenNumber, ...]:
    """A vector, or weights that are each named. With no label, only a full set called w."""
    weights = named_weights(text)
    if len(weights) == knobs:
        return weights
    if label is _ANSWER_LABEL and len(read_numbers(text, knobs)) == knobs:
        return read_numbers(text, knobs)
    labelled = label is _WEIGHTS_LABEL
    if not labelled and not re.search(r"\bweights\b|\bw\*? ?=", text):
        return ()
    vectors = [found for vector in _VECTOR.findall(text) if (found := read_numbers(vector, knobs))]
    whole = read_numbers(text.rpartition(":")[2], knobs)
    last = vectors[-1] if vectors else ()
    for reading in (whole, weights + last):  # the second may be `w = (1, 2), b = 3`
        if len(reading) == knobs:
            return reading
    return (last or whole) if labelled else ()
