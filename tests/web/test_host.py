"""The browser host's Python, run here with no browser."""

import base64
import inspect
import json
import re
import zlib
from fractions import Fraction
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import marki
from marki import limits
from marki.language import Languages
from marki.panel.canvas import Canvas, Card, Dot, Sprite, Wires
from marki.panel.shading import SHADERS
from marki.runs.setup import set_up
from marki.web import bundle, dropped, encoder, links
from marki.web.packing import downloads
from marki.web.tab import Tab

NO_FONTS = json.dumps({face: {} for face in ("sans", "bold", "mono", "digits")})
PETS = b"fur,purrs,kind\n1,1,cat\n1,0,dog\n0,0,dog\n"


def new_tab(name="or"):
    tab = Tab("[]", NO_FONTS, Languages().packed(), "")
    tab.open(name)
    tab.pause()
    return tab


def send(tab, *events, buffers=(), seconds=0):
    """The reply, with the values of each order under its name, and the buffers."""
    message = {"seconds": seconds, "size": [960, 540], "density": 1, "events": events}
    text, reply_buffers = tab.frame(json.dumps(message), buffers)
    reply = json.loads(text)
    return reply | {order: values for order, *values in reply["orders"]}, reply_buffers


def drop(tab, files):
    listed = [[name, {"bytes": number}] for number, name in enumerate(files)]
    send(tab, ["files", listed], buffers=list(files.values()))


def followed(word):
    tab = new_tab("and")
    tab.ask("follow", word)
    while tab.job:
        send(tab)
    return tab


def packed(state):
    return base64.urlsafe_b64encode(zlib.compress(json.dumps(state).encode())).decode()


def unpacked(word):
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(word + "==")))


def painters(table):
    source = re.search(rf"^const {table} = {{$(.*?)^}};$", bundle.script("page"), re.M | re.S)[1]
    return {name: names.count(",") for name, names in re.findall(r"^  (\w+)\((.*)\)", source, re.M)}


def test_the_painter_has_every_method_of_the_canvas_and_every_sprite():
    methods = {name for name, _ in inspect.getmembers(Canvas, inspect.isfunction) if name[0] != "_"}
    assert set(painters("CALLS")) == methods
    assert set(get_args(Sprite)) == {*SHADERS, Wires}
    examples = Dot(2, (1, 2, 3)), Card((9, 9), (1, 1), b"\1"), Wires((9, 9), b"", (), 1, None)
    assert {encoder.described(sprite)[0] for sprite in examples} == set(painters("SPRITES"))


def test_only_what_has_changed_is_sent_and_a_still_panel_sends_no_frame():
    tab = new_tab()
    first, _ = send(tab)
    again, buffers = send(tab, ["remark", ""])
    assert [rect for rect, _calls in first["paint"][1]["patches"]] == [[0, 0, 960, 540]]
    assert (again["paint"][1]["patches"], again["paint"][1]["sprites"], buffers) == ([], [], [])
    assert "paint" not in send(tab, seconds=5)[0]


def test_the_painter_has_the_sprites_in_use_and_few_others(monkeypatch):
    monkeypatch.setattr(encoder, "_KEPT_PIXELS", 50_000)
    frames, kept = encoder.Encoder(), []
    for radius in range(2, 40):
        canvas = Canvas((99, 99), len)
        for dot in Dot(1, (0, 0, 0)), Dot(radius, (0, 0, 0)):
            canvas.sprite(dot, (0, 0))
        frame = frames.encode(canvas)
        kept = kept[: frame["kept"]] + frame["sprites"]
        ((_rect, calls),) = frame["patches"]
        assert [kept[number][1][0] for _, _, number, _ in calls] == [2, 2 * radius]
        assert len(kept) <= 6


@pytest.mark.parametrize("name", ["or", "xor-hidden", "logistic", "moons", "e-or-x"])
@pytest.mark.parametrize("reset", [False, True])
def test_a_link_reopens_whatever_was_done(name, reset):
    tab, rng = new_tab(name), np.random.default_rng(len(name))
    panel = tab.panel
    for _ in range(2):
        panel.transport.seek(panel.transport.timeline.position + int(rng.integers(1, 6)))
        for value in rng.uniform(-1, 1, 3):
            panel.manual.turn_to(1, value)
        panel.manual.change("training.rate", Fraction(1, 3))
        panel.manual.next_target(1)
        panel.manual.flip(0)
        panel.manual.teach((1,))
        panel.transport.seek(panel.transport.timeline.position + 3)
    if reset:
        panel.machines.reset()
        panel.transport.seek(7)
    panel.transport.previous_record()
    panel.manual.flip(1)
    other = followed(tab.link()["word"])
    assert (other.panel.remark, other.state()) == ("", tab.state())
    assert other.panel.manual.held == panel.manual.held
    assert tab.link()["records"]
    for each in (tab, other):
        each.panel.transport.seek(60)
    assert other.state() == tab.state()


