"""A quiz on one sheet, as files: the sheet, its key, and each exercise's scenario and plot."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from marki.classroom.setting.exercise import Exercise
from marki.classroom.setting.folder import STUDENTS_FOLDER
from marki.classroom.setting.questions import answer, blank_table, records_grid, rules, task
from marki.report.document import Block, Heading, Lines
from marki.report.page import FORMATS, page

_HANDOUT = re.compile(r"sheet\.(md|tex|html)|exercise-\d+\.toml")


def files(
    quiz: Sequence[Exercise], title: str, style: str, *, plots: bool
) -> Iterator[tuple[str, bytes]]:
    """The path and the content of each file, starting with the sheet and the key.

    Only the files named `key…` hold answers. The others are copied into `STUDENTS_FOLDER`.
    """
    numbered = {f"{number:02}": exercise for number, exercise in enumerate(quiz, 1)}
    opening = [Lines(rules(quiz[0]))]
    answers = (
        answer(exercise, f"key-{number}.png" if plots else None)
        for number, exercise in numbered.items()
    )
    suffix = FORMATS[style].suffix
    handouts = {f"sheet{suffix}": page(title, [opening, *map(_question, quiz)], style).encode()}
    yield from handouts.items()
    yield f"key{suffix}", page(f"{title}: key", [opening, *answers], style).encode()
    for number, exercise in numbered.items():
        name = f"exercise-{number}.toml"
        handouts[name] = exercise.scenario_file().encode()
        yield name, handouts[name]
        yield f"key-{number}.toml", exercise.key_file().encode()
        if plots:
            yield f"key-{number}.png", _plot(exercise)
    for name, content in handouts.items():
        yield f"{STUDENTS_FOLDER}/{name}", content


def paths(folder: Path) -> Iterator[Path]:
    """The files of the quiz that is in a folder. A handout is the quiz's only if it has a key."""
    for handout in (folder / STUDENTS_FOLDER).glob("*"):
        key = folder / re.sub("^(sheet|exercise)", "key", handout.name)
        if _HANDOUT.fullmatch(handout.name) and key.exists():
            yield from (handout, folder / handout.name, key)
            if key.suffix == ".toml":
                yield key.with_suffix(".png")


def file_count(exercises: int, *, plots: bool) -> int:
    """How many files `files` gives for a quiz of this length."""
    return 3 + exercises * (4 if plots else 3)


def _question(exercise: Exercise) -> Iterator[Block]:
    yield Heading(exercise.problem.scenario.title)
    yield Lines([task(exercise)])
    yield records_grid(exercise)
    yield blank_table(exercise, exercise.blank_rows)


def _plot(exercise: Exercise) -> bytes:
    from marki.charts.plots import charts_of, laid_out

    return laid_out(charts_of(exercise.run, ["boundary"])[:1], side=2.4).png(200)
