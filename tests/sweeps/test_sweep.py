"""Sweeps: the same figures as single runs, wherever they run and however they end."""

import csv
import json
import os
import signal
import socket
import subprocess
import sys
from collections import Counter
from concurrent.futures import BrokenExecutor
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_wine

import marki
from marki.data.tables import formats as table
from marki.sweeps import workers

PETS = "weight,purrs,pet\n4,yes,cat\n30,no,dog\n3,yes,cat\n9,no,dog\n"
FIGURES = ("verdict", "epochs", "corrections", "accuracy", "test_accuracy", "weights")
POINTS = {"points": "line", "count": 4, "noise": 0.1}
CHOICES = {
    "rule": ["hebbian", "difference", "forced", "margin"],
    "start": ["zeros", "random"],
    "rate": [1, 0.1, 1e-25],
    "order": ["table", "reverse"],
    "training.batch": [False, False, True],
    "unit.coding": ["bipolar", "binary"],
    "unit.tie": ["low", "high", "undecided"],
    "unit.band": [0, 0, 0.5],
    "unit.bias_input": [1, 0, -1],
}
LENGTHS = [
    {"training.max_epochs": 3, "readout": "last"},
    {"training.max_epochs": 40},
    {"epochs": 5},
    {"steps": 13, "readout": "last"},
]
SOURCES = [
    {"records": {"gate": "xor"}},
    {"records": {"inputs": [[0.1234567890123456, 7], [-3e-9, 1], [2, 2]], "targets": [1, 0, 1]}},
    {"records": POINTS},
    {"records": POINTS, "test": POINTS},
    {"records": POINTS | {"count": 6}, "test": {"split": 0.25}},
    {"records": {"gate": "xor"}, "hidden": {"units": 4}},
    {"records": {"stimuli": "bars", "count": 3}, "association": {"units": 30, "retina": 8}},
]


def figures(run):
    return [getattr(run, name) for name in FIGURES]


def assert_equals_single_runs(scenario, vary, runs, **settings):
    sweep = marki.sweep(scenario, vary, seeds=2, jobs=1, **settings)
    assert len(sweep.runs) == runs
    for run in sweep.runs:
        single = marki.run(scenario, **settings | dict(run.settings) | {"seed": run.seed})
        assert figures(run) == figures(single)


@pytest.fixture
def pets(tmp_path):
    (tmp_path / "pets.csv").write_text(PETS)
    return tmp_path / "pets.csv"


@pytest.mark.parametrize(
    ("scenario", "vary", "runs", "settings"),
    [
        ("bars", {"association.units": [20, 50], "steps": [5, 30]}, 8, {"seed": 7}),
        ("e-or-x", {"test.noise": [0.3, 0.4], "association.retina": [8, 12]}, 8, {}),
        ("bars", {"association.shared": [False, True]}, 4, {"steps": 30, "rule": "spontaneous"}),
        ("xor-solved", {"hardware.dead_units": [0, 0.99]}, 4, {"epochs": 3}),
        ("and", {"unit.coding": ["bipolar", "binary"]}, 4, {"start": "random"}),
        ("or", {"hardware.end_stop": [0.25, None], "unit": [{"band": 1}, {"tie": "low"}]}, 8, {}),
    ],
)
def test_each_run_equals_the_machine_run_alone(scenario, vary, runs, settings):
    assert_equals_single_runs(scenario, vary, runs, **settings)


def test_each_run_of_a_random_scenario_equals_the_machine_run_alone():
    rng = np.random.default_rng(0)
    for source in islice(cycle(SOURCES), 60):
        settings = {name: values[rng.integers(len(values))] for name, values in CHOICES.items()}
        if "association" in source:
            del settings["unit.bias_input"]
        length = LENGTHS[rng.integers(len(LENGTHS))]
        assert_equals_single_runs(marki.Scenario(**settings | length | source), {}, 2)


@pytest.mark.parametrize(
    "vary",
    [
        {"order": ["shuffle", "mistakes"]},
        {"readout": ["averaged", "best"]},
        {"hardware.jammed": [[1], [2]]},
        {"training.system": ["alpha", "gamma"]},
    ],
    ids=str,
)
def test_any_way_of_training_can_be_varied(vary):
    assert_equals_single_runs("bars", vary, 4, steps=20, association={"units": 30})


