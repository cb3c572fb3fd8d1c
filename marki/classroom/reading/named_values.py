"""Steps that name each value where it stands, as in `x=(2, 3), t=0, w=(0.1, -0.4)`."""

import re
from collections.abc import Iterator

from marki.classroom.reading.conclusion import is_labelled_answer
from marki.classroom.reading.headings import read_heading
from marki.classroom.reading.submission import Line

# A name such as `w`, `w(new)` or `t - y`, but not one that is part of another's working
_NAME = re.compile(
    r"""(?<![^\s,;|{"'`])(?<![=+*·×] )"""
    r"""([^\s\d,;=:{"'`(+*−-][\w'′]{0,20}?(?:\(\w+\)| ?[-−] ?[a-zŷ]+)?)"""
    r"""["']? ?[=:](?!=) ?"""
)
_WORKING = re.compile(r"^.*(?<![<>!≠̸])= ?")
_VALUE = re.compile(r"[(\[][^()\[\]]*[)\]]|[-−+]?\d*\.?\d+(?:[,/]\d+|e[-+]?\d+)?")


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
    # The first may have taken in values from the question, which no later step gives.
    later = list(steps.values())[1:] or steps.values()
    names = list({name: None for step in later for name in step})
    rows = [Line(number, [step.get(name, "") for name in names]) for number, step in steps.items()]
    return rows and [Line(0, names), *rows]


def _values(text: str) -> Iterator[tuple[str, str]]:
    """Each name, and the number or vector that follows the last `=` before the next name."""
    _, *pieces = _NAME.split(text)
    for name, rest in zip(pieces[::2], pieces[1::2], strict=True):
        if read_heading(name) and (value := _VALUE.match(_WORKING.sub("", rest))):
            yield name, value[0]
