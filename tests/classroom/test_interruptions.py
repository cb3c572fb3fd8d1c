"""`quiz` and `grade` are stopped while they write, by real signals and by a full disk.

A folder must then be wholly as it was or wholly new. `MARKI_STOPS=200` tries that many moments.
"""

import os
import random
import shutil
import signal
import sys
import time
import zipfile
from collections import Counter
from pathlib import Path

import pytest
import school

from marki import InputError, files
from marki.cli import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks, and sends signals")
STOPS = int(os.environ.get("MARKI_STOPS", 16))
CLASS = "quiz --roster roster.csv -o out/quiz"
COMMANDS = (
    f"{CLASS} --seed 2 --force",
    f"{CLASS} --seed 1".replace("roster.csv", "longer.csv"),
    "quiz --count 4 --no-plots -o out/quiz --force",
    "grade out/quiz in.zip --feedback out/back --format html -o out/g.csv --force",
)
WAYS = ("SIGINT", "SIGTERM", "SIGKILL", "a full disk")


def contents(folder):
    """A workbook holds the time of its making, so it is given by its cells."""
    found = {}
    for path in filter(Path.is_file, Path(folder).rglob("*")):
        found[path] = path.read_bytes()
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                found[path] = book.read("xl/sharedStrings.xml")
    return found


def state():
    return [contents("out/quiz"), contents("out/back"), Path("out/g.csv").read_bytes()]


def started(line, most_bytes=None):
    """The command in a process of its own, once that has begun to write, or has ended."""
    import resource

    reading, writing = os.pipe()
    if not (pid := os.fork()):
        status = 1
        try:
            try:
                sys.addaudithook(lambda event, what: tell_of_draft(writing, event, what))
                if most_bytes:
                    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
                signal.signal(signal.SIGINT, signal.default_int_handler)
                sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
                sys.argv = ["marki", *line.split()]
                main()
            except SystemExit as ended:
                status = ended.code or 0
                signal.signal(signal.SIGINT, signal.SIG_IGN)
        except KeyboardInterrupt:  # it came as the command was ending
            status = 130
        finally:
            os._exit(status)
    os.close(writing)
    os.read(reading, 1)
    return pid, reading


def tell_of_draft(pipe, event, what):
    if event in ("open", "os.mkdir") and Path(str(what[0])).name.startswith(".marki-"):
        os.write(pipe, b".")


def ended(pid, pipe):
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    os.close(pipe)
    return status


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_stop_at_any_moment_leaves_the_old_folder_or_the_new(cli):
    school.write_roster(Path("roster.csv"), 3)
    school.write_roster(Path("longer.csv"), 6)
    cli(*CLASS.split(), "--seed", 1)
    shutil.make_archive("in", "zip", "out/quiz/teacher/keys")
    cli("grade", "out/quiz", "roster.csv", "--feedback", "out/back", "-o", "out/g.csv")
    for path in ("out/quiz/notes.txt", "out/quiz/students/read me.txt", "out/back/notes.txt"):
        Path(path).write_text("mine")
    shutil.copytree("out", "original")
    old, new, seconds = state(), {}, {}

    def reset():
        shutil.rmtree("out")
        shutil.copytree("original", "out")

    for line in COMMANDS:
        process, start = started(line), time.perf_counter()
        assert ended(*process) == 0
        seconds[line], new[line] = time.perf_counter() - start, state()
        assert new[line] != old
        reset()

    rng, seen = random.Random(1), Counter()
    for number in range(STOPS):
        line, way = COMMANDS[number % 4], WAYS[number // 4 % 4]
        if way in signal.Signals.__members__:  # mostly early, as the last of the time is the exit
            process = started(line)
            time.sleep(rng.random() ** 2 * seconds[line])
            os.kill(process[0], signal.Signals[way])
        else:
            process = started(line, most_bytes=rng.randrange(1, 4000))
        status = ended(*process)
        seen["moved aside"] += not (Path("out/quiz").exists() and Path("out/back").exists())
        if way == "SIGKILL":  # as the next command would
            files.restore_folder(Path("out/quiz"))
            files.restore_folder(Path("out/back"))
        else:
            assert not list(Path("out").rglob(".*"))
        now = state()
        assert all(part in whole for part, *whole in zip(now, old, new[line], strict=True))
        # click ends with 1 if Ctrl-C comes just after the command has returned.
        assert status != 1 or (way, now) == ("SIGINT", new[line])
        assert status != 0 or now == new[line]
        assert status != 2 or now == old
        seen[way, "finished" if status == 0 else "old" if now == old else "new"] += 1
        reset()
    print(*seen.items(), sep="\n")
    assert seen["a full disk", "old"]


@pytest.mark.parametrize("folder", [Path("quiz"), Path()])
def test_a_failure_at_each_rename_is_undone(cli, monkeypatch, folder):
    files.change_folder(folder, {folder / "a": b"old", folder / "in/b": b"old"})
    (folder / "a").chmod(0o600)
    (folder / "in").chmod(0o750)
    old, rename, left = contents("."), Path.rename, 0

    def failing(source, target):
        nonlocal left
        left -= 1
        if left == -1:
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", failing)
    for moment in range(2 if folder.name else 4):
        left = moment
        with pytest.raises(KeyboardInterrupt):
            files.change_folder(
                folder, {folder / "a": b"new", folder / "c": b"c"}, [folder / "in/b"]
            )
        assert contents(".") == old
    files.change_folder(folder, {folder / "a": b"new"}, [folder / "in/b"])
    assert contents(".") == {folder / "a": b"new"}
    assert [(folder / name).stat().st_mode & 0o777 for name in ("a", "in")] == [0o600, 0o750]


def test_a_disk_without_links_has_its_files_moved_in(cli, monkeypatch):
    def refusing(*_):
        raise PermissionError

    Path("quiz").mkdir()
    Path("quiz/notes").write_text("mine")
    monkeypatch.setattr(os, "link", refusing)
    files.change_folder(Path("quiz"), {Path("quiz/a"): b"new"})
    assert contents(".") == {Path("quiz/notes"): b"mine", Path("quiz/a"): b"new"}
    monkeypatch.setattr(Path, "rename", refusing)
    with pytest.raises(InputError, match="Cannot write quiz"):
        files.change_folder(Path("quiz"), {Path("quiz/a"): b"newer"})
    assert contents(".") == {Path("quiz/notes"): b"mine", Path("quiz/a"): b"new"}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_quiz_that_was_killed_between_its_two_renames_is_put_back(cli):
    school.write_roster(Path("roster.csv"), 2)
    cli(*CLASS.split())
    old = contents("out/quiz")

    def kill(event, what):
        if event == "os.rename" and Path(what[0]).name == "new":
            os.kill(os.getpid(), signal.SIGKILL)

    if not (pid := os.fork()):
        try:
            sys.addaudithook(kill)
            cli(*CLASS.split(), "--force")
        finally:
            os._exit(1)
    os.waitpid(pid, 0)
    assert not Path("out/quiz").exists()
    assert "already has an exercise" in cli(*CLASS.split()).err
    assert contents("out/quiz") == old
