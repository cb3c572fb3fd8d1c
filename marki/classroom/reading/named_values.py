"""Steps that name each value where it stands, as in `x=(2, 3), t=0, w=(0.1, -0.4)`."""

import re
from collections import Counter
from collections.abc import Iterator

from marki.classroom.reading.conclusion import is_labelled_answer
from marki.classroom.reading.headings import read_heading
from marki.classroom.reading.submission import Line

_LONGEST = 2_000  # characters of a line that are read
# A name such as `w`, `w(new)` or `t - y`, less any index. None is part of another's working.
_NAME = re.compile(
    r"""(?<![^\s,;|{"'`])(?<![=+·⋅×] )"""
    r"""([^\W\d][\w'′]{0,20}?(?:\([a-z]{3}\)| ?[-−·⋅*] ?[a-zŷ]+)?)(?:\^?\([\w+]+\)|\^\d+)?"""
    r"""["']? ?[=:←](?!=) ?"""
)
# The number or vector after the last `=` that comes before any word
_VALUE = re.compile(
    r"(?:(?:(?! [a-z]{2,} ).)*(?<![<>!\u0338])= ?)?"
    r"([(\[][^()\[\]]*[)\]]|[-−+]?\d*\.?\d+(?:[,/][-−]?[\d.]*\d|e[-+]?\d+)*)"
)


def as_table(lines: list[Line]) -> list[Line]:
    """A line of all the names, and one of values for each step.

    A step may take several lines. The next begins with a line that gives a value again.
    """
    steps: dict[int, dict[str, str]] = {}  # by the number of the last line
    for line in lines:
        if not is_labelled_answer(line.text) and (values := dict(_values(line.text))):
            if steps and not values.keys() & steps[next(reversed(steps))].keys():
                values = steps.popitem()[1] | values
            steps[line.number] = values
    # Values from the question or the conclusion have names that no other step gives.
    counts = Counter(name for step in steps.values() for name in step)
    names = [name for name in counts if counts[name] >= min(len(steps), 2)]
    rows = [Line(number, [step.get(name, "") for name in names]) for number, step in steps.items()]
    while rows and sum(map(bool, rows[-1].cells)) < min(len(names), 2):
        del rows[-1]
    return [line for line in (Line(0, names), *rows) if line.text]


def _values(text: str) -> Iterator[tuple[str, str]]:
    """Each name that is a heading, and its value."""
    _, *pieces = _NAME.split(text[:_LONGEST])
    for name, rest in zip(pieces[::2], pieces[1::2], strict=True):
        if read_heading(name) and (value := _VALUE.match(rest)):
            yield name, value[1]
