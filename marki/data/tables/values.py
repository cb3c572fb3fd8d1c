"""What a cell's text means: a number, a truth value, a gap or a word."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from marki import limits
from marki.errors import InputError, quote
from marki.exact.numerals import read_number

Value = Fraction | bool | str | None

WORKBOOK = "workbook"  # stands for the separator of a table that has none

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("true", "yes", "wahr", "vrai", "истина", "verdadero"), True),
    **dict.fromkeys(("false", "no", "falsch", "faux", "ложь", "falso"), False),
    **dict.fromkeys(("", "?")),
}
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．＋－％＄￥", "0123456789.+-%$¥")
_SIGN = r"(?:(?:\+|(?P<minus>[-−–—‐‑‒﹣]))\s?)?"
# By decimal mark. The other mark, a space or an apostrophe may group the thousands.
_NUMERALS = {
    mark: re.compile(
        rf"{_SIGN}(?=[{mark}]?[0-9])"
        rf"(?P<whole>[0-9]*+|[1-9][0-9]{{0,2}}(?P<group>[{other}\s'’])[0-9]{{3}}"
        rf"(?:(?P=group)[0-9]{{3}})*)"
        rf"(?:[{mark}](?P<part>[0-9]+))?(?P<tail>[eE][-+−]?[0-9]+|/[0-9]+)?"
    )
    for mark, other in (".,", ",.")
}
_EITHER_WAY = re.compile(rf"{_SIGN}[1-9][0-9]{{0,2}}(?P<mark>[.,])[0-9]{{3}}")
# The signs from ₠ to ₿ are Unicode's block of currencies, which has €, ₹ and ₽.
_AMOUNT_SIGN = re.compile(r"([A-Z]{0,2}\$|[£¥฿₠-₿%])")


def is_datum(text: str) -> bool:
    """Whether this looks like a number, under either decimal mark, or a truth value."""
    text = _half_width(text.strip())
    return is_truth(text) or any(
        numeral.fullmatch(text.removesuffix(".")) for numeral in _NUMERALS.values()
    )


def is_truth(text: str) -> bool:
    """Whether this is yes, no, true or false, in any language that spreadsheets write them in."""
    return _WORDS.get(text.casefold()) is not None


def split_amount(text: str) -> tuple[str, str] | None:
    """The sign and the numeral of `$1,200`, `3,50 €` or `28%`. None for any other text.

    As in accounts, `($5)` is −5 and `$ -` is 0.
    """
    parts = _AMOUNT_SIGN.split(_half_width(text), maxsplit=1)
    if len(parts) == 1:
        return None
    before, sign, after = map(str.strip, parts)
    ends_the_number = after in ("", ")")
    if not ends_the_number and (sign == "%" or before.strip("(+-−")):
        return None
    numeral = before + after
    if numeral.startswith("(") and numeral.endswith(")"):
        numeral = f"-{numeral[1:-1].strip()}"
    elif numeral == "-" and sign != "%":
        numeral = "0"
    is_number = any(pattern.fullmatch(numeral) for pattern in _NUMERALS.values())
    return (sign, numeral) if is_number else None


def is_datum_or_amount(text: str) -> bool:
    """As `is_datum`, but `$5` and `28%` count too. Such a text may also be a heading."""
    return is_datum(text) or split_amount(text) is not None


def read_value(text: str) -> Value:
    """One cell, where the decimal mark is a point."""
    return _read(text.strip(), ".")


class CellValues:
    """What each distinct cell of a table means.

    `floats` has every number at once, and NaN for any other cell. Indexing gives a cell's exact
    value, which for a plain number is worked out only then, since that is slow. `others` has the
    values of the rest. `decimal_mark` is the table's, or None if its numbers do not settle that.
    """

    def __init__(
        self,
        texts: Sequence[str],
        floats: NDArray[np.float64],
        others: dict[int, Value],
        decimal_mark: str | None,
    ) -> None:
        self._texts, self.floats, self.others = texts, floats, others
        self.decimal_mark = decimal_mark

    def __len__(self) -> int:
        return len(self.floats)

    def __getitem__(self, cell: int) -> Value:
        if cell in self.others:
            return self.others[cell]
        return read_number(self._texts[cell].replace(",", "."))

    def numerals(self, chosen: NDArray[np.bool_]) -> list[str]:
        """The texts of the flagged cells, with any decimal comma as a point."""
        return [text.replace(",", ".") for text in compress(self._texts, chosen.tolist())]

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        """For each cell, whether it is a word or a gap, and not a number, yes or no."""
        found = np.zeros(len(self), bool)
        found[[c for c, v in self.others.items() if not isinstance(v, Fraction | bool)]] = True
        return found


def read_values(texts: Sequence[str], separator: str, place: Callable[[int], str]) -> CellValues:
    """A file's cells. `1,234` and `1.234` follow the decimal mark that its other numbers use.

    Raises `InputError`, with the `place` of the cell, where they do not settle it.
    """
    floats = np.array([plain_float(text) for text in texts], np.float64)
    others: dict[int, Value] = {}
    for index in np.flatnonzero(~within_limits(floats)).tolist():
        try:
            value = _read(texts[index], ".")
            others[index] = _read(texts[index], ",") if isinstance(value, str) else value
        except InputError as error:
            raise InputError(f"{place(index)}: {error}") from error

    mark: str | None = "."
    if separator == ";" or any("," in text for text in texts):
        mark, settled = _by_decimal_mark(texts, others, separator, place)
        others |= settled
    for index, value in others.items():
        floats[index] = value if isinstance(value, Fraction) else np.nan
    return CellValues(texts, floats, others, mark)


def within_limits(floats: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which are numbers of a size that needs no closer look. NaN is not."""
    size = abs(floats)
    usual = (size > 10.0**-limits.EXPONENT) & (size < 10.0**limits.EXPONENT)
    return np.asarray(usual | (size == 0))


