"""`marki quiz`: write exercises and their key, on one sheet or one for each student."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from marki import limits
from marki.classroom.setting import one_sheet
from marki.classroom.setting.class_list import ClassList
from marki.classroom.setting.exercise import KINDS, Difficulty, Exercise
from marki.classroom.setting.folder import STUDENTS_FOLDER, ClassQuiz
from marki.classroom.setting.random_exercises import exercises
from marki.classroom.setting.roster import read_roster
from marki.classroom.setting.setter import QuizSetter
from marki.cli.folders import name_others, write_all
from marki.cli.options import FILE, format_option, input_paths, scenario_options
from marki.cli.output import notice, progress
from marki.errors import InputError, first_of
from marki.exact.numerals import count
from marki.files import restore_folder
from marki.report import page
from marki.runs.setup import set_up

_REMEDY = "Choose another folder with --output, or replace it with --force."


@click.command("quiz")
@click.argument("scenario", default="or")
@click.option(
    "--roster",
    type=FILE,
    help="A table with an id column. Each student gets a workbook with an exercise of their own.",
)
@click.option("--id-column", metavar="COLUMN", help="The roster's ids, by name or number.")
@click.option("--name-column", metavar="A,B,…", help="The roster's names, or none.")
@click.option(
    "--count",
    "amount",
    type=click.IntRange(1, limits.EXERCISES),
    default=5,
    show_default=True,
    help="The number of exercises.",
)
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(KINDS, case_sensitive=False),
    multiple=True,
    default=["run"],
    help='A full run (the default), one step, or "does it stop?". Repeat it to take turns.',
)
@click.option(
    "--corrections",
    type=click.IntRange(0, limits.EXERCISE_CORRECTIONS),
    help="Exactly this many in each run. Otherwise 2 to 8.",
)
@click.option("--tie/--no-tie", default=None, help="Whether a sum lands on the threshold.")
@click.option("--cycles/--no-cycles", default=None, help="Whether the run repeats for ever.")
@format_option(*page.FORMATS)
@click.option("--title", default="Perceptron exercises", show_default=True)
@click.option("--no-plots", is_flag=True, help="Leave the boundary plots out of the key.")
@click.option("-o", "--output", type=FILE, default="quiz", show_default=True, help="The folder.")
@click.option("--force", is_flag=True, help="Replace the quiz that is in the folder.")
@scenario_options
def command(
    scenario: str,
    settings: dict[str, Any],
    roster: Path | None,
    id_column: str | None,
    name_column: str | None,
    amount: int,
    kinds: tuple[str, ...],
    style: str,
    title: str,
    no_plots: bool,
    output: Path,
    force: bool,
    **difficulty: Any,
) -> None:
    """Write exercises: a sheet, its key, and each exercise's scenario file.

    SCENARIO gives the course's conventions, from its [unit] and [training] tables.
    The subfolder `students` is the one to hand out: it holds no answers.

    With --roster, all the exercises take the same work, and `marki grade` marks what comes back.
    Run it again with a longer roster to add a student. The others keep their exercises.
    """
    if {"epochs", "steps"} & set(settings):
        raise InputError("An exercise's length follows from --kind and --corrections. Use those.")
    restore_folder(output)
    handouts = output / STUDENTS_FOLDER
    for folder in (output, handouts):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file, where a folder must go. Change --output.")
    encoding = settings.pop("encoding", None) if roster else None
    setup = set_up(scenario, settings, deck=False, may_prepare=False)
    course, inputs = setup.problem.scenario, input_paths(scenario, setup)
    wanted = Difficulty(**difficulty)
    if roster:
        if _given("amount"):
            raise InputError("The roster says how many exercises there are. Leave out --count.")
        if len(set(kinds)) > 1:
            raise InputError("A class's exercises are equally hard, so give only one --kind.")
        setter = QuizSetter(output, course, title, kinds[0], wanted, afresh=force)
        students = read_roster(
            ClassList(roster, encoding), setter.quiz.students, id_column, name_column
        )
        with progress("Exercises", lambda: (len(setter.exercises), len(setter.quiz.students))):
            setter.enrol(students)
        _write_for_class(setter, style if _given("style") else None, [*inputs, roster], force=force)
        if dropped := len(setter.quiz.students) - len(students):
            notice(f"The quiz also keeps {count(dropped, 'student')} whom this roster lacks.")
        return
    if id_column or name_column:
        raise InputError("--id-column and --name-column name a roster's columns. Give --roster.")
    quiz: list[Exercise] = []
    files: dict[Path, bytes] = {}
    with progress("Exercises", lambda: (len(quiz), amount)):
        quiz.extend(exercises(course, amount, kinds, wanted))
    with progress("Files", lambda: (len(files), one_sheet.file_count(amount, plots=not no_plots))):
        made = one_sheet.files(quiz, title, style, plots=not no_plots)
        files.update((output / name, data) for name, data in made)
    write_all(
        output,
        files,
        inputs,
        replaceable=files if force else (),
        remedy=_REMEDY,
        outdated=_old_quiz(output) if force else (),
    )
    name_others(handouts, files)
    sheet, key, *_ = files
    notice(
        f"Wrote {count(amount, 'exercise')}: {sheet}, {key} and a scenario file for each.",
        f"Hand out only {handouts}. The files named key hold the answers.",
    )
    if style == "latex":
        notice(f"Compile them with {page.latex_engine(title)}, from inside {output}.")


def _given(parameter: str) -> bool:
    source = click.get_current_context().get_parameter_source(parameter)
    return source != ParameterSource.DEFAULT


def _old_quiz(folder: Path) -> list[Path]:
    """The files of any quiz that is in the folder, whether for a class or on one sheet."""
    paths = list(one_sheet.paths(folder))
    with suppress(InputError):  # there is no class's quiz, or nothing says which files it had
        paths += ClassQuiz.read(folder).paths()
    return paths


def _write_for_class(
    setter: QuizSetter, style: str | None, inputs: list[Path], *, force: bool
) -> None:
    """Write the files that a class's quiz lacks, and say what was done."""
    quiz, folder = setter.quiz, setter.quiz.folder
    with progress("Students", lambda: (setter.done, len(quiz.students))):
        files = dict(setter.files(style))
    index, handouts = quiz.index_path(folder), folder / STUDENTS_FOLDER
    own = [index, *(path for path in files if path.stem in setter.renamed)]
    write_all(
        folder,
        files,
        inputs,
        replaceable=files if force else own,
        # --force would replace the whole quiz, so it is no way to add a student past a stray file.
        remedy="Move it away." if setter.is_begun else _REMEDY,
        outdated=_old_quiz(folder) if force else (),
    )
    added = count(len(setter.new), "student")
    if not setter.is_begun:
        workload = setter.exercises[setter.new[0]].workload
        notice(f"Wrote an exercise for each of {added}, with {workload}.")
    elif setter.new:
        notice(f"Added {added}: {first_of(setter.new, 5)}. The others keep their exercises.")
    else:
        notice(f"Every student already has an exercise in {folder}, and keeps it.")
        notice("For a new quiz, choose another folder with --output.")
    if setter.renamed:
        notice(f"Corrected the name on the sheets of {first_of(setter.renamed, 5)}.")
    notice(f"Hand out only {handouts}. Keep {index.parent}: `marki grade` marks from it.")
    name_others(handouts, set(quiz.paths()))
    if style == "latex":
        texts = [quiz.title, *(each.id + each.name for each in quiz.students.values())]
        notice(f"Compile the sheets with {page.latex_engine(''.join(texts))}.")
