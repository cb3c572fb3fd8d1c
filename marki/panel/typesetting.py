"""Making words fit their room: smaller type, narrower type, more lines, and at last a cut."""

from functools import lru_cache

from marki.language.lines import LINE_BREAK, unbreakable
from marki.panel.canvas import FONT_OF, NARROW, Face, Measure
from marki.report.escaping import terminal

LINE_PITCH = 1.22  # of the size of the type


@lru_cache(1000)
def fitted(
    measure: Measure, text: str, face: Face, sizes: tuple[int, int], room: int
) -> tuple[str, Face, int, int]:
    """The text, the face, the size of type and the width with which a line fits its room."""
    text, (size, least) = terminal(text[:400]), sizes
    size = max(min(size, size * room // (measure(text, face, size) or 1)), least)
    while (width := measure(text, face, size)) > room and size > least:
        size -= 1
    if width > room:
        face = NARROW[FONT_OF[face]]
        width = measure(text, face, size)
    while len(text) > 1 and width > room:
        text = text[: min(len(text) * room // width, len(text) - 2)] + "…"
        width = measure(text, face, size)
    return text, face, size, width


@lru_cache(100)
def wrapped(
    measure: Measure, text: str, face: Face, sizes: tuple[int, int], room: tuple[int, int]
) -> tuple[list[str], Face, int]:
    """The lines, face and size of type with which text fits. The last line takes what is over."""
    (size, least), (width, height) = sizes, room
    tries = [(face, points) for points in (*range(size, least, -max(size // 14, 1)), least)]
    for tried, points in (*tries, (NARROW[FONT_OF[face]], least)):
        lines = broken_into_lines(measure, text, tried, points, width)
        most = most_lines(height, points)
        if len(lines) <= most:
            return lines, tried, points
    return [*lines[: most - 1], " ".join(lines[most - 1 :])], tried, points


def broken_into_lines(
    measure: Measure, text: str, face: Face, points: int, width: int
) -> list[str]:
    """The text as lines of this width. A word that is too long has a line to itself."""
    lines = []
    for part in text[:1000].split(LINE_BREAK):
        first, *words = unbreakable(terminal(part)) or [""]
        lines.append(first)
        for word in words:
            if measure(lines[-1] + word, face, points) <= width:
                lines[-1] += word
            else:
                lines.append(word.lstrip())
    return lines


def most_lines(height: int, points: int) -> int:
    """How many lines of this size a height holds, and at least one."""
    return max(int(height / (LINE_PITCH * points)), 1)
