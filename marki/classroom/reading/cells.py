"""The numbers in one cell, as a student writes them. Nothing in a cell is ever evaluated."""

import math
import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from marki.classroom.reading.headings import read_heading
from marki.data.tables.values import read_value
from marki.errors import InputError, quote
from marki.exact.numerals import Number, count, decimal

DITTO = "〃"
CELL_END = "␟"  # in text that was made from a document with real tables
_RESIDUE = 1e-6  # the most by which floats of either width miss, for numbers near 1
_FINEST = 12  # decimals: past these a spreadsheet shows only its own rounding errors
_LONGEST = 10_000  # characters: a longer cell holds no hundred weights
_DITTO = r"""(?i)[〃"“”„'’\s]*|same(?: as (?:above|before))?|ditto"""
# Whether a cell is empty, or only points to the one above
is_ditto = re.compile(_DITTO).fullmatch
# Whether a cell is a ditto, a dash, or words such as `no change`
says_no_change = re.compile(
    rf"""{_DITTO}|[-−–—=/〃"“”„'’\s]*|n/?[ac]"""
    r"|\(?(?:weights? )?(?:none|nil|unchanged|not (?:changed|updated)|(?:stays?|remains?) the same"
    r"|no (?:weight )?(?:change|update|correction)s?(?: needed| required)?|same)\.?\)?"
).fullmatch
_SPELLINGS = str.maketrans(
    {"½": " 1/2", "⅓": " 1/3", "⅔": " 2/3", "¼": " 1/4", "¾": " 3/4", "⁄": "/", "，": ","}
    | dict.fromkeys("−–—‐‑‒﹣－", "-")
    | dict.fromkeys("[{⟨（", "(")
    | dict.fromkeys("]}⟩）", ")")
    | dict.fromkeys("≈→⇒＝", "=")
    | dict.fromkeys("✓✔✗✘ᵀ⊤\u200b", "")
)
_COMPARISON = re.compile(r"(?:[<>]=?|[≤≥]) ?(?:-?[\d.,]+|θ)$")
_REMARK = re.compile(
    r"\b(?:np\.\w+|array)(?=\()|"  # as NumPy prints numbers
    r"\((?:[^\W\d]| ){3,40}\)$|(?<=\)) ?(?:\^?\(?T\)?|')$|(?<=[\d)])\.$"
)
_NAMED = re.compile(r"\b(w_?[\d₀-₉]{1,3}|b|bias) ?= ?([-+]?\d+(?:[.,/]\d+)?+)(?! ?[-+*·×(=])")
_FORMULA = re.compile(r"^=.*\w|[\d)] ?[-−+*·×] ?[-−(\d]|\d ?\([-−\d]")
_WORKING = re.compile(r"^(?:(?:[^()=]|\((?:[^()]|\([^()]*+\))*+\))*+=)++")
_VECTORS = re.compile(r"(?:[(, ;]*+[^()]*+\)++[, ;]*+(?=\(|$))++")


class WrittenNumber(NamedTuple):
    """A number as the student wrote it, and its exact value.

    Text that is no number has the value NaN, and is never right.
    """

    text: str
    value: Number = math.nan

    @property
    def readable(self) -> bool:
        """Whether the text is a number."""
        return isinstance(self.value, Fraction)

    @property
    def lacks_value(self) -> bool:
        """Whether the text is a formula or a sum that was never worked out."""
        return not self.readable and bool(_FORMULA.search(self.text[:_LONGEST]))

    @property
    def why_unreadable(self) -> str:
        """Why it gives no number, and what to write, as the rest of a sentence that names it."""
        text = quote(self.text)
        if size := len(read_numbers(self.text)):
            return f"is {text}, which is {count(size, 'number')}. Give one for each column or knob."
        if self.lacks_value:
            return f"is {text}, which has no worked-out value. Write the number that it comes to."
        return f"is {text}. Write numbers, such as 0.5 or -1/3, or - for no change."

    @property
    def has_residue(self) -> bool:
        """Whether it is a short decimal but for the error of floats, as 0.30000000000000004 is."""
        value = float(self.value)
        return 0 < abs(value - round(value, 4)) < _RESIDUE

    def stands_for(self, number: Number) -> bool:
        """Whether it is `number`: exactly, rounded, or but for the error of floats.

        Rounding is to two decimals or more, or to one where the digits never end. A float comes
        from a smooth rule, and there the last digit may be one off.
        """
        if self.value == number:
            return True
        digits = re.search(r"[.,](\d+)$", self.text)
        places = min(len(digits[1]), _FINEST) if digits else 0
        if isinstance(number, float):  # 0.40 is often written 0.4
            slack = max(0.1**places if places > 1 else 0.005, 1e-5 * abs(number))
        else:
            slack = 0.1**places / 2 if places > 1 or (places and not decimal(number)) else 0
        off_by = math.fabs(self.value - number)
        return off_by < slack * (1 + _RESIDUE) or (off_by < _RESIDUE and self.has_residue)


class AnyNumber(WrittenNumber):
    """A cell that is not to be judged, such as one with a word for its output."""

    def stands_for(self, number: Number) -> bool:
        return True


@lru_cache(4096)
def read_numbers(text: str, expected: int = 0) -> tuple[WrittenNumber, ...]:
    """The number or the vector after a cell's last `=`. Empty if the cell ends in anything else.

    A comma parts numbers, unless it must be a decimal mark for there to be `expected` of them.
    """
    if len(text) > _LONGEST or not any(map(str.isnumeric, text)):
        return ()
    value = _value(text)
    if "(" in value or ")" in value:
        if not (value.startswith("(") and _VECTORS.fullmatch(value)):
            return ()
        value = re.sub(r"[()]", " ", re.sub(r"\)[, ;]*\(", "; " if ";" in value else ", ", value))
    if "=" in value:  # each component has its own working
        parts = re.split(";" if ";" in value else ",", value)
        value = "; ".join(part.rpartition("=")[2] for part in parts)
    value = re.sub(r"(?<![\d.] )(?<![\d.])([-+]) +", r"\1", value.strip())
    with_decimal_commas = re.split(r" ?; ?|,? +", value)
    parts = re.split(r" ?, ?| +", value)
    fits = len(with_decimal_commas) == expected != len(parts)
    if ";" in value or (fits and all(part.count(",") < 2 for part in with_decimal_commas)):
        parts = with_decimal_commas
    numbers = tuple(map(_number, filter(None, parts)))
    return numbers if all(number.readable for number in numbers) else ()


def named_weights(text: str) -> tuple[WrittenNumber, ...]:
    """The weights in text such as `w1 = 2, w2 = 0 and b = 1`, with the bias first."""
    named = {
        meaning.positions: _number(value)
        for name, value in _NAMED.findall(text[:_LONGEST].casefold().translate(_SPELLINGS))
        if (meaning := read_heading(name))
    }
    return tuple(named[position] for position in sorted(named) if named[position].readable)


def _value(text: str) -> str:
    """What follows the last `=` outside brackets, less any remark such as `> 0` or `(tie)`."""
    text = " ".join(text.translate(_SPELLINGS).split())
    text = re.sub(r"<([^<>]*,[^<>]*)>", r"(\1)", text.replace("->", "=").replace("=>", "="))
    text = _COMPARISON.sub("", _REMARK.sub("", text).strip())
    return _WORKING.sub("", text).strip()


def _number(text: str) -> WrittenNumber:
    with suppress(InputError):  # too many digits
        if isinstance(value := read_value(text.replace(",", ".")), Fraction):
            return WrittenNumber(text, value)
    return WrittenNumber(text)
