"""Targets as users write them: when two spellings are one label, and when a cell is no label."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self, overload
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from marki.errors import Choice, InputError, quote
from marki.exact.numerals import plain

_NEVER_A_LABEL = ("n/a", "#n/a", "nan")
_UNKNOWN = re.compile(r"\?*|#?n[/.]?a|<na>|nan|nat|null|\\n|#(div/0|ref|value|num|null)!|#name\?")
_BOOLEANS = ("true", "false")
_SIDES: dict[object, int] = {"low": -1, "-": -1, "high": 1, "+": 1}


def folded(word: str) -> str:
    """Without what only typing changes: case, spacing, a full stop and Unicode's forms."""
    word = " ".join(normalize("NFKC", word).casefold().replace("−", "-").split())
    return word.removesuffix(".") or word


def says_unknown(text: str) -> bool:
    """Whether a cell is empty, or holds a mark for a gap such as `?`, `NA` or `null`."""
    return bool(_UNKNOWN.fullmatch(folded(text)))


@dataclass(frozen=True)
class Label:
    """A target. Two are equal when their values are: `Dog` equals `dog`, and `1.0` equals `+1`."""

    value: Fraction | bool | str
    text: str  # as it is shown
    spelling: str = ""  # as it was typed, where that differs
    literal: bool = False  # its value is its very spelling, so that `AA` differs from `aa`

    @classmethod
    def of(cls, value: Fraction | bool | str, text: str) -> Self:
        """The label that was typed as `text` and read as `value`."""
        if isinstance(value, Fraction):
            return cls(value, text if text.isdigit() else plain(value), text)  # 007 stays 007
        return cls(folded(value) if isinstance(value, str) else value, text)

    @classmethod
    def read(cls, value: Fraction | bool | str | None, text: str) -> Self | None:
        """As `of`, or None for a cell that is empty, `?` or `N/A`."""
        label = None if value is None else cls.of(value, text)
        return None if label is None or label.value in _NEVER_A_LABEL else label

    def __hash__(self) -> int:
        return hash(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Label) and self.value == other.value

    def as_spelt(self) -> "Label":
        """A label that equals only those that were typed in just the same way."""
        spelling = self.spelling or self.text
        return Label(spelling, spelling, literal=True)

    @property
    def side(self) -> int:
        """−1 or +1 for words such as no and high, else 0."""
        if isinstance(self.value, bool):
            return 1 if self.value else -1
        return _SIDES.get(self.value, 0)

    @property
    def native(self) -> Fraction | int | bool | str:
        """As pandas would read it: a number, True or False, and any other word as it is."""
        if isinstance(self.value, Fraction) and self.value.denominator == 1:
            return int(self.value) if self.text == plain(self.value) else self.text
        is_word = not isinstance(self.value, Fraction) and folded(self.text) not in _BOOLEANS
        return self.text if is_word else self.value

    @property
    def reads_high(self) -> bool:
        """Whether it would be the high level, were it the only label."""
        return (self.value if isinstance(self.value, Fraction) else self.side) > 0


LabelColumn = Sequence[Label | None]  # None is a record with no label


@dataclass(frozen=True, eq=False)
class IndexedLabels(LabelColumn):
    """A column as a few labels and each row's index among them, so that work is done only once.

    Each of the `labels` is in some row, and they are in the order of their first rows.
    """

    labels: Sequence[Label | None]
    indices: NDArray[np.intp]

    @classmethod
    def of(cls, column: LabelColumn) -> "IndexedLabels":
        """Any column in this form."""
        if isinstance(column, IndexedLabels):
            return column
        # By identity, since equal labels may be spelt differently.
        return cls.by_key(np.fromiter(map(id, column), np.uintp, len(column)), column.__getitem__)

    @classmethod
    def by_key(cls, keys: NDArray[np.integer], label_of: Callable[[int], Label | None]) -> Self:
        """The column in which the rows that share a key all have `label_of` the first of them."""
        _, first_rows, indices = np.unique(keys, return_index=True, return_inverse=True)
        order = first_rows.argsort()
        return cls(list(map(label_of, first_rows[order].tolist())), order.argsort()[indices])

    def __len__(self) -> int:
        return len(self.indices)

    def __iter__(self) -> Iterator[Label | None]:
        return map(self.labels.__getitem__, self.indices.tolist())

    @overload
    def __getitem__(self, row: int) -> Label | None: ...
    @overload
    def __getitem__(self, row: slice) -> LabelColumn: ...
    def __getitem__(self, row: int | slice) -> Label | LabelColumn | None:
        if isinstance(row, slice):
            return list(self)[row]
        return self.labels[self.indices.item(row)]

    def pick(self, rows: NDArray[np.intp]) -> "IndexedLabels":
        """Only these rows."""
        indices = self.indices[rows]
        return self.by_key(indices, lambda row: self.labels[indices.item(row)])


