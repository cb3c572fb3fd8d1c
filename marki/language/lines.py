"""The measure of a line of text and the places where it may break, in any script."""

import re

WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"  # Chinese and Japanese, with their punctuation
LINE_BREAK = "\u2028"  # where a paragraph must begin a new line
_READING_RATE = 15  # letters a second
_WIDE_CHARACTER = re.compile(f"[{WIDE}]")
_OPENING, _CLOSING = "（「『《“‘(", "，。、；：？！）」』》”’…,.;:?!)"
_BREAK = re.compile(
    rf"(?= )|(?<![ {_OPENING}])(?![{_CLOSING}])(?:(?<=[{WIDE}])|(?<=.)(?=[{WIDE}]))"
)


def cells(text: str) -> int:
    """The length of a text in letters, where a Chinese character counts as two."""
    return len(text) + len(_WIDE_CHARACTER.findall(text))


def reading_seconds(text: str) -> float:
    """How long a text must stay on show to be read."""
    return cells(text) / _READING_RATE


def unbreakable(text: str) -> list[str]:
    """The text in the pieces that must each stay on one line. A space leads the piece after it.

    Chinese breaks between any two characters, unless that would strand a punctuation mark.
    """
    return [piece for piece in _BREAK.split(re.sub(r"[ \t\n]+", " ", text).strip()) if piece]
