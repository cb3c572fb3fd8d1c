"""What a cell's text means: a number, a truth value, a gap or a word."""

import re
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from marki import limits
from marki.errors import InputError, quote
from marki.exact.numerals import read_number
from marki.exact.scaled import Floats

Value = Fraction | bool | str | None

WORKBOOK = "workbook"  # stands for the separator of a table that has none
JOINT = "\0"  # between the cells of a column, which are kept as one string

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
_SMALLEST, _LARGEST = 10.0**-limits.EXPONENT, 10.0**limits.DIGITS


def is_datum(text: str) -> bool:
    """Whether this looks like a number, under either decimal mark, or a truth value."""
    text = text.strip()
    return is_truth(text) or bool(_marks_that_fit(text.removesuffix(".")))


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
    return (sign, numeral) if _marks_that_fit(numeral) else None


def is_datum_or_amount(text: str) -> bool:
    """As `is_datum`, but `$5` and `28%` count too. Such a text may also be a heading."""
    return is_datum(text) or split_amount(text) is not None


def read_value(text: str, mark: str = ".") -> Value:
    """One cell, where the decimal mark is `mark`. Raises `InputError` for a number past limits."""
    text = numeral = text.strip()
    if match := _NUMERALS[mark].fullmatch(_half_width(text)):
        whole = match["whole"].replace(match["group"] or " ", "")
        part = f".{match['part']}" if match["part"] else ""
        numeral = f"{'-' if match['minus'] else ''}{whole}{part}{match['tail'] or ''}"
    number = read_number(numeral)
    return _WORDS.get(text.casefold(), text) if number is None else number


def read_cell(text: str) -> Value:
    """A cell of a table, under the decimal mark that fits it. `ungrouped` has settled any doubt."""
    first, second = ",." if "," in text else ".,"
    value = read_value(text, first)
    return read_value(text, second) if isinstance(value, str) else value


def read_float(text: str) -> float:
    """As `read_cell`, but many times quicker for plain digits. NaN for all but a number."""
    with suppress(ValueError):
        if _is_usual(number := float(_for_python(text))):
            return number
    value = read_cell(text)
    return float(value) if isinstance(value, Fraction) else np.nan


def read_floats(column: str) -> Floats:
    """A whole column of plain digits at once. Raises `ValueError` if it holds anything else."""
    # The last 0 makes it a row even if the column has just one cell, which may be empty.
    floats = np.loadtxt([f"{_for_python(column)}{JOINT}0"], delimiter=JOINT, comments=None)[:-1]
    if not _is_usual(floats).all():
        raise ValueError("a cell needs a closer look")
    return floats


def marks_shown(columns: list[str], separator: str) -> set[str]:
    """The decimal marks that some cell needs in order to be a number.

    A workbook's true numbers come with a point, whatever the user saw, so that shows nothing.
    """
    shown = set()
    for mark, other in ".,", ",.":
        groups = re.compile(rf"[{other}][0-9]{{3}}[{other}]")
        likely = (column for column in columns if mark in column or groups.search(column))
        if any(mark in map(_marks_that_fit, column.split(JOINT)) for column in likely):
            shown.add(mark)
    return shown - {"."} if separator == WORKBOOK else shown


def is_decimal(mark: str, shown: set[str], separator: str) -> bool:
    """Whether this mark is surely a decimal one, in a file whose numbers have `shown` these."""
    is_usual = separator == WORKBOOK or not (shown or separator == ";")
    return shown == {mark} or (mark == "." and is_usual)


def ungrouped(text: str, shown: set[str], separator: str) -> str:
    """A cell such as `1,234` or `1.234` without its mark, if that only groups the thousands.

    Raises `InputError` where the marks that are `shown` do not settle that.
    """
    match = _EITHER_WAY.fullmatch(text)
    if not match or is_decimal(match["mark"], shown, separator):
        return text
    whole = text.replace(match["mark"], "")
    if len(shown) != 1:
        raise InputError(
            f"{quote(text)} could be a decimal or a number of thousands. Write {text}0 or {whole}."
        )
    return whole


def _marks_that_fit(text: str) -> str:
    """The decimal marks under which the text is a number: both for `12` and for `1,234`."""
    return "".join(mark for mark in ".," if _NUMERALS[mark].fullmatch(_half_width(text)))


def _for_python(text: str) -> str:
    """With a decimal point, and with the underscores that only Python allows made illegal."""
    return text.replace(",", ".").replace("_", "?")


def _is_usual(numbers: Any) -> Any:
    """Whether a float, or each of an array, is well within the limits. NaN is not."""
    size = abs(numbers)
    return (size < _LARGEST) & ((size > _SMALLEST) | (size == 0))


def _half_width(text: str) -> str:
    """With the wide digits and signs of Chinese and Japanese as plain ones."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)
