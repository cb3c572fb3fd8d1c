"""Which records of a long run are worth seeing, when there is time for only a few."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from marki.exact.scaled import Array

Highlight = Literal["start", "correction", "last correction", "damage", "end", "later"]

_OPENING = 3  # records
_AFTER_DAMAGE = 3
_SHORTEST, _LONGEST = 2, 8  # records in any other excerpt
_RECORDS_TO_LENGTHEN = 12  # for each so many that there is time for, excerpts grow by one
# 1/2, 1/4, 3/4, 1/8, 3/8 and so on, so that the first few are always evenly spread
_SHARES = [odd / 2**halvings for halvings in range(1, 11) for odd in range(1, 2**halvings, 2)]


class Excerpt(NamedTuple):
    """The steps after `after` up to `last`, which are played without a break, and the reason."""

    after: int
    last: int
    highlight: Highlight


class Cut(NamedTuple):
    """How many records are being left out, and what they give way to."""

    records: int
    towards: Highlight


def chosen(
    whole: Excerpt, corrections: Array, damage: Sequence[int], *, room: float, cut: float
) -> list[Excerpt]:
    """Excerpts in order, which begin and end as the `whole` does, with gaps between them.

    `corrections` are the steps that turn a knob, and `damage` those after which units die. There is
    `room` for so many records, and a gap costs as much as `cut` of them. The first record, the
    last, and the one after any damage are chosen even if there is no room.
    """
    start, end = whole.after, whole.last
    excerpts = [Excerpt(start, start + 1, "start"), Excerpt(end - 1, end, "end")]
    excerpts = _joined([*excerpts, *(Excerpt(step, step + 1, "damage") for step in damage)], cut)
    size = min(max(int(room / _RECORDS_TO_LENGTHEN), _SHORTEST), _LONGEST)
    for after, last, highlight in _candidates(whole, corrections, damage, size):
        more = _joined([*excerpts, Excerpt(max(after, start), min(last, end), highlight)], cut)
        if sum(each.last - each.after for each in more) + cut * (len(more) - 1) <= room:
            excerpts = more
    return excerpts


def _candidates(
    whole: Excerpt, corrections: Array, damage: Sequence[int], size: int
) -> Iterator[Excerpt]:
    """Excerpts that would be good to have, the best first. They may overlap."""

    def only(step: int, highlight: Highlight) -> Excerpt:
        return Excerpt(int(step) - 1, int(step), highlight)

    def around(step: int, highlight: Highlight) -> Excerpt:
        return Excerpt(step - 1 - (size - 1) // 2, step + size // 2, highlight)

    start, end = whole.after, whole.last
    if len(corrections):
        yield only(corrections[0], "correction")
    for step in damage:
        yield Excerpt(step - 1, step + 1, "damage")  # the last record of the sound machine
        if len(mending := corrections[corrections > step]):
            yield only(mending[0], "correction")
    yield Excerpt(start, start + _OPENING, "start")
    if len(corrections):
        yield only(corrections[-1], "last correction")
    yield from (Excerpt(step, step + _AFTER_DAMAGE, "damage") for step in damage)
    yield Excerpt(end - size, end, "end")
    if len(corrections):
        for share in _SHARES:
            yield around(int(corrections[int(share * len(corrections))]), "correction")
    for share in _SHARES:
        yield around(start + 1 + int(share * (end - start)), "later")


def _joined(excerpts: Sequence[Excerpt], cut: float) -> list[Excerpt]:
    """In order, and as one wherever the gap would take about as long to skip as to play."""
    rank: list[Highlight] = ["damage", "end", "last correction", "correction", "later", "start"]
    first, *others = sorted(excerpts)
    joined = [first]
    for excerpt in others:
        before = joined[-1]
        if excerpt.after - before.last <= cut + 1:
            highlight = min(before.highlight, excerpt.highlight, key=rank.index)
            joined[-1] = Excerpt(before.after, max(before.last, excerpt.last), highlight)
        else:
            joined.append(excerpt)
    return joined