def plain_float(text: str) -> float:
    """NaN unless the text is digits with at most a sign, a decimal mark and an exponent."""
    if len(text) > limits.DIGITS or "_" in text or not text.isascii():
        return np.nan
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return np.nan
    underflows = number == 0 and "e" in text.lower()
    return np.nan if underflows else number


def _by_decimal_mark(
    texts: Sequence[str], others: dict[int, Value], separator: str, place: Callable[[int], str]
) -> tuple[str | None, dict[int, Value]]:
    """The one decimal mark in use, if any, and the values of cells such as `1,234` under it."""
    marks: set[str] = set()
    doubtful = {}
    for index, text in enumerate(texts):
        if match := _EITHER_WAY.fullmatch(text):
            doubtful[index] = match["mark"]
        elif index not in others:
            marks.update(mark for mark in ".," if mark in text)
        elif isinstance(others[index], Fraction) and ("." in text or "," in text):
            marks.add("," if isinstance(_read(text, "."), str) else ".")
    if separator == WORKBOOK:  # its true numbers come with a point, whatever the user saw
        doubtful = {index: mark for index, mark in doubtful.items() if mark == ","}
        marks.discard(".")

    if len(marks) == 1:
        (mark,) = marks
        return mark, {index: _read(texts[index], mark) for index in doubtful}
    for index, mark in doubtful.items():
        text = texts[index]
        if marks or mark == "," or separator == ";":  # semicolons hint at a decimal comma
            raise InputError(
                f"{place(index)}: {quote(text)} could be a decimal or a number of thousands. "
                f"Write {text}0 or {text.replace(mark, '')}."
            )
    return None, {}


def _half_width(text: str) -> str:
    """With the wide digits and signs of Chinese and Japanese as plain ones."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def _read(text: str, mark: str) -> Value:
    if mark == "." and (number := read_number(text)) is not None:
        return number
    if match := _NUMERALS[mark].fullmatch(_half_width(text)):
        whole = match["whole"].replace(match["group"] or " ", "")
        part = f".{match['part']}" if match["part"] else ""
        sign = "-" if match["minus"] else ""
        number = read_number(f"{sign}{whole}{part}{match['tail'] or ''}")
        return text if number is None else number
    return _WORDS.get(text.casefold(), text)
