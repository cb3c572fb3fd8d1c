"""The commands, their formats, and what happens when the world goes wrong around them."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import marki
from marki.cli.signals import raising_terminated
from marki.errors import Terminated

MARKI = [sys.executable, "-m", "marki"]
HOSTILE = "x$_1,[red]b,kind\n1,2,=1+1\n3,1,a|b<i>&%\n2,2,?\n"


def test_the_default_table_is_the_one_that_students_write(cli):
    lines = [" ".join(line.split()) for line in cli("run", "or").out.splitlines()]
    assert lines[2:5] == [
        "Rule hebbian: Δw = η·t·x on a mistake, η = 0.5.",
        "Levels −1 and +1; a sum of 0 gives 0 (undecided); x₀ = 1; table order.",
        "Start: w = (0, 0, 0).",
    ]
    assert lines[6] == "epoch record x t sum output Δw w after"
    assert lines[9] == "1 2 (1, −1, 1) +1 −0.5 −1 (0.5, −0.5, 0.5) (0, 0, 1)"
    assert lines[-4:-1] == [
        "Settled after 3 corrections: epoch 2 called for none.",
        "Weights: (0.5, 0.5, 0.5)",
        "Boundary: 0.5 + 0.5·x₁ + 0.5·x₂ = 0",
    ]


@pytest.mark.parametrize("engine", ["machine", "numeric"])
def test_json_has_the_fixed_names_and_exact_decimals(cli, engine):
    report = json.loads(cli("run", "or", "--format", "json", "--engine", engine).out)
    fixed = {"verdict": "settled", "epochs": 2, "corrections": 3, "wrong_now": 0, "period": None}
    assert report.items() >= (fixed | {"weights": [[0.5] * 3], "test_accuracy": None}).items()
    assert report["steps"][0] == {
        "epoch": 1,
        "record": 1,
        "sums": [0],
        "outputs": [0],
        "targets": [-1],
        "weights": [[-0.5, 0.5, 0.5]],
    }
    tenths = cli("run", "forced", "--rate=0.1", "--steps=7", "--format=json", "--summary").out
    assert "[[0.3, 0.3, 0.3]]" in tenths
    thirds = cli("run", "or", "--rate", "1/3", "--format", "json", "--summary").out
    assert "0.33333333333333333," in thirds
    assert "steps" not in json.loads(thirds)
    assert "Weights: (1/3, 1/3, 1/3)" in cli("run", "or", "--rate", "1/3").out


def test_csv_has_a_column_for_each_number(cli):
    assert cli("run", "or", "--format", "csv").out.splitlines()[:2] == [
        "epoch,record,x0,x1,x2,t,sum,output,dw0,dw1,dw2,w0,w1,w2",
        "1,1,1,-1,-1,-1,0,0,-0.5,0.5,0.5,-0.5,0.5,0.5",
    ]


@pytest.mark.parametrize("name", ["two-gates", "sigmoid", "oja", "e-or-x", "and-no-bias"])
def test_every_format_is_whole_for_every_kind_of_machine(cli, name):
    steps = len(marki.run(name).steps)
    rows = list(csv.reader(cli("run", name, "--format", "csv").out.splitlines()))
    assert (len(rows), len(set(map(len, rows)))) == (steps + 1, 1)
    assert len(json.loads(cli("run", name, "--format", "json").out)["steps"]) == steps
    page = MarkdownIt("js-default").render(cli("run", name, "--format", "markdown").out)
    assert page.split("</table>")[0].count("<tr>") == steps + 1
    assert cli("run", name, "--format", "latex").out.isascii()


def test_short_forms_and_set_change_the_run(cli):
    def weights(*options):
        return json.loads(cli("run", "or", "--format=json", *options).out)["weights"]

    assert weights("--start", "1,-1,0.5", "--rate", "0.6") == [[0.4, 0.8, 1.1]]
    assert weights("--start=0.5,-1.5,1", "--order", "4,3,2,1") == [[1, 1, 1.5]]
    assert weights("--set", "records.gate=and", "--set", "training.rate=2") == [[-2, 2, 2]]
    assert weights("--start", "-1,-1,-1", "--steps", "0") == [[-1, -1, -1]]


def test_a_long_run_is_elided_in_a_terminal_only(cli, monkeypatch):
    assert len(cli("run", "xor", "--steps", 500).out.splitlines()) > 500
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "460 more steps" in cli("run", "xor", "--steps", 500).out
    assert len(cli("run", "xor", "--steps", 500, "--format", "markdown").out.splitlines()) > 500


def test_a_run_that_does_not_settle_says_why_and_what_to_try(cli):
    assert (
        "a target of 0 can never turn a knob.\nTry --rule difference" in cli("run", "and-stuck").out
    )
    status, out, _ = cli("run", "and-setback", "--set", "training.max_epochs=2")
    assert status == 0
    assert "says nothing about separability.\nTry --set training.max_epochs=20." in out


def test_verify_names_the_step_and_the_knob(cli):
    status, out, err = cli("verify", "xor", "--set", "hardware.jammed=[1]")
    assert status == 1
    assert "step 1 (epoch 1, record 1): knob 1 is 0 on the machine and 0.5 by the rule" in out
    assert "[expect] is skipped" in err


def test_show_does_not_deny_that_a_users_file_exists(cli):
    Path("t.csv").touch()
    assert "and t.csv is your own" in cli("show", "t.csv").err
    assert "No scenario or file is called 'u.csv'" in cli("show", "u.csv").err


def test_a_shown_scenario_can_be_edited_and_its_expectations_are_checked(cli):
    Path("mine.toml").write_text(cli("show", "or").out.replace("[0, 0, 1]", "[0, 0, 2]"), "utf-8")
    status, out, _ = cli("verify", "or", "mine.toml")
    assert status == 1
    assert "✓ or:" in out
    assert "knob 2 is 1 after step 2; [expect] says 2" in out
    Path("worn.toml").write_text(cli("show", "damage").out, "utf-8")
    assert (cli("verify", "damage").status, cli("verify", "worn.toml").status) == (0, 1)
    assert "step 781" in cli("verify", "damage", "--set", "hardware.damage=0.5").out
    assert "alphabet" in cli("list").out


def test_three_species_of_iris_train_save_and_predict(cli, iris):
    assert "Read-out averaged" in cli("run", iris[1], "--summary", "--save", "iris.json").err
    answers = [
        row["answer"]
        for row in json.loads(cli("predict", "iris.json", iris[1], "--format=json").out)
    ]
    truth = [line.split(",")[-1] for line in iris[1].read_text().splitlines()[1:]]
    assert sum(a == b for a, b in zip(answers, truth, strict=True)) >= 0.95 * 150
    Path("new.csv").write_text("Petal Width;petal length;sepal width;sepal length\n0,2;1,4;3,5;5,1")
    assert cli("predict", "iris.json", "new.csv", "--format", "csv").out == "row,answer\n1,setosa\n"


def test_labels_stay_text_in_every_output(cli):
    Path("t.csv").write_text(HOSTILE)
    text = cli("run", "t.csv", "--save", "m.json", "--plot", "p.svg", "--set", "title=\x1b[2J").out
    assert "[red]b" in text
    assert "\x1b" not in text
    page = MarkdownIt("gfm-like", {"linkify": False}).render(
        cli("run", "t.csv", "--format", "markdown").out
    )
    assert "a|b&lt;i&gt;&amp;%" in page
    assert (
        r"a\textbar{}b\textless{}i\textgreater{}\&\%"
        in cli("run", "t.csv", "--format", "latex").out
    )
    assert "<i>" not in marki.run("t.csv")._repr_html_()
    assert "1,'=1+1" in cli("predict", "m.json", "t.csv", "--format", "csv").out


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_plots(cli, name, start):
    assert cli("run", "three-classes", "--plot", name).status == 0
    assert Path(name).read_bytes().startswith(start)


def test_a_result_plots_its_own_weights_in_a_notebook():
    _space, axes = marki.run("xor").plot("weights").axes
    (line,) = (line for line in axes.lines if line.get_label() == "w₂")
    assert dict(line.get_xydata().tolist()) == {0: 0, 1: 0.5, 2: 1, 3: 0.5, 4: 0}
    assert [a.get_title() for a in marki.run("alphabet").plot().axes] == [
        "Weights at the end",
        "Records wrong",
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run xorr", "Did you mean 'xor'"),
        ("run nowhere/t.csv", "no file nowhere/t.csv"),
        ("run or --set unit.tei=low", "Did you mean 'tie'"),
        ("run or --set tie", "table.key=VALUE"),
        ("run t.csv --save t.csv", "an input of this command"),
        ("run s.toml --save ./t.csv", "an input of this command"),
        ("run or --save nowhere/m.json", "no folder nowhere"),
        ("run or --plot p.doc", ".png, .svg or .pdf"),
        ("record or film.avi", ".gif, .mp4 or .png"),
        ("record or a.png --size 99999x1", "--size takes"),
        ("record xor a.png --every-step --steps 501", "limit is 500"),
        ("record xor a.gif --steps 999999999", "limit is 1,000,000"),
        ("predict t.csv t.csv", "not a saved machine"),
    ],
)
def test_bad_input_gets_exit_2_and_one_line_and_writes_nothing(cli, line, message):
    Path("t.csv").write_text("1,2,a\n3,1,b\n")
    Path("s.toml").write_text("[records]\nfile = 't.csv'")
    status, out, err = cli(*line.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert sorted(path.name for path in Path().iterdir()) == ["s.toml", "t.csv"]
    assert Path("t.csv").read_text() == "1,2,a\n3,1,b\n"


def test_a_small_run_imports_nothing_heavy():
    log = subprocess.run(
        [sys.executable, "-X", "importtime", *MARKI[1:], "run", "or"],
        capture_output=True,
        text=True,
    )
    modules = {line.split("|")[-1].strip() for line in log.stderr.splitlines()}
    assert "simpy" in modules
    assert not modules & {
        "pygame",
        "numba",
        "scipy",
        "matplotlib",
        "PIL",
        "joblib",
        "rich",
        "chardet",
    }


def test_a_terminal_that_is_not_utf_8_gets_the_signs_spelt_out():
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"dw = eta*t*x" in subprocess.check_output([*MARKI, "run", "or"], env=ascii_only)


def test_redirected_output_is_utf_8_whatever_the_locale():
    # Python then takes a pipe for ASCII, as on Windows it takes one for the ANSI code page.
    legacy = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    command = [*MARKI, "run", "or", "--format", "markdown"]
    assert "Δw = η·t·x".encode() in subprocess.check_output(command, env=os.environ | legacy)


posix = pytest.mark.skipif(
    sys.platform != "linux", reason="needs Linux's signals, limits and /dev/full"
)


@posix
def test_a_closed_pipe_or_a_full_disk_gives_no_traceback():
    long_run = [*MARKI, "run", "xor", "--steps", "20000"]
    with subprocess.Popen(long_run, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.stdout.close()
        assert child.stderr.read() == b""
    assert child.returncode == 141
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run([*MARKI, "run", "or"], stdout=full, stderr=subprocess.PIPE)
    assert (ended.returncode, ended.stderr.count(b"\n")) == (2, 1)


@posix
@pytest.mark.parametrize(
    "line",
    [
        "run alphabet --save old.json --force",
        "run or --plot old.png --force",
        "record or old.png",
        "record and old.mp4 --size 320x180",
    ],
)
def test_a_write_that_fails_midway_keeps_the_old_file(tmp_path, line):
    import resource

    import matplotlib.font_manager  # noqa: F401 (writes its cache now, while it can)

    old = tmp_path / next(word for word in line.split() if word.startswith("old"))
    precious = {".png": b"\x89PNG", ".mp4": b"\0\0\0 ftyp"}.get(old.suffix, b"") + b"precious"
    old.write_bytes(precious)
    ended = subprocess.run(
        [*MARKI, *line.split()],
        cwd=tmp_path,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
    )
    assert (ended.returncode, b"Traceback" in ended.stderr) == (2, False)
    assert b"Cannot write" in ended.stderr
    assert (list(tmp_path.iterdir()), old.read_bytes()) == ([old], precious)


def signalled_while_filming(folder, names, ignored=()):
    """Sends the signals once a film is under way. Gives the exit status."""

    def set_signals():
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN if number.name in ignored else signal.SIG_DFL)

    command = [*MARKI, "record", "alphabet", "a.gif", "--size", "320x180"]
    with subprocess.Popen(
        command, cwd=folder, stderr=subprocess.PIPE, preexec_fn=set_signals
    ) as child:
        while not list(folder.iterdir()) and child.poll() is None:
            time.sleep(0.02)
        for name in names:
            child.send_signal(signal.Signals[name])
        assert child.stderr.read() == b""
    return child.returncode


@posix
@pytest.mark.parametrize(
    ("names", "ignored", "status"),
    [
        (["SIGINT"], [], 130),
        (["SIGHUP"], [], 129),
        (["SIGHUP", "SIGTERM"], ["SIGHUP"], 143),  # as under nohup
    ],
)
def test_a_signal_leaves_no_half_written_film(tmp_path, names, ignored, status):
    assert signalled_while_filming(tmp_path, names, ignored) == status
    assert list(tmp_path.iterdir()) == []


@posix
def test_a_second_signal_does_not_break_into_the_tidying_up():
    raised = []
    with raising_terminated():
        for _ in range(2):
            try:
                signal.raise_signal(signal.SIGTERM)
            except Terminated as terminated:
                raised.append(terminated.signal_number)
    assert raised == [signal.SIGTERM]
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