@pytest.fixture
def wine(tmp_path):
    load_wine(as_frame=True).frame.to_csv(tmp_path / "wine.csv", index=False)
    return tmp_path / "wine.csv"


@pytest.mark.parametrize(
    "vary",
    [
        {"rate": [0.5, 1]},
        {"rate": [None, 1]},
        {"rule": ["hebbian", "delta"]},
        {"start": ["zeros", "random"]},
        {"order": ["shuffle", "table"]},
        {"unit.tie": ["undecided", "low"]},
        {"unit.coding": ["bipolar", "binary"]},
        {"training": [{"rate": 0.5}, {"order": "reverse"}]},
    ],
    ids=str,
)
def test_a_varied_convention_leaves_a_data_set_prepared(wine, vary):
    settings = {"split": 0.2, "epochs": 2}
    plain = marki.sweep(wine, seeds=2, jobs=1, **settings)
    sweep = marki.sweep(wine, vary, seeds=2, jobs=1, **settings)
    assert list(map(figures, sweep.groups[0].runs)) == list(map(figures, plain.runs))
    assert ("--prepare" in str(sweep)) == ("rule" not in vary)
    assert "--prepare" not in str(plain)
    for run in sweep.runs:
        alone = marki.run(wine, prepare=True, seed=run.seed, **settings, **run.settings)
        assert figures(run) == figures(alone)


@pytest.mark.parametrize(
    ("vary", "fixed"),
    [
        ({"start": ["zeros", "random"]}, {"rate": 1}),
        ({"rate": [0.5, 1]}, {"rate": 2}),
        ({"rate": [0.5, 1]}, {"as_typed": True}),
        ({"prepare": [True, False]}, {}),
    ],
    ids=str,
)
def test_the_user_still_chooses_whether_a_swept_table_is_prepared(wine, vary, fixed):
    assert_equals_single_runs(wine, vary, 4, epochs=2, **fixed)
    assert "--prepare" not in str(marki.sweep(wine, vary, seeds=1, epochs=0, **fixed))


def test_an_exercise_and_a_sequence_are_swept_as_typed(pets, tmp_path):
    assert_equals_single_runs(pets, {"rate": [0.5, 1]}, 4, epochs=2)
    (sequence := tmp_path / "sequence.csv").write_text("x,t\n" + "5,1\n7,1\n2,-1\n" * 20)
    assert_equals_single_runs(sequence, {"unit.feedback": [False, True]}, 4, epochs=2)


def test_fixed_settings_need_not_be_valid_without_the_varied_ones(wine):
    fixed = {"epochs": 1, "training": {"final_rate": 0.001}}
    sweep = marki.sweep(wine, {"rule": ["delta", "logistic"]}, seeds=1, **fixed)
    assert figures(sweep.runs[0]) == figures(marki.run(wine, rule="delta", prepare=True, **fixed))


def test_a_saved_machine_goes_on_from_where_it_stands(tmp_path):
    saved = tmp_path / "saved.json"
    marki.run("alphabet", epochs=2, association={"units": 40}).save(saved)
    assert_equals_single_runs(saved, {"hardware.dead_units": [0, 0.5]}, 4, epochs=1)
    assert_equals_single_runs(saved, {"start": ["zeros", "random"]}, 4, epochs=1)


def test_drawn_cards_change_with_the_seed_beside_a_folder_of_images(tmp_path):
    for name, box in (("horizontal", (0, 8, 20, 12)), ("vertical", (8, 0, 12, 20))):
        (tmp_path / name).mkdir()
        picture = Image.new("L", (20, 20))
        picture.paste(255, box)
        picture.save(tmp_path / name / "1.png")
    assert_equals_single_runs("bars", {"steps": [9]}, 2, test={"images": tmp_path})


def test_a_table_is_read_once_for_each_way_of_reading_it(pets, monkeypatch):
    read, reads = table.read_table, []
    monkeypatch.setattr(table, "read_table", lambda p, **k: reads.append(p) or read(p, **k))
    vary = {"columns": ["weight", "purrs"], "rate": [1, 2, 3]}
    sweep = marki.sweep(pets, vary, seeds=3, jobs=1, order="shuffle")
    assert (len(sweep.runs), reads) == (18, [pets, pets])


