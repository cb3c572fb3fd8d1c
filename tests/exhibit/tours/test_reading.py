"""Tour files: what they can say, and that each fault is found when the file is read.

MARKI_FUZZ sets the number of damaged files.
"""

import io
import json
import os
import random
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from mangling import mangled
from PIL import Image

from marki.errors import InputError
from marki.exhibit.tours import packing
from marki.exhibit.tours.reading import BUNDLED_FILE, is_tour, read_tour
from marki.exhibit.tours.tour import translated
from marki.language import Language, Languages
from marki.web.links import setup_in, word_for_setup

TOUR = """
title = { en = "Knobs", de = "Knöpfe" }
idle = 30

[[stop]]
picture = "photo.png"
caption = { en = "A <b>red</b> card", pt-BR = "Um cartão" }
seconds = 2.5

[[stop]]
scenario = "pets.csv"
title = "Pets"
caption = '''Two
    lines'''
view = "boundary"
alone = true

[[stop]]
scenario = "OR"
seconds = 12

[[stop]]
scenario = "draw"
"""


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "hall").mkdir()
    Image.new("RGB", (40, 30), "red").save(folder / "photo.png")
    (folder / "pets.csv").write_text("size,ears,kind\n1,3,cat\n4,1,dog\n")
    (folder / "tour.toml").write_text(TOUR, "utf-8")
    return folder


def read(folder, text, **more):
    (folder / "other.toml").write_text(text, "utf-8")
    return read_tour(folder / "other.toml", **more).tour


def test_a_tour_holds_all_that_it_shows_once_its_files_are_gone(folder):
    tour, inputs = read_tour(folder / "tour.toml")
    assert {path.name for path in inputs} == {"tour.toml", "photo.png", "pets.csv"}
    shutil.rmtree(folder)
    sent = json.loads(json.dumps(packing.packed(tour, word_for_setup)))
    for each in (tour, packing.unpacked(sent, setup_in)):
        photo, pets, gate, game = each.stops
        assert [stop.kind for stop in each.stops] == ["picture", "run", "run", "game"]
        assert (photo.length, gate.length, game.length, each.idle) == (2.5, 12, 20, 30)
        assert Image.open(io.BytesIO(photo.picture)).getpixel((39, 29)) == (255, 0, 0)
        assert (pets.view, pets.alone, translated(pets.caption)) == ("boundary", True, "Two\nlines")
        assert len(pets.setup.problem.records) == 2
        assert each.languages == ["en", "de", "pt_br"]


def test_words_fall_back_to_the_base_language_then_english_then_the_first():
    def shown(words, code, **messages):
        with Languages(Language(code, code, messages=messages)).speaking():
            return translated(words)

    words = {"de": "Hund", "en": "dog", "pt": "cão"}
    assert [shown(words, code) for code in ("de", "pt_BR", "ru")] == ["Hund", "cão", "dog"]
    assert (shown({"de": "Hund", "fr": "chien"}, "en"), shown({}, "en")) == ("Hund", "")
    assert shown({"": "dog"}, "ru", dog=["собака"]) == "собака"


def test_the_bundled_tour_opens_with_the_game_and_is_a_start_for_ones_own(cli, tmp_path):
    (tmp_path / "mine.toml").write_text(cli("show", "tour").out, "utf-8")
    mine = read_tour(tmp_path / "mine.toml").tour
    assert [stop.kind for stop in mine.stops] == ["game"] + 8 * ["run"]
    assert [s.caption for s in mine.stops] == [s.caption for s in read_tour("tour").tour.stops]
    assert not re.search(r"^\s*tour\b", cli("list").out, re.MULTILINE)


def test_a_tour_is_told_from_a_scenario(folder):
    (folder / "gate.toml").write_text('title = "Bus stop"\n[records]\ngate = "or"')
    names = (
        "tour",
        BUNDLED_FILE,
        folder / "gate.toml",
        "or",
        folder / "pets.csv",
        300 * "x" + ".toml",
    )
    assert [is_tour(name) for name in names] == [True, True, False, False, False, False]


