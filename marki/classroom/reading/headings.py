"""What students call the columns of a worked table."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

# The numbers of a row, in the order in which it is worked. "before" and "w" are the weights before
# and after the step, and o is a smooth unit's activation.
FIELDS = ("before", "x", "t", "sum", "o", "output", "Δw", "w")
WEIGHT_FIELDS = ("before", "Δw", "w")
VECTOR_FIELDS = ("x", *WEIGHT_FIELDS)
LABELS = ("epoch", "record", "step")  # these place a row, and are not marked
BIAS = -1  # as a subscript, so that it sorts first

_LONGEST = 400  # characters of a heading
_NUMBER = r"(?P<number>\d{1,4})?"
_WEIGHT = rf"(?:w?(?P<bias>b|bias|biasweight|θ|theta)|(?:w|wt|weights?|weightvector){_NUMBER})"
_BEFORE = r"(?:old|before|initial|current|previous|prev|start|starting)"
_AFTER = r"(?:new|after|updated|final|next|'|′|[tkn]\+1)"
_OCCASION = r"(?:(?:the|this)?(?:step|update|epoch|correction))?"
_PATTERNS = [
    (field, re.compile(rf"(?:{pattern})(?:r(?P<unit>\d{{1,4}}))?"))
    for field, pattern in {
        "epoch": r"epochs?|ep|pass|epoch(?:no|number)",
        "record": r"(?:record|rec|sample|pattern|example|point|row|item|instance)(?:no|number)?"
        r"|misclassified(?:point|record|sample)?",
        "step": r"steps?|k|i|#|no|nr|iter|iteration|it|update(?:no|number)|time",
        "x": rf"(?:x|p|inputs?|inputvector|features?)x?{_NUMBER}|(?P<bias>biasinput|xb|\+?1|-1)",
        "t": r"t|d|yd|ytrue|label|class|truelabel|(?:target|desired|expected|true)(?:output|y)?",
        "sum": r"a|n|s|z|v|u|yin|σ|∑|sum|net|netinput|weightedsum|activation|dotproduct"
        r"|[σ∑]?(?:w[ti]?[·.×⋅]?xi?|x[ti]?[·.×⋅]?wi?)(?:\+b)?",
        "o": r"o",
        "output": r"y|ŷ|yhat|haty|ypred|yout|out|(?:actual|predicted)?output|prediction|predicted"
        r"|pred|response|(?:sign|sgn|step|f)(?:a|net|sum|yin|z)",
        "Δw": rf"(?:d|δ|∆|delta|changein|changeof){_WEIGHT}|weight(?:change|update)s?",
        "w": rf"(?:(?P<before>{_BEFORE})|(?P<after>{_AFTER}))?{_WEIGHT}"
        rf"(?:(?P<later>{_AFTER})|(?P<earlier>{_BEFORE})|[tkn])?{_OCCASION}",
    }.items()
]

_SPACED_NAMES = re.compile(r"(?<=[(\[])(?:[wx]_?\d+|b|bias|1)(?: (?:[wx]_?\d+|b|bias|1))+(?=[)\]])")
_T_MINUS_Y = r"(?:t|d|yd|target|desired)-(?:y|o|ŷ|out|output|actual)|y-(?:ŷ|haty|yhat)"
_ERROR_NAME = r"(?:error(?:e)?|err|e)"  # `Error (e)` loses its brackets
_ERROR = re.compile(rf"{_ERROR_NAME}(?:=.*|[a-zŷ]+-[a-zŷ]+)?|{_T_MINUS_Y}")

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
    text = _folded(heading)
    text = _SPACED_NAMES.sub(lambda names: ",".join(names[0].split()), text)
    if listed := re.search(r"[(\[]([^()\[\]]+[,;][^()\[\]]+)[)\]]", text):
        parts = [part for name in re.split("[,;]", listed[1]) if (part := _named(name))]
        if parts and all(part.positions for part in parts) and re.search("[a-z]", listed[1]):
            rest = text.replace(listed[0], "").replace("=", "")
            whole = _named(rest) or _named(f"w{rest}" if rest.strip() else "") or parts[0]
            return whole._replace(positions=tuple(part.positions[0] for part in parts))
    text = text.partition("=")[0]
    words = re.findall(r"[^\s()\[\],]+", text)
    if found := _named(text):
        return found
    # A name and its symbol, as in `Net input (yin)`. The name decides, and a subscript refines it.
    name, symbol = _named("".join(words[:-1])), _named("".join(words[-1:]))
    if symbol and words[:-1] == ["y"] and symbol.field in FIELDS:
        return symbol  # `y (target)`
    if name and symbol and name.is_vector and symbol.positions:
        return name._replace(positions=symbol.positions)
    if name and name.field not in LABELS and (symbol or text.rstrip().endswith(")")):
        return name
    return None


def column_readings(headings: Sequence[str], *, theta_is_bias: bool) -> list[Columns]:
    """The known columns, once for each way to read a heading such as `y`, an output or a target.

    A threshold is a weight only with `theta_is_bias`.
    """
    known = {place: found for place, name in enumerate(headings) if (found := read_heading(name))}
    letters = {place: _bare(headings[place]) for place in known}
    for place, letter in letters.items():
        if letter in ("θ", "theta") and not theta_is_bias:
            del known[place]
        elif place == 0 and (letter == "n" or (letter == "t" and "wt+1" in letters.values())):
            known[place] = ColumnMeaning("step")
    _find_bias_input(known)
    _find_weights_before(known)
    last_with = {letters[place]: place for place in known}
    choices = []
    for place, meaning in known.items():
        others = {other.field for at, other in known.items() if at != place}
        fields = _AMBIGUOUS.get(letters[place], ())
        free = [ColumnMeaning(field) for field in fields if field not in others]
        choices.append(free if free and last_with[letters[place]] == place else [meaning])
    return [_without_repeats(dict(zip(known, chosen, strict=True))) for chosen in product(*choices)]


def error_column(headings: Sequence[str]) -> int | None:
    """The place of the last column of errors, if any. An `e` before the working may be an epoch."""
    found, follows_working = None, False
    for place, heading in enumerate(headings):
        if _ERROR.fullmatch(name := _bare(heading[:_LONGEST])) and (follows_working or name != "e"):
            found = place
        follows_working |= bool((meaning := read_heading(heading)) and meaning.field in FIELDS)
    return found


def says_t_minus_y(heading: str) -> bool:
    """Whether a heading spells its error out as the target less the output."""
    return bool(re.fullmatch(rf"{_ERROR_NAME}?=?(?:{_T_MINUS_Y})", _bare(heading)))


def _bare(text: str) -> str:
    return re.sub(r"[\s_${}\\*^()\[\]]|\.$", "", _folded(text))


def _folded(text: str) -> str:
    return re.sub("[−–]", "-", unicodedata.normalize("NFKC", text).casefold())


def _named(text: str) -> ColumnMeaning | None:
    name = _bare(text)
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


def _find_bias_input(known: Columns) -> None:
    """A column `bias` beside the inputs holds x₀, if the weights have a bias of their own."""
    biases = [
        place
        for place, meaning in known.items()
        if meaning.field == "w" and meaning.positions in (((0, BIAS),), ((0, 0),))
    ]
    if len(biases) < 2 or known[biases[0]].positions != ((0, BIAS),):
        return
    beside = {known[at].field for at in (biases[0] - 1, biases[0] + 1) if at in known}
    times = [meaning.positions for meaning in known.values() if meaning.field == "w"]
    if "x" in beside and len(biases) > max(times.count(((0, 1),)), times.count(())):
        known[biases[0]] = ColumnMeaning("x", ((0, BIAS),))


def _find_weights_before(known: Columns) -> None:
    """Where the weights come twice, they are first those before the step, then those after."""
    weights = [place for place, meaning in known.items() if meaning.field == "w"]
    for place in weights:
        meaning, later = known[place], [known[at] for at in weights if at > place]
        same = any(other.positions == meaning.positions for other in later)
        spelt_otherwise = any(other.says_after and other.is_vector for other in later)
        if not meaning.says_after and (same or spelt_otherwise):
            known[place] = meaning._replace(field="before")


def _without_repeats(known: Columns) -> Columns:
    """Of two columns with one meaning, the later counts."""
    places = {(meaning.field, meaning.positions): place for place, meaning in known.items()}
    return {place: known[place] for place in sorted(places.values())}
