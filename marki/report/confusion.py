"""How often each class got each answer, as a table that is narrow enough to read."""

from collections import Counter
from collections.abc import Iterator, Mapping

from marki.errors import cut_short
from marki.report.document import Block, Grid, Lines, as_text

_WIDEST = 150  # characters, which hold the 26 letters
_LISTED_MISTAKES = 10
_LONGEST_NAME = 50


def confusion_table(confusion: Mapping[str, Mapping[str, int]]) -> Iterator[Block]:
    """Every class against every answer or, if that is too wide, the commonest mistakes."""
    given = {answer for answers in confusion.values() for answer in answers}
    columns = [*confusion, *sorted(given - set(confusion))]
    if len(columns) < _WIDEST:  # or even laying it out would be slow
        rows = [[true, *(str(row.get(c, "·")) for c in columns)] for true, row in confusion.items()]
        grid = Grid(["class → answer", *columns], rows)
        if max(map(len, as_text(grid))) <= _WIDEST:
            yield grid
            return
    cells = (((true, answer), n) for true, row in confusion.items() for answer, n in row.items())
    mistakes = Counter({pair: times for pair, times in cells if pair[0] != pair[1]})
    if not mistakes:
        return
    listed = mistakes.most_common(_LISTED_MISTAKES)
    which = "The mistakes" if len(listed) == len(mistakes) else "The commonest mistakes"
    yield Lines([f"The confusion table is too wide to print, but --format json has it. {which}:"])
    rows = [
        [cut_short(true, _LONGEST_NAME), cut_short(answer, _LONGEST_NAME), f"{times:,}"]
        for (true, answer), times in listed
    ]
    yield Grid(["class", "answer", "records"], rows)
