"""Words and gaps turned into numbers: an input for each word, and the median for a gap."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm

import numpy as np

from marki import limits
from marki.data.labels import Label, LabelColumn, distinct, in_order, places_of, says_unknown
from marki.data.rows import Rows
from marki.data.tables.values import read_value
from marki.errors import InputWarning, quote
from marki.exact.numerals import count
from marki.exact.scaled import Array, Scaled, narrowed, widened

_MOST_LISTED = 8


def filled(rows: Rows, low: int, trained: Rows | None = None) -> Rows:
    """The rows with only numbers. A word's input is 1 where the row has the word, else `low`.

    The words and the medians are those of the `trained` rows, or else of these. A gap among words,
    or a word that was not met in training, leaves all that column's inputs low.
    """
    words = trained.words if trained is not None else _words_of(rows)
    medians = {column: _median(rows, column, trained) for column in rows.gaps}
    counts, per = _with_room(rows.values, list(medians.values()))
    notices = list(rows.notices)
    blocks = []
    for column in range(rows.width):
        if column in rows.word_cells:
            lit, strange = _one_input_a_word(rows.word_cells[column], words[column])
            blocks.append(np.array([low * per, per], counts.dtype)[lit.astype(np.intp)])
            if strange:
                notices.append(InputWarning(_about_strange_words(strange)))
            continue
        if column in rows.gaps:
            median = medians[column] * per
            counts[rows.gaps[column], column] = median if rows.values.continuous else int(median)
        blocks.append(counts[:, column : column + 1])
    if gaps := sum(int(gaps.sum()) for gaps in rows.gaps.values()):
        or_no_word = ", or with no word" if set(rows.gaps) & set(rows.word_cells) else ""
        notices.append(
            InputWarning(f"Filled {count(gaps, 'gap')} with the column's median{or_no_word}.")
        )
    whole = np.hstack(blocks)
    values = Scaled(whole if rows.values.continuous else narrowed(whole), per)
    return replace(rows, values=values, words=words, word_cells={}, gaps={}, notices=tuple(notices))


def _about_strange_words(strange: list[Label]) -> str:
    listed = ", ".join(quote(label.text) for label in strange[:_MOST_LISTED])
    if len(strange) > _MOST_LISTED:
        listed += f" and {len(strange) - _MOST_LISTED:,} more"
    return f"Not among the training rows, and so none of their column's words: {listed}."


def _words_of(rows: Rows) -> tuple[tuple[str, ...], ...]:
    if not rows.word_cells:
        return ()
    words: list[tuple[str, ...]] = [()] * rows.width
    for column, cells in rows.word_cells.items():
        found = [label.text for label in in_order(distinct(cells)) if not says_unknown(label.text)]
        words[column] = tuple(found) or ("?",)
    return tuple(words)


def _median(rows: Rows, column: int, trained: Rows | None) -> Fraction:
    """The lower of two middle values, so that filling the gaps leaves the median as it was."""
    if trained is None:
        known = rows.values[~rows.gaps[column], column]
    else:
        known = trained.values[:, trained.first_input(column)]
    if not len(known):
        return Fraction(0)
    (middle,) = Scaled(np.sort(known.counts), known.per)[[(len(known) - 1) // 2]].numbers()
    return Fraction(str(middle))


def _with_room(values: Scaled, medians: Sequence[Fraction]) -> tuple[Array, int]:
    """A copy of the counts, in a type and a unit that hold the medians too."""
    if values.continuous:
        return values.counts.copy(), 1
    finer = values.refined(lcm(values.per, *(median.denominator for median in medians)))
    largest = max([finer.largest, finer.per, *(int(abs(x) * finer.per) for x in medians)])
    return widened(finer.counts, largest).copy(), finer.per


def _one_input_a_word(cells: LabelColumn, words: Sequence[str]) -> tuple[Array, list[Label]]:
    limits.refuse_over(limits.CELLS, len(cells) * len(words), "records × words")
    labels = [Label.read(read_value(word), word) for word in words]
    strange = [x for x in distinct(cells) if x not in labels and not says_unknown(x.text)]
    return places_of(cells, labels)[:, None] == np.arange(len(words)), strange