def test_one_worker_two_workers_and_dask_agree(pets, monkeypatch):
    from distributed import LocalCluster

    vary = {"training.system": ["alpha", "gamma"], "hardware.photocell_noise": [0, 0.1]}
    settings = {"seeds": 3, "epochs": 3, "association": {"units": 40}}
    alone = [figures(run) for run in marki.sweep(pets, vary, jobs=1, **settings).runs]
    assert len({str(run) for run in alone}) == 12
    assert [figures(run) for run in marki.sweep(pets, vary, jobs=2, **settings).runs] == alone

    monkeypatch.setattr(workers, "_FAIR_SAMPLE", 0)
    monkeypatch.setattr(workers, "_WORTH_WORKERS", 0)  # a few runs here, and the rest on workers
    assert [figures(run) for run in marki.sweep(pets, vary, **settings).runs] == alone

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, scheduler_kwargs=scheduler, **options) as cluster:
        monkeypatch.chdir(pets.parent)  # the workers stay where there is no such file
        sweep = marki.sweep(pets.name, vary, dask=cluster.scheduler_address, **settings)
    assert [figures(run) for run in sweep.runs] == alone


def test_a_small_sweep_starts_no_workers(monkeypatch):
    monkeypatch.setitem(sys.modules, "joblib", None)
    monkeypatch.setattr(workers.time, "process_time", iter(np.arange(100) / 500).__next__)
    assert len(marki.sweep("xor-solved").runs) == 20


def test_a_cluster_that_is_not_there_or_not_installed(cli, monkeypatch):
    monkeypatch.setattr(workers, "_DASK_TIMEOUT", 0.1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*silent.getsockname())
        assert "No Dask workers answer" in cli("sweep", "or", "--dask", address).err
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert 'pip install ".[dask]"' in cli("sweep", "or", "--dask", address).err


def test_the_means_and_their_spread(cli):
    sweep = marki.sweep("bars", {"steps": [10, 20]}, seeds=5)
    got = [marki.run("bars", steps=20, seed=seed).test_accuracy for seed in range(5)]
    expected = (np.mean(got), np.std(got, ddof=1), min(got), max(got))
    assert sweep.groups[1].spread("test_accuracy") == pytest.approx(expected)

    command = ("sweep", "bars", "--vary", "steps=10,20", "--seeds", 5, "--format")
    mean, sd = (round(100 * figure, 1) for figure in expected[:2])
    assert f"{mean:g}% ± {sd:g} |" in cli(*command, "markdown").out
    row = list(csv.DictReader(cli(*command, "csv").out.splitlines()))[1]
    assert (row["steps"], row["stopped"], row["settled"]) == ("20", "5", "0")
    assert float(row["test_accuracy_sd"]) == pytest.approx(expected[1])
    group = json.loads(cli(*command, "json").out)["groups"][1]
    assert list(group["test_accuracy"].values()) == pytest.approx(expected)


def test_lists_ranges_and_fractions_as_values(cli):
    starts, rates = "start=[0,0,0], [1, 1, 1]", "rate=1/3,1..2,10..30..20"
    runs = json.loads(cli("sweep", "or", "--vary", starts, "--vary", rates, "--format", "json").out)
    assert [run["settings"]["rate"] for run in runs["runs"][:5]] == ["1/3", 1, 2, 10, 30]
    # From zero, OR ends with every knob at η. (1, 1, 1) is right already.
    assert [run["weights"] for run in runs["runs"][2::5]] == [[[2, 2, 2]], [[1, 1, 1]]]
    assert "(1/3, 1/3, 1/3)" in cli("sweep", "or", "--vary", rates, "--runs").out
    assert marki.sweep("or", {"rate": [0.1]}).runs[0].weights == [[Fraction(1, 10)] * 3]


def test_seeds_are_twenty_only_where_chance_plays_a_part(cli):
    assert [run.seed for run in marki.sweep("or", start="random", seed=5).runs] == [*range(5, 25)]
    assert [run.seed for run in marki.sweep("xor-solved", {"seed": [9, 4]}).runs] == [9, 4]
    result = cli("sweep", "or")
    assert "1 settled" in result.out
    assert "Every seed gives the same run" in result.err