def distinct(column: LabelColumn) -> list[Label]:
    """Each label once, in the order in which they first appear."""
    return list(dict.fromkeys(_held_labels(column)))


def in_order(labels: Collection[Label]) -> list[Label]:
    """Low first: numbers by size, then words by the alphabet. Of two, no comes before yes."""
    numbers = sorted((x for x in labels if isinstance(x.value, Fraction)), key=lambda x: x.value)
    words = [label for label in labels if not isinstance(label.value, Fraction)]
    ordered = [*numbers, *sorted(words, key=lambda label: (folded(label.text), label.text))]
    return sorted(ordered, key=lambda label: label.side) if len(ordered) == 2 else ordered


def spelt_apart(column: LabelColumn) -> LabelColumn:
    """The column, with `AA`, `Aa` and `aa` as three labels if such spellings are all it has."""
    if len(distinct(column)) == 1 and _telling_spellings(column):
        return for_each(column, Label.as_spelt)
    return column


def as_classes(column: LabelColumn, classes: Sequence[Label]) -> LabelColumn:
    """A target column with its gaps as None, and with its spellings merged or kept apart.

    `classes` are those already known, if any, and they settle every doubt: a class may then be
    called `NA`. Without them, this raises `InputError` where `A` and `a` may be two classes.
    """
    if any(label.literal for label in classes):
        column = for_each(column, Label.as_spelt)
    column = for_each(column, lambda x: None if says_unknown(x.text) and x not in classes else x)
    if classes:
        return column
    column = spelt_apart(column)
    if spellings := _telling_spellings(column):
        sizes = Counter(for_each(column, Label.as_spelt))
        # A slip of the shift key is rare. A class recurs, unless none does.
        recur = all(sizes[label.as_spelt()] > 1 for label in spellings)
        if recur or max(sizes.values()) == 1 or isinstance(spellings[0].value, Fraction):
            raise _one_class_or_two(column, spellings)
    return column


def _telling_spellings(column: LabelColumn) -> list[Label]:
    """Equal labels whose spellings may be meant to differ: `A` and `a`, or `3.1` and `3.10`."""
    by_value: dict[Label, dict[str, Label]] = {}
    for label in _held_labels(column):
        spelling = label.spelling or label.text
        is_code = isinstance(label.value, str) and len(spelling) <= 2 and spelling.isalpha()
        is_mixed = spelling not in (spelling.lower(), spelling.upper(), spelling.capitalize())
        is_mixed = is_mixed and spelling.isalpha()
        is_version = re.fullmatch(r"\d+\.\d*[1-9]0*", spelling)
        if is_code or is_mixed or is_version:
            by_value.setdefault(label, {})[spelling] = label
    return next((list(found.values()) for found in by_value.values() if len(found) > 1), [])


def _one_class_or_two(column: LabelColumn, spellings: list[Label]) -> InputError:
    readings = {"one class": column, "two classes": for_each(column, Label.as_spelt)}
    choices = [
        Choice(reading, {"records.classes": [label.text for label in in_order(distinct(labels))]})
        for reading, labels in readings.items()
    ]
    first, second = (quote(label.as_spelt().text) for label in spellings[:2])
    return InputError(f"are the labels {first} and {second} one class or two?", choices)


def for_each(column: LabelColumn, change: Callable[[Label], Label | None]) -> IndexedLabels:
    """The column with each label changed, at the cost of one call for each that it holds."""
    indexed = IndexedLabels.of(column)
    return IndexedLabels([label and change(label) for label in indexed.labels], indexed.indices)


def places_of(column: LabelColumn, labels: Iterable[Label | None]) -> NDArray[np.intp]:
    """For each row, the place of its label among these, or −1 if it has none there."""
    indexed, places = IndexedLabels.of(column), {x: place for place, x in enumerate(labels)}
    found = [places.get(label, -1) if label else -1 for label in indexed.labels]
    return np.array(found, np.intp)[indexed.indices]


def unlabelled(column: LabelColumn) -> NDArray[np.bool_]:
    """For each row, whether it has no label."""
    indexed = IndexedLabels.of(column)
    return np.array([label is None for label in indexed.labels], bool)[indexed.indices]


def _held_labels(column: LabelColumn) -> list[Label]:
    """Each spelling of each label at least once, in the order in which they first appear."""
    if isinstance(column, IndexedLabels):
        return [label for label in column.labels if label]
    # `IndexedLabels.of` would do, but its NumPy calls cost a short list a tenth of a millisecond.
    by_identity = dict(zip(map(id, column), column, strict=True))
    return [label for label in by_identity.values() if label]
