"""What a student concludes below the table: the final weights, and whether the rule stops."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from marki.classroom.reading.cells import WrittenNumber, named_weights, read_numbers
from marki.classroom.reading.claims import may_give_final_weights, says_it_stops, yes_or_no
from marki.classroom.reading.submission import Line

FINAL_WEIGHTS = "Final weights:"
DOES_IT_STOP = "Does it stop?"

_LONGEST = 2_000  # characters of a line that are read
_LABEL = re.compile(
    r"(?i)[\W_]{0,8}(?:\w[.)] )?(?:"
    r"(?P<weights>final(?: (?:weights?|w|answer)\b|:| (?=[-−(\[\d])))"
    r"|(?P<stop>d(?:oes|id) (?:it|the \w+) (?:ever )?(?:stop|converge)"
    r"|(?:stops|converge[sd]|convergence)(?=[?:]))"
    r"|(?P<answer>(?:answer|conclusion|result)\b))"
)
_SENTENCE_END = re.compile(r"(?i)(?<=[.!]) (?=[^\W\d])|(?<=\S) (?=final weights:|does it stop\?)")
# What a sheet prints to show how to answer
_BLANK = re.compile(r"(?i)_{2,}|\.{3,}|…|\(?\byes ?(?:or|/) ?no\b\)?|\((?:w[\d₀-₉]|[b ,;])+\)")
_VECTOR = re.compile(r"[(\[][^()\[\]]*[)\]]")


class Conclusion(NamedTuple):
    """The answers that were found, and the lines that might have given one but did not."""

    weights: tuple[WrittenNumber, ...]  # in the student's order
    weights_words: str  # the sentence that gives them
    stops: bool | None
    stop_words: str  # the sentence that says so; with no `stops`, one that may be meant to
    unread: list[Line]


class _Statement(NamedTuple):
    """One sentence, and what it says. Its `label` is a group of `_LABEL`."""

    line: int = 0
    words: str = ""
    label: str | None = None
    weights: tuple[WrittenNumber, ...] = ()
    stops: bool | None = None


def is_labelled_answer(text: str) -> bool:
    """Whether a line begins as `Final weights:`, `Does it stop?` or `Answer:` does."""
    return bool(_LABEL.match(text))


def read_conclusion(lines: Iterable[Line], table_end: int, knobs: int) -> Conclusion:
    """The answers in any line below the table, and in lines above it that are labelled as such.

    An answer may stand on the line after its label. Labelled answers come before other sentences,
    and of two the later counts. Sentences with no label that disagree on stopping give no answer.
    """
    lines = [line for line in lines if line.number > table_end or is_labelled_answer(line.text)]
    said = list(_statements(lines, knobs))
    final = max([_Statement(), *said[::-1]], key=lambda e: bool(e.weights) * (2 if e.label else 1))
    asked = [each for each in said if each.label == "stop"]
    claims = [each for each in said if each.stops is not None]
    counted = [each for each in claims if each.label][-1:] or ([] if asked else claims)
    if len({each.stops for each in counted}) == 1:
        answer = counted[0]
    else:
        prose = [each for each in said if not each.weights and not each.label]
        answer = [*asked, *claims, *prose, _Statement()][0]._replace(stops=None)
    read = {each.line for each in claims if each.stops == answer.stops}
    read |= {each.line for each in said if each.weights == final.weights != ()}
    unread = {each.line for each in said} - read
    left = [line for line in lines if line.number in unread]
    return Conclusion(final.weights, final.words, answer.stops, answer.words, left)


def _statements(lines: list[Line], knobs: int) -> Iterator[_Statement]:
    """Each sentence of the lines, but for labels that have no answer."""
    waiting = None  # the label of a line that had no answer
    for line in lines:
        for words in _SENTENCE_END.split(line.text[:_LONGEST]):
            match = _LABEL.match(words)
            label = match.lastgroup if match else waiting
            text = _BLANK.sub("", words[match.end() if match else 0 :]).lstrip("?:* ").rstrip(":* ")
            if not re.search(r"[^\W_w]|[✓✔✗✘]", text):
                waiting = label
                continue
            waiting, weights = None, _weights(text.casefold(), knobs, label)
            if not (match or may_give_final_weights(text)):
                weights = ()
            stops = yes_or_no(text) if label in ("stop", "answer") else None
            if stops is None:
                stops = says_it_stops(text)
            if not match and not weights and stops is None:
                label = None  # a remark, below a label that was left blank
            yield _Statement(line.number, words, label, weights, stops)


def _weights(text: str, knobs: int, label: str | None) -> tuple[WrittenNumber, ...]:
    """A vector, or weights that are each named. With no label, only a full set called w."""
    named, whole = named_weights(text), read_numbers(text.rpartition(":")[2], knobs)
    last = [(), *filter(None, (read_numbers(each, knobs) for each in _VECTOR.findall(text)))][-1]
    readings = [named]
    if label in ("weights", "answer") or re.search(r"\bweights\b|\bw[*∗]? ?=", text):
        readings += [whole, named + last]  # the last may be `w = (1, 2), b = 3`
    too_few = (last or whole) if label == "weights" else ()
    return next((each for each in readings if len(each) == knobs), too_few)