def test_a_settled_saved_machine_says_why_its_seeds_agree(cli):
    marki.run("xor-solved").save("saved.json")
    result = cli("sweep", "saved.json", "--seeds", 3)
    assert "± 0" in result.out
    assert "Every seed gives the same run. A saved machine keeps its weights" in result.err
    assert cli("sweep", "saved.json", "--seeds", 3, "--start", "random").err == ""


def test_users_text_stays_text(cli):
    Path("odd.csv").write_text('=1+1,"a|b,c",y\n1,1,1\n-1,-1,-1\n')
    command = ("sweep", "odd.csv", "--vary", 'columns==1+1,"a|b,c"', "--runs", "--format")
    rows = list(csv.reader(cli(*command, "csv").out.splitlines()))
    assert [row[0] for row in rows] == ["columns", "'=1+1", "a|b,c"]
    assert rows[1][-2:] == ["0", "1"]  # two corrections: 0.5·(1, 1) − 0.5·(1, −1)
    assert r"a\|b,c" in cli(*command, "markdown").out


def test_a_failed_run_does_not_lose_the_others(cli):
    command = ("sweep", "hebb-unsupervised", "--epochs", 100, "--vary", "rate=50,0.001")
    result = cli(*command, "--plot", "rates.png")
    assert (result.status, Path("rates.png").exists()) == (0, True)
    assert "1 failed" in result.out
    assert "1 stopped" in result.out
    assert "rate = 50, seed 0): The weights grew" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("or --vary rate=1,0", "training.rate must be above 0"),
        ("or --vary start=[0,0,0],[1,1]", "needs 3 numbers"),
        ("bars --vary association.units=9,100000 --set association.retina=99", "Too many records"),
        ("bars --vary units=1,2", "Did you mean 'association.units'?"),
        ("or --vary rate", "--vary takes table.key=VALUE"),
        ("or --vary rate=1,,2", "a value is missing"),
        ("or --vary rate=5..1", "is empty"),
        ("or --vary rate=1..999999999999", "Too many values"),
        ("or --vary rate=1..1000 --seeds 101", "Too many runs: 101,000"),
        ("alphabet --set association.units=2000 --seeds 100000", "Too many runs × knobs"),
        ("or --vary rate=1 --vary rate=2", "only once"),
        ("or --vary rate=1 --vary training.rate=2", "only once"),
        ("or --vary epochs=1 --vary steps=2", "length only once"),
        ("or --vary seed=1..3 --seeds 2", "not both"),
        ("or --seeds 0", "seeds must be a whole number"),
        ("or --jobs 0", "jobs must be a whole number"),
        ("or --jobs 2 --dask anywhere", "not both"),
        ("or --measure epoch", "Did you mean 'epochs'?"),
        ("or --measure test_accuracy", "needs [test] records"),
        ("or --plot or.doc", "name it .png"),
        ("or --plot nowhere/or.png", "no folder"),
    ],
)
def test_bad_settings_are_refused_before_any_run(cli, monkeypatch, arguments, message):
    monkeypatch.setattr(workers, "perform", None)
    result = cli("sweep", *arguments.split())
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def long_sweep(preparation):
    """Runs the command after this code. Its pipes close only when every worker has gone."""
    script = f"import os, signal\n{dedent(preparation)}\nfrom marki.cli import main\nmain()"
    arguments = ["sweep", "xor-solved", "--seeds", "50000", "--jobs", "2", "--format", "json"]
    return subprocess.run(
        [sys.executable, "-c", script, *arguments],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        timeout=60,
        start_new_session=True,
        preexec_fn=lambda: [
            signal.signal(n, signal.SIG_DFL) for n in (signal.SIGINT, signal.SIGHUP)
        ],
    )