@pytest.mark.parametrize(
    ("stop", "message"),
    [
        ('scenario = "or"\nsecond = 5', "no key 'second'. Did you mean 'seconds'?"),
        ('scenario = "alfabet"', "Did you mean 'alphabet'?"),
        ('scenario = "gone.csv"', "no file"),
        ('scenario = "broken.toml"', "broken.toml: "),
        ('scenario = "wild.toml"', "no longer finite"),
        ('scenario = "endless.toml"', "limit is 1,000,000 steps"),
        ('scenario = "tour.toml"', "is a tour"),
        ('scenario = ""', "must be a name"),
        ('picture = "gone.png"', "no file"),
        ('picture = "pets.csv"', "not a PNG, JPEG"),
        ('picture = "cut.png"', "damaged"),
        ('picture = "photo.png"\nscenario = "or"', "either a scenario or a picture"),
        ('caption = "Hello"', "either a scenario or a picture"),
        ('picture = "photo.png"\nalone = true', "a picture has no view"),
        ('scenario = "alphabet"\nview = "boundary"', "needs a table's columns"),
        ('scenario = "or"\nview = "boundry"', "Did you mean 'boundary'?"),
        ('scenario = "or"\nseconds = nan', "seconds must be a number"),
        ('scenario = "or"\nseconds = "5 s"', "from 2 to 3600, with no quotes or unit"),
        ('scenario = "or"\nidle = 20', "Move it above the first [[stop]]"),
        ('scenario = "or"\ncaption.cn = "a"', "Did you mean 'zh', for Chinese?"),
        ('scenario = "or"\ntitle.jp = "a"', "Did you mean 'ja', for Japanese?"),
        ('scenario = "or"\ntitle.ger = "a"', "Did you mean 'de', for German?"),
        ('scenario = "or"\ntitle.xx = "a"', "no language's code"),
        ('scenario = "or"\nseconds = true', "seconds must be a number"),
        ('scenario = "or"\ncaption = { english = "Hi" }', "no language code"),
        ('scenario = "or"\ncaption = { de = "a", DE = "b" }', "twice"),
        ('scenario = "or"\ncaption = { de = 3 }', "caption in de must be text"),
        ('scenario = "or"\ncaption = "\\u001b[2J"', "control character"),
        ('scenario = "or"\ncaption = "☃"', "no font on this computer has ☃ (U+2603)"),
    ],
)
def test_a_fault_names_the_file_and_its_stop(folder, stop, message):
    gate = '[records]\ngate = "xor"\n[training]\n'
    (folder / "broken.toml").write_text("[records]\ngate = 7")
    (folder / "wild.toml").write_text(gate + 'rule = "delta"\nrate = 1e9\nepochs = 50')
    (folder / "endless.toml").write_text(gate + "steps = 1000001")
    (folder / "cut.png").write_bytes((folder / "photo.png").read_bytes()[:-40])
    with pytest.raises(InputError) as raised:
        read(
            folder,
            f'[[stop]]\npicture = "photo.png"\n[[stop]]\n{stop}',
            lacking=lambda text: "☃" if "☃" in text else "",
        )
    assert str(raised.value).startswith(f"{folder / 'other.toml'}: stop 2: ")
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (2 * '[stop]\nscenario = "or"\n', "line 1: a stop must be written as [[stop]]"),
        ('[[stop]]\nscenario = "or"\n[stop]\n', "line 3: a stop must be written as [[stop]]"),
        ("[[stop]]\nscenario = “or”\n", "line 2: “ is a curly quote"),
        ('[[stop]]\nscenario = "or”\n', "line 2: ” is a curly quote"),
        ('[[stop]]\ntitle = "„Ja“" x\n', "not valid TOML"),
    ],
)
def test_a_usual_slip_of_typing_is_named(folder, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(folder, text)


def in_languages(number):
    return "{" + ", ".join(f'qa{letter} = "x"' for letter in "abcdefghijklm"[:number]) + "}"


@pytest.mark.parametrize(
    ("text", "within", "over", "limit"),
    [
        (lambda n: n * "STOP\n", 100, 101, "100"),
        (lambda n: f"STOP\nseconds = {n}", 2, 1.99, "from 2 to 3600"),
        (lambda n: f"STOP\nseconds = {n}", 3600, 3600.01, "from 2 to 3600"),
        (lambda n: f"idle = {n}\nSTOP", 10, 9.99, "from 10 to 3600"),
        (lambda n: f"idle = {n}\nSTOP", 3600, 3601, "from 10 to 3600"),
        (lambda n: f"STOP\ncaption = '{n * 'ä'}'", 400, 401, "400"),
        (lambda n: "STOP\ncaption = '''" + n * "a\n" + "'''", 5, 6, "6 lines. The limit is 5"),
        (lambda n: f"STOP\ntitle = '{n * 'ä'}'", 80, 81, "80"),
        (lambda n: f"STOP\ntitle = {in_languages(n)}", 12, 13, "12"),
    ],
)
def test_each_limit_holds_to_the_last_one(folder, text, within, over, limit):
    stop = '[[stop]]\npicture = "photo.png"'
    assert read(folder, text(within).replace("STOP", stop)).stops
    with pytest.raises(InputError, match=limit):
        read(folder, text(over).replace("STOP", stop))


def test_the_pictures_have_a_limit_together(folder, monkeypatch):
    stop = '[[stop]]\npicture = "photo.png"\n'
    size = len(read(folder, stop).stops[0].picture)
    monkeypatch.setattr("marki.limits.TOUR_PICTURE_BYTES", 3 * size - 1)
    with pytest.raises(InputError, match="stop 3: Too many bytes of pictures"):
        read(folder, 3 * stop)


def test_a_photograph_is_stood_upright_scaled_down_and_rid_of_its_notes(folder):
    notes = Image.Exif()
    notes[0x0112], notes[0x013B] = 6, "A. Visitor"  # turned on its side, and its author
    Image.new("RGB", (3000, 300), "blue").save(folder / "side.jpg", exif=notes)
    Image.fromarray(np.full((4, 4), 32896, np.uint16)).save(folder / "deep.png")
    tour = read(folder, '[[stop]]\npicture = "side.jpg"\n[[stop]]\npicture = "deep.png"')
    side, deep = (stop.picture for stop in tour.stops)
    with Image.open(io.BytesIO(side)) as image:
        assert (image.format, image.size) == ("JPEG", (256, 2560))
    assert b"Visitor" not in side
    assert Image.open(io.BytesIO(deep)).getpixel((0, 0)) == (128, 128, 128)


def test_what_is_clear_in_a_picture_turns_white(folder):
    Image.new("RGBA", (4, 4), (0, 0, 0, 0)).save(folder / "clear.png")
    (stop,) = read(folder, '[[stop]]\npicture = "clear.png"').stops
    assert Image.open(io.BytesIO(stop.picture)).getpixel((0, 0)) == (255, 255, 255)


VALUES = [
    *("0", "-1", "2", "1e400", "1e-400", "nan", "inf", "9" * 5000, "true", "1979-05-27", ""),
    *("[]", "[1]", "[{}]", "{}", "{en = 1}", '{en = {en = "a"}}', '{"" = "a"}', "[" * 2000),
    *('""', '" "', '"."', '"a/"', '"1/0"', '"\\u0000"', '"\\u202e"', f'"{"x" * 300}.toml"', '"~"'),
    *('"tour"', '"xor"', '"draw"', '"other.toml"', '"tour.toml"', '"photo.png"', '"pets.csv"'),
    *("stop", "stops", "[stop]", "[[stop.stop]]", "picture", "scenario", "title", "view", "idle"),
]


def damaged(rng, text):
    lines = text.splitlines()
    for _ in range(rng.randint(1, 3)):
        at, how = rng.randrange(len(lines)), rng.random()
        key, _equals, value = lines[at].partition(" = ")
        if how < 0.55 and value:
            lines[at] = f"{key} = {rng.choice(VALUES)}"
        elif how < 0.65:
            lines[at] = f"{rng.choice(VALUES)} = {value}" if value else rng.choice(VALUES)
        elif how < 0.85:
            lines.insert(rng.randrange(len(lines)), lines.pop(at))
        else:
            lines[at] = lines[at][: rng.randint(0, len(lines[at]))]
    return "\n".join(lines).encode()


def test_a_damaged_tour_or_picture_is_read_or_gets_an_input_error(folder):
    rng, outcomes, pictures = random.Random(0), set(), []
    for kind in ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"):
        Image.linear_gradient("L").resize((8, 8)).save(file := io.BytesIO(), kind)
        pictures.append(file.getvalue())
    for _ in range(int(os.environ.get("MARKI_FUZZ", 120))):
        text, picture, how = TOUR.encode(), pictures[0], rng.random()
        if how < 0.75:
            text = damaged(rng, TOUR)
        elif how < 0.85:
            text = mangled(text, rng)
        else:
            picture = mangled(rng.choice(pictures), rng)
        Path(folder, "other.toml").write_bytes(text)
        Path(folder, "photo.png").write_bytes(picture)
        try:
            is_tour(folder / "other.toml")
            stops = read_tour(folder / "other.toml").tour.stops
        except InputError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert all(2 <= stop.length <= 3600 for stop in stops)
    assert outcomes == {"read", "refused"}


def test_a_stop_that_is_too_short_for_its_run_gets_a_notice(cli, tmp_path):
    stops = (f'[[stop]]\nscenario = "or"\nseconds = {seconds}\n' for seconds in (5, 2))
    (tmp_path / "t.toml").write_text("".join(stops))
    status, _out, err = cli("record", "t.toml", "t.vtt")
    assert (status, "stop 1" in err) == (0, False)
    assert "t.toml: stop 2: in 2 seconds it plays only 2 steps" in err
    assert "plays 8, in 20 seconds" in err  # 13.4 s at teaching speed, and 7 s on the verdict
