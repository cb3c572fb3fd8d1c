"""The rows of one source of records, as the user gave them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from marki.data.labels import IndexedLabels, Label, LabelColumn, distinct, unlabelled
from marki.errors import InputWarning
from marki.exact.numerals import count
from marki.exact.scaled import Array, Scaled


@dataclass(frozen=True)
class Reading:
    """What was read from a table. Columns and lines count from 1, as they stand in the file."""

    targets: list[int]
    inputs: list[int]
    left_out: list[int]
    skipped_lines: list[int]
    summary: str  # the same, in words
    lines_between: Sequence[int] = ()  # among new records, those that are blank or comments


@dataclass(frozen=True, eq=False)
class Rows:
    """Records before they reach a rig's sensors, each with its labels."""

    values: Scaled  # rows × inputs; a card's cells are 0 and 1, row by row
    labels: tuple[LabelColumn, ...]  # one list for each target column; None is unlabelled
    column_names: tuple[str, ...] = ()  # of the input columns, as the user has them
    target_names: tuple[str, ...] = ()
    layout: tuple[int, ...] = ()  # of each column of a table: input n, target −n, or 0
    shape: tuple[int, int] | None = None  # of a card
    names: Sequence[str] = ()  # of image files
    reading: Reading | None = None  # of a table
    notices: tuple[InputWarning, ...] = ()  # what was dropped or guessed on the way in
    # For each column, the words that have an input each; empty where no column holds words
    words: tuple[tuple[str, ...], ...] = ()
    yes_no: tuple[int, ...] = ()  # the columns, from 0, that were written as yes and no
    percentages: tuple[int, ...] = ()  # the columns, from 0, that were written as 28% for 0.28
    # By column, what `marki.data.filling` has still to turn into numbers. `values` has 0 there.
    word_cells: Mapping[int, LabelColumn] = field(default_factory=dict)
    gaps: Mapping[int, Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        """The number of inputs."""
        return int(self.values.counts.shape[1])

    @property
    def columns(self) -> int:
        """The number of input columns that the user gave, however many words they hold."""
        return len(self.words) or self.width

    @property
    def kind(self) -> str:
        """`20×20 cards` or `rows of 3 inputs`, for a message."""
        if self.shape:
            return f"{self.shape[0]}×{self.shape[1]} cards"
        return f"rows of {count(self.columns, 'input')}"

    @cached_property
    def classes(self) -> frozenset[Label]:
        """The different labels of all its target columns."""
        return frozenset(label for column in self.labels for label in distinct(column))

    def words_of(self, column: int) -> tuple[str, ...]:
        """Those of a column's words that have an input each."""
        return self.words[column] if self.words else ()

    def first_input(self, column: int) -> int:
        """Where a column's inputs begin, as those before it may have one for each word."""
        return sum(len(words) or 1 for words in self.words[:column]) or column

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        """A name for each input, such as `length` or `sky=sunny`. Empty if there are none."""
        if not self.words:
            return self.column_names
        names = []
        for column, words in enumerate(self.words):
            name = self.column_names[column] if self.column_names else ""
            name = name or f"column {column + 1}"
            names += [f"{name}={word}" for word in words] or [name]
        return tuple(names)

    def pick(self, rows: Sequence[int]) -> Self:
        """Only these rows, which are in rising order."""
        if len(rows) == len(self):
            return self
        index = np.array(rows, np.intp)
        return replace(
            self,
            values=self.values[index],
            word_cells={
                c: IndexedLabels.of(cells).pick(index) for c, cells in self.word_cells.items()
            },
            gaps={column: gaps[index] for column, gaps in self.gaps.items()},
            labels=tuple(IndexedLabels.of(column).pick(index) for column in self.labels),
            names=[self.names[row] for row in rows] if self.names else (),
        )

    def split(self) -> tuple[list[int], list[int]]:
        """The rows that have every label, and those that do not."""
        lacking = np.zeros(len(self), bool)
        for column in self.labels:
            lacking |= unlabelled(column)
        return np.flatnonzero(~lacking).tolist(), np.flatnonzero(lacking).tolist()