def after_30_runs(statement):
    return f"""
        from multiprocessing import active_children
        from marki.sweeps import sweep

        def outcomes(*arguments, real=sweep.outcomes):
            for number, outcome in enumerate(real(*arguments), 1):
                yield outcome
                if number == 30:
                    {statement}

        sweep.outcomes = outcomes
    """


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
@pytest.mark.parametrize(
    ("sending", "status"),
    [  # a terminal signals the workers too, and `kill` does not
        ("os.killpg(0, signal.SIGINT)", 130),
        ("os.killpg(0, signal.SIGHUP)", 129),
        ("os.kill(os.getpid(), signal.SIGTERM)", 143),
    ],
)
def test_a_signal_keeps_the_finished_runs_and_ends_the_workers(sending, status):
    ended = long_sweep(after_30_runs(sending))
    assert ended.stderr == "Interrupted: 30 of 50,000 runs had finished.\n"
    assert ended.returncode == status
    assert [run["verdict"] for run in json.loads(ended.stdout)["runs"]] == ["settled"] * 30


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_a_signal_while_the_workers_start_ends_them_too():
    ended = long_sweep("""
        from joblib.externals.loky.backend.process import LokyProcess

        def start(worker, real=LokyProcess.start):
            real(worker)
            os.kill(os.getpid(), signal.SIGTERM)

        LokyProcess.start = start

        # As on a busy computer: the signal strikes before the first tasks have been handed out.
        import time
        from joblib.externals.loky.process_executor import _ExecutorManagerThread as Manager

        def hand_out(manager, real=Manager.add_call_item_to_queue):
            if manager.is_shutting_down() and not manager.processes:
                real(manager)
            time.sleep(0.1)

        Manager.add_call_item_to_queue = hand_out
    """)
    assert ended.stderr == "Interrupted: 0 of 50,000 runs had finished.\n"
    assert ended.returncode == 143


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.parametrize(
    ("victim", "status", "message"),
    [("active_children()[0].pid", 2, "A worker was lost"), ("os.getpid()", -9, "")],
)
def test_no_worker_outlives_the_killing_of_another_or_of_the_command(victim, status, message):
    ended = long_sweep(after_30_runs(f"os.kill({victim}, signal.SIGKILL)"))
    assert (ended.returncode, ended.stderr[: len(message)]) == (status, message)


def test_the_command_gives_the_same_runs_however_many_cores_join_in():
    command = [sys.executable, "-m", "marki", "sweep", "bars", "--seeds=150", "--format=json"]
    alone, shared = (subprocess.check_output([*command, f"--jobs={jobs}"]) for jobs in (1, 2))
    assert shared == alone
    last = json.loads(shared)["runs"][-1]
    assert last["weights"] == marki.run("bars", seed=149).weights


def test_a_lost_worker_keeps_the_finished_runs(cli, monkeypatch):
    def perform(template, trial, real=workers.perform):
        if trial.seed == 3:
            raise BrokenExecutor
        return real(template, trial)

    monkeypatch.setattr(workers, "perform", perform)
    result = cli("sweep", "xor-solved", "--jobs", 1)
    assert (result.status, "3 settled" in result.out) == (2, True)
    assert "3 of 20 runs had finished" in result.err


def test_the_plot_has_a_line_of_means_for_each_other_setting():
    vary = {"steps": [3, 1, 2], "order": ["table", "reverse"]}
    plot = marki.sweep("or", vary).plot("corrections")
    table_order, reverse = plot.axes[0].lines
    # In table order OR corrects its first three records. Any first record is a tie.
    assert table_order.get_xydata().tolist() == [[1, 1], [2, 2], [3, 3]]
    assert reverse.get_ydata()[0] == 1
    assert [text.get_text() for text in plot.legends[0].texts] == [
        "order = table",
        "order = reverse",
    ]


def test_words_get_error_bars_and_seeds_alone_a_histogram():
    axes = marki.sweep("or", {"order": ["table", "shuffle"]}).plot().axes[0]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["table", "shuffle"]
    axes = marki.sweep("or", start="random").plot().axes[0]
    assert (axes.get_xlabel(), sum(bar.get_height() for bar in axes.patches)) == ("corrections", 20)


def test_the_census():
    assert [n for n, verdict in enumerate(marki.census(2)) if verdict != "settled"] == [6, 9]
    assert Counter(marki.census(3)) == {"settled": 104, "cycling": 152}
    with pytest.raises(marki.InputError, match="from 1 to 4"):
        marki.census(5)


def test_with_no_teacher_the_two_classes_are_split_on_every_seed():
    untrained, trained = marki.sweep("spontaneous", {"epochs": [0, 20]}).groups
    assert untrained.spread("accuracy").max == 0.5
    assert trained.spread("accuracy").min == 1