def test_a_link_to_a_bundled_scenario_is_short_and_keeps_a_comparison():
    tab = new_tab("alphabet")
    tab.panel.transport.seek(30)
    assert (len(tab.link()["word"]) < 200, tab.link()["records"]) == (True, False)
    tab = new_tab()
    tab.panel.machines.compare_with({"order": "reverse"}, ("one", "two"))
    tab.panel.transport.seek(3)
    labels_and_knobs = [
        [
            (each.label, each.timeline.state().knobs.numbers())
            for each in one.panel.machines.instruments
        ]
        for one in (tab, followed(tab.link()["word"]))
    ]
    assert labels_and_knobs[0] == labels_and_knobs[1]


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"machines": [{"name": "pets.csv"}]}, "does not have"),
        ({"machines": []}, "damaged"),
        ({"machines": 7}, "damaged"),
        ({"actions": [[0, "change", {"unit.feedback": True}]]}, "damaged"),
        ({"version": 2}, "newer marki"),
        ({"step": limits.STEPS + 1}, "1,000,000,000"),
        ({"actions": [[0, "turn", 3, "1"]]}, "0 to 2"),
        ({"actions": [[0, "turn", 0, "1e999999999"]]}, "damaged"),
        ({"actions": [[0, "change", {"records.file": "pets.csv"}]]}, "damaged"),
        ({"actions": [[0, "change", {"hardware.jammed": [9]}]]}, "from 0 to 2"),
        ({"actions": [[0, "set", 0, ["1", [0], False]]]}, "damaged"),
        ({"actions": [[0, "change", {"training.rule": "oja"}]]}, "damaged"),
        ({"actions": [[0, "import", "os"]]}, "damaged"),
        ({"padding": " " * limits.SCENARIO_BYTES}, "the limit"),
    ],
)
def test_a_bad_link_is_refused_in_words(change, refusal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.csv").write_bytes(PETS)
    assert refusal in followed(packed(unpacked(new_tab().link()["word"]) | change)).panel.remark


def test_a_cut_link_leaves_the_panel_as_it_was():
    word = new_tab().link()["word"]
    for length in range(0, len(word) - 1, 7):
        tab = followed(word[:length])
        assert "cut off" in tab.panel.remark
        assert tab.panel.problem.scenario.source == "and"


def test_a_link_to_a_far_step_gives_way_to_a_key():
    tab = new_tab("xor")
    tab.follow(packed(unpacked(tab.link()["word"]) | {"step": limits.STEPS}))
    assert send(tab)[0]["moving"]
    assert not send(tab, ["key", "t", False, False])[0]["moving"]


@pytest.mark.parametrize("table", ["records", "test"])
def test_neither_a_link_nor_a_file_can_name_a_path(table, tmp_path):
    (secret := tmp_path / "pets.csv").write_bytes(PETS)
    state = unpacked(links.word_for_setup(set_up("or", {"rate": 1})))
    saved = json.loads(state["machines"][0]["saved"])
    saved["scenario"][table] = {"file": str(secret)}
    state["machines"][0]["saved"] = json.dumps(saved)
    assert "did not come with it" in followed(packed(state)).panel.remark
    gate = '[records]\ngate = "or"\n' if table == "test" else ""
    for name, text, refusal in (
        ("a.json", json.dumps(saved), "did not come with it"),
        ("a.toml", f"{gate}[{table}]\nfile = '{secret}'", "did not come with it"),
        ("a.toml", f"{gate}[{table}]\nimages = '{tmp_path}'", "cannot name a folder"),
        ("../a.csv", PETS.decode(), "Rename"),
    ):
        drop(tab := new_tab(), {name: text.encode()})
        assert refusal in tab.panel.remark
        assert tab.panel.problem.scenario.source == "or"


def test_a_scenario_opens_with_the_table_that_it_names():
    drop(tab := new_tab(), {"pets.csv": PETS, "own.toml": b'[records]\nfile = "pets.csv"'})
    assert (tab.state()["title"], tab.state()["records"]) == ("own", 3)
    assert followed(tab.link()["word"]).state()["records"] == 3


def test_no_dropped_file_is_put_where_python_would_import_it(monkeypatch):
    """A notebook's kernel and the page both import from the current folder."""
    there = []
    monkeypatch.setattr(dropped, "open_named", lambda *_: there.extend(Path().rglob("*.*")))
    names = ("helper.py", "helper.pyc", "helper.so", "package/__init__.py")
    drop(new_tab(), {"own.toml": b'[records]\ngate = "or"'} | dict.fromkeys(names, b""))
    assert there == [Path("own.toml")]


@pytest.mark.parametrize(
    ("fragment", "source"), [("xor", "xor"), ("%78or&more", "xor"), ("", "or"), ("s={}", "moons")]
)
def test_an_address_opens_a_name_or_a_link(fragment, source):
    (tab := new_tab("and")).ask("visit", fragment.format(new_tab("moons").link()["word"]))
    assert tab.panel.problem.scenario.source == source


def test_a_message_with_choices_says_what_to_do_in_the_page():
    for table in (
        b"a,b,result\n2,5,fail\n8,,pass\n",
        b"kind,a,result\ncat,1,0\ndog,5,1\ncat,3,1\ndog,9,0\n",
    ):
        drop(tab := new_tab(), {"own.csv": table})
        assert "{" not in tab.panel.remark
        assert tab.panel.remark.count("Here, edit the table") == 1


def test_a_refusal_goes_once_something_else_is_opened():
    word = new_tab("xor").link()["word"]
    for opening in (
        lambda: tab.ask("open", "xor"),
        lambda: tab.ask("follow", word),
        lambda: drop(tab, {"own.toml": b'[records]\ngate = "and"'}),
    ):
        (tab := new_tab()).ask("open", "nonesuch")
        assert "nonesuch" in tab.panel.remark
        opening()
        assert not tab.panel.remark


def test_a_dropped_picture_lights_the_retina():
    pixels = np.full((40, 40, 4), 255, np.uint8)
    pixels[10:20, 4:36, :3] = 0
    file = ["bar.png", {"bytes": 0, "shape": [40, 40, 4]}]
    send(tab := new_tab(), ["files", [file]], buffers=[pixels.tobytes()])
    lit = np.argwhere(np.reshape(tab.panel.manual.held.values, (20, 20)))
    assert (lit.min(axis=0).tolist(), lit.max(axis=0).tolist()) == ([5, 2], [9, 17])


def test_the_table_is_the_commands_and_follows_a_turned_knob(cli):
    def table(tab):
        tab.table()
        return tab.orders[-1][2].decode()

    tab = new_tab()
    assert table(tab) == cli("run", "or", "--format", "csv").out
    tab.panel.manual.turn_to(0, 0.25)
    assert table(tab) == cli("run", "or", "--start", "0.25,0,0", "--format", "csv").out
    tab.panel.transport.seek(1)
    tab.panel.manual.turn_to(2, 2)
    first, turn, second = table(tab).splitlines()[1:4]
    assert first.endswith(",-0.25,0.5,0.5")
    assert turn == ",hand,,,,,,,0,0,1.5,-0.25,0.5,2"
    assert second == "1,2,1,-1,1,1,1.25,1,0,0,0,-0.25,0.5,2"


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [
        (["or"], "such as marki.html"),
        (["notes.html"], "not a page of marki's"),
        (["--rate", "1", "new.html"], "Name the scenarios"),
        (["or", "OR", "new.html"], "both be #or"),
        (["new.html"], "needs npm"),
    ],
)
def test_the_command_refuses_in_words(arguments, refusal, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("MARKI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", "")
    (tmp_path / "notes.html").write_text("<p>Mine")
    status, _out, err = cli("page", *arguments)
    assert (status, refusal in err) == (2, True), err
    assert [path.read_text() for path in tmp_path.glob("*.html")] == ["<p>Mine"]


def test_a_download_that_is_not_the_pinned_one_is_not_kept(tmp_path, monkeypatch):
    def fetch_others(_command, folder, _purpose):
        for each in downloads.DOWNLOADS:
            Path(folder, each.file).write_bytes(b"something else")

    monkeypatch.setattr(downloads.shutil, "which", str)
    monkeypatch.setattr(downloads, "run_tool", fetch_others)
    with pytest.raises(marki.InputError, match="not the file that marki expects"):
        downloads.fetch(tmp_path, print)
    assert list(tmp_path.iterdir()) == []
