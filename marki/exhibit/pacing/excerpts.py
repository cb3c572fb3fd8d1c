"""Which steps of a long run are worth seeing, when there is time for only a few.

An excerpt is a range of steps, counted from 0, that are played without a break.
"""

from collections.abc import Iterator, Sequence

_OPENING = _AFTER_DAMAGE = 3  # records
_SHORTEST, _LONGEST = 2, 8  # records in any other excerpt
_RECORDS_TO_LENGTHEN = 12  # for each so many that there is time for, excerpts grow by one
# 1/2, 1/4, 3/4, 1/8, 3/8 and so on, so that the first few are always evenly spread
_SHARES = [odd / 2**halvings for halvings in range(1, 11) for odd in range(1, 2**halvings, 2)]


def excerpts(
    whole: range, corrections: Sequence[int], damage: Sequence[int], *, room: float, cut: float
) -> list[range]:
    """Excerpts in order, which begin and end as the `whole` does, with gaps between them.

    `corrections` are the steps that turn a knob, and `damage` those before which units die. There
    is `room` for so many records, and a gap costs as much as `cut` of them. The first record, the
    last, and the one after any damage are chosen even if there is no room.
    """
    chosen = _joined([range(step, step + 1) for step in (whole[0], whole[-1], *damage)], cut)
    size = min(max(int(room / _RECORDS_TO_LENGTHEN), _SHORTEST), _LONGEST)
    for first, steps in _candidates(whole, corrections, damage, size):
        wanted = range(max(first, whole.start), min(first + steps, whole.stop))
        more = _joined([*chosen, wanted], cut)
        if sum(map(len, more)) + cut * (len(more) - 1) <= room:
            chosen = more
    return chosen


def _candidates(
    whole: range, corrections: Sequence[int], damage: Sequence[int], size: int
) -> Iterator[tuple[int, int]]:
    """The first step and the length of excerpts that would be good to have, the best first."""
    yield from ((first, 1) for first in corrections[:1])
    for step in damage:
        yield step - 1, 2  # from the last record of the sound machine
        yield next((mending for mending in corrections if mending >= step), step), 1
    yield whole.start, _OPENING
    yield from ((last, 1) for last in corrections[-1:])
    yield from ((step, _AFTER_DAMAGE) for step in damage)
    yield whole.stop - size, size
    for steps in filter(None, (corrections, whole)):
        for share in _SHARES:
            yield steps[int(share * len(steps))] - (size - 1) // 2, size


def _joined(parts: Sequence[range], cut: float) -> list[range]:
    """In order, and as one wherever the gap would take about as long to skip as to play."""
    joined: list[range] = []
    for part in sorted(parts, key=lambda part: part.start):
        if joined and part.start - joined[-1].stop <= cut + 1:
            joined[-1] = range(joined[-1].start, max(joined[-1].stop, part.stop))
        else:
            joined.append(part)
    return joined
