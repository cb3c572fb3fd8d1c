"""What students call the columns of a worked table."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

# The numbers of a row, in the order in which it is worked. "before" and "w" are the weights before
# and after the step, and o is a smooth unit's activation.
FIELDS = ("before", "x", "t", "sum", "o", "output", "Δw", "w")
WEIGHT_FIELDS = ("before", "Δw", "w")
VECTOR_FIELDS = ("x", *WEIGHT_FIELDS)
SPELT_ERROR = "t − y"  # a column of errors whose heading says which of the books' it holds
ERRORS = ("error", SPELT_ERROR)
LABELS = ("epoch", "record", "step", "iteration")  # these place a row, and are not marked
BIAS = -1  # as a subscript, so that it sorts first

_MOST_WAYS = 24  # to read one row of headings
_LONGEST = 400  # characters of a heading
_NUMBER = r"(?P<number>\d{1,4})?"
_WEIGHT = rf"(?:w?(?P<bias>b|bias|biasweight|θ|theta)|(?:w|wt|weights?|weightvector){_NUMBER})"
_BEFORE = r"(?:old|before|initial|current|previous|prev|start|starting)"
_AFTER = r"(?:new|after|updated|final|next|'|′|[tkn]\+1)"
_OCCASION = r"(?:(?:the|this)?(?:step|update|epoch|correction))?"
_ERROR = r"(?:error(?:e)?|err|e)"  # `Error (e)` loses its brackets
_PATTERNS = [
    (field, re.compile(rf"(?:{pattern})(?:r(?P<unit>\d{{1,4}}))?"))
    for field, pattern in {
        "epoch": r"epochs?|ep|pass|epoch(?:no|number)",
        "record": r"(?:record|rec|sample|pattern|example|point|row|item|instance)(?:no|number)?"
        r"|misclassified(?:point|record|sample)?",
        "step": r"steps?|k|i|#|no|nr|it|update(?:no|number)|time",
        "iteration": r"iter|iteration",  # a step, or in some books an epoch
        "x": rf"(?:x|p|inputs?|inputvector|features?)x?{_NUMBER}|(?P<bias>biasinput|xb|\+?1|-1)",
        "t": r"t|d|yd|ytrue|ytarget|label|class|truelabel"
        r"|(?:target|desired|expected|true)(?:output|y)?",
        "sum": r"a|n|s|z|v|u|yin|σ|∑|sum|net|netinput|weightedsum|activation|dotproduct"
        r"|[σ∑]?(?:w[ti]?[·.×⋅]?xi?|x[ti]?[·.×⋅]?wi?)(?:\+b)?",
        "o": r"o",
        SPELT_ERROR: rf"{_ERROR}?=?(?:(?:t|d|yd|target|desired)-(?:y|o|ŷ|out|output|actual)"
        r"|y-(?:ŷ|haty|yhat))",
        "error": rf"{_ERROR}(?:[a-zŷ]+-[a-zŷ]+)?",
        "output": r"y|ŷ|yhat|haty|ypred|yout|out|(?:actual|predicted)?output|prediction|predicted"
        r"|pred|response|(?:sign|sgn|step|f)(?:a|net|sum|yin|z)",
        "Δw": rf"(?:d|δ|∆|delta|changein|changeof){_WEIGHT}|weights?(?:change|update)s?",
        "w": rf"(?:(?P<before>{_BEFORE})|(?P<after>{_AFTER}))?{_WEIGHT}"
        rf"(?:(?P<later>{_AFTER})|(?P<earlier>{_BEFORE})|[tkn])?{_OCCASION}",
    }.items()
]

_ASIDE = re.compile(r"(?<=\w)\([nkipt]\)|\([^()]*=[^()]*\)")  # as in `y(n)` and `x (x0 = 1)`

_AMBIGUOUS = {  # headings that books use for several things
    "y": ("output", "t", "sum"),
    "a": ("sum", "output"),
    "activation": ("sum", "o"),
}


class ColumnMeaning(NamedTuple):
    """What a heading says that its column holds: one of `FIELDS` or `LABELS`, and which numbers."""

    field: str
    positions: tuple[tuple[int, int], ...] = ()  # (response unit, subscript) of each number named
    says_after: bool = False

    @property
    def is_bias(self) -> bool:
        """Whether it names the bias alone."""
        return self.positions in (((0, BIAS),), ((0, 0),))

    @property
    def is_weights(self) -> bool:
        """Whether it names weights, from before the step or after it."""
        return self.field in ("before", "w")

    @property
    def is_vector(self) -> bool:
        """Whether the heading leaves open how many numbers a cell holds, as a bare `w` does."""
        return not self.positions and self.field in VECTOR_FIELDS


Columns = dict[int, ColumnMeaning]  # by place, from 0


@lru_cache(4096)
def read_heading(heading: str) -> ColumnMeaning | None:
    """The meaning of a heading, or None if it names nothing known.

    It reads `w₁`, `Bias`, `w (old)`, `w0_r2`, `Target (t)`, `net = w·x`, and a vector's own order,
    as in `w (w1, w2, b)`.
    """
    if len(heading) > _LONGEST:
        return None
    text = _ASIDE.sub("", _folded(heading))
    if listed := re.search(r"[(\[]([^()\[\]]+[,; ][^()\[\]]+)[)\]]", text):
        parts = [part for name in re.split("[,; ]", listed[1]) if (part := _named(name))]
        if (
            len(parts) > 1
            and all(part.positions for part in parts)
            and re.search("[a-z]", listed[1])
        ):
            rest = text.replace(listed[0], "").replace("=", "")
            whole = _named(rest) or _named(f"w{rest}" if rest.strip() else "") or parts[0]
            return whole._replace(positions=tuple(part.positions[0] for part in parts))
    if found := _named(text) or _named(text := text.partition("=")[0]):
        return found
    words = re.findall(r"[^\s()\[\],]+", text)
    # A name and its symbol, as in `Net input (yin)`. The name decides, and a subscript refines it.
    name, symbol = _named("".join(words[:-1])), _named("".join(words[-1:]))
    if name and symbol and symbol.positions:
        return name._replace(positions=symbol.positions) if name.is_vector else symbol
    if name and name.field not in LABELS and (symbol or text.rstrip().endswith(")")):
        return name
    # A weight's own symbol says enough, as in `w1 neu`.
    first = _named(words[0]) if len(words) == 2 and not symbol and words[1].isalpha() else None
    return first if first and first.positions else None


def column_readings(headings: Sequence[str], *, theta_is_bias: bool) -> list[Columns]:
    """The known columns, once for each way to read a heading such as `y`, an output or a target.

    A threshold is a weight only with `theta_is_bias`.
    """
    known = {place: found for place, name in enumerate(headings) if (found := read_heading(name))}
    letters = {place: _bare(_ASIDE.sub("", headings[place])) for place in known}
    for place, letter in letters.items():
        if letter in ("θ", "theta") and not theta_is_bias:
            del known[place]
        elif place == 0 and (
            letter in ("n", "e") or (letter == "t" and "wt+1" in letters.values())
        ):
            known[place] = ColumnMeaning("step")
    choices = []
    biases = [place for place, each in known.items() if each.field == "w" and each.is_bias]
    for place, meaning in known.items():
        others = {other.field for at, other in known.items() if at != place}
        fields = _AMBIGUOUS.get(letters[place], ())
        choices.append(
            [ColumnMeaning(field) for field in fields if field not in others] or [meaning]
        )
        if len(biases) > 1 and place == biases[0]:  # it may hold the bias input
            choices[-1].append(meaning._replace(field="x"))
    ways = islice(product(*choices), _MOST_WAYS)
    return [_told_apart(dict(zip(known, chosen, strict=True))) for chosen in ways]


def _bare(text: str) -> str:
    return re.sub(r"[\s_${}\\*^()\[\]]|\.$", "", _folded(text))


def _folded(text: str) -> str:
    return re.sub("[−–]", "-", unicodedata.normalize("NFKC", text).casefold())


def _named(text: str) -> ColumnMeaning | None:
    name = re.sub(r"(new|old)(\d)$", r"\2\1", _bare(text))  # a PDF gives a superscript first
    for field, pattern in _PATTERNS:
        if match := pattern.fullmatch(name):
            found = {group: value for group, value in match.groupdict().items() if value}
            subscript = BIAS if "bias" in found else int(found.get("number", 0))
            position = int(found.get("unit", 0)), subscript
            return ColumnMeaning(
                "before" if found.keys() & {"before", "earlier"} else field,
                (position,) if found.keys() & {"bias", "number", "unit"} else (),
                says_after=bool(found.keys() & {"after", "later"}),
            )
    return None


def _told_apart(known: Columns) -> Columns:
    """Of two columns with one meaning the later counts, but earlier weights are those before."""
    places: dict[ColumnMeaning, int] = {}
    for place, meaning in reversed(known.items()):
        plain = meaning._replace(says_after=False)
        whole = places.get(ColumnMeaning("w"))  # the column of a later vector of weights
        has_later = plain in places or (whole and known[whole].says_after)
        if meaning.field == "w" and not meaning.says_after and has_later:
            known[place] = plain = plain._replace(field="before")
        places.setdefault(plain, place)
    return {place: known[place] for place in sorted(places.values())}
