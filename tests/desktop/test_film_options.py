"""Films to order: their steps, sound, subtitles and shape, and films of tours."""

import html
import io
import re
from typing import NamedTuple

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from marki.desktop.gif import write_gif
from marki.panel.model.transport import Transport

SMALL = ("--size", "320x180")


class Subtitle(NamedTuple):
    begins: float
    ends: float
    text: str


def subtitles(path):
    """As FFmpeg reads the file."""
    with av.open(path) as file:
        packets = [packet for packet in file.demux() if packet.size]
        return [
            Subtitle(p.pts / 1000, (p.pts + p.duration) / 1000, bytes(p).decode()) for p in packets
        ]


def sentences(path):
    return [each for each in subtitles(path) if each.text.startswith(("Record", "Card", "Skip"))]


def loudness(path):
    """For each hundredth of a second: the size of the sound above 1.5 kHz, and below 700 Hz."""
    with av.open(path) as film:
        frames = list(film.decode(audio=0))
    assert frames[0].time == 0
    samples = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    spectra = abs(np.fft.rfft(samples[: len(samples) // 441 * 441].reshape(-1, 441)))
    return spectra[:, 15:].sum(axis=1), spectra[:, 1:7].sum(axis=1)


def last_frame(path):
    if path.suffix == ".gif":
        with Image.open(path) as film:
            film.seek(film.n_frames - 1)
            return np.array(film.convert("RGB"), int)
    with av.open(path) as film:
        *_, last = film.decode(video=0)
    return last.to_ndarray(format="rgb24").astype(int)


def test_relays_click_on_the_beats_and_motors_hum_while_they_turn(cli, tmp_path):
    # OR's third record is a mistake, with beats of 0.4, 0.4, 0.4 and 0.6 s. The fourth is right,
    # so its last beat is 0.4 s. Every beat but the sum begins with a click.
    assert cli("record", "or", "or.mp4", "--from", 3, "--to", 4, "--subtitles", *SMALL).status == 0
    high, low = loudness(tmp_path / "or.mp4")
    loud = np.flatnonzero(high > high.max() / 3)
    clicks = loud[np.diff(loud, prepend=-99) > 10] / 100
    assert clicks == pytest.approx([0, 0.8, 1.2, 1.8, 2.6, 3], abs=0.045)
    assert low[125:175].min() > 20 * np.concatenate([low[10:75], low[195:250], low[275:295]]).max()
    third, fourth = sentences(tmp_path / "or.vtt")
    assert (*third[:2], *fourth[:2]) == pytest.approx((0, 1.8, 1.8, 3.4 + 2.5), abs=0.04)
    assert re.fullmatch(r"Record 3: .* but the target is \+1\. Each motor .*", third.text)
    assert re.fullmatch(r"Record 4: .* which is right\. No change\.", fourth.text)


def test_a_silent_upright_film_of_one_view_and_two_machines(cli, tmp_path):
    options = ("--versus", "rate=1", "--view", "boundary", "--alone", "--upright", "--silent")
    assert cli("record", "or", "or.mp4", "--seconds", 1, *options, *SMALL).status == 0
    with av.open(tmp_path / "or.mp4") as film:
        (video,) = film.streams
        assert (video.width, video.height, video.frames) == (180, 320, 30)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "off"), [("gif", 3), ("mp4", 5)])
def test_a_film_ends_on_the_whole_picture(cli, tmp_path, kind, off):
    size = ("--size", "402x226", "--versus", "rate=1", "--steps", 40)
    assert cli("record", "and", f"a.{kind}", "--seconds", 2, *size).status == 0
    assert cli("record", "and", "a.png", *size).status == 0
    picture = np.array(Image.open(tmp_path / "a.png").convert("RGB"), int)
    difference = abs(last_frame(tmp_path / f"a.{kind}") - picture)
    assert difference.mean() < off
    assert (difference.mean(axis=2) > 60).mean() < 0.001


@pytest.mark.slow
def test_a_gif_keeps_up_with_new_colours_and_very_long_pauses(tmp_path):
    rng, pixels, expected = np.random.default_rng(0), np.zeros((40, 60), np.uint32), []
    pictures = []
    for _ in range(300):  # more colours than one palette holds
        left, top = rng.integers(54), rng.integers(34)
        pixels[top : top + 6, left : left + 6] = rng.integers(2**24)
        pictures.append(pixels.copy())
        expected.append(pixels.view(np.uint8).reshape(40, 60, 4)[..., 2::-1].astype(int))
    write_gif(tmp_path / "a.gif", pictures + 14_000 * [None], 20)
    with Image.open(io.BytesIO((tmp_path / "a.gif").read_bytes())) as film:
        frames = [
            (np.array(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(film)
        ]
    assert sum(delay for _, delay in frames) == 50 * 14_300
    for (frame, _), wanted in zip(frames, [*expected, expected[-1]], strict=True):
        assert (abs(frame - wanted).max(axis=2) > 28).mean() < 0.01


def test_a_large_patch_of_a_gif_gets_its_own_colour_though_a_near_one_is_at_hand(tmp_path):
    pixels = np.full((40, 60), 0x301818, np.uint32)
    patched = pixels.copy()
    patched[:20, :20] = 0x382C10
    write_gif(tmp_path / "a.gif", [pixels, patched], 20)
    frame = last_frame(tmp_path / "a.gif")
    assert [frame[0, 0].tolist(), frame[30, 30].tolist()] == [[56, 44, 16], [48, 24, 24]]


def test_subtitles_own_up_to_cuts_and_announce_damage(cli, tmp_path):
    assert cli("record", "damage", "d.vtt", "--seconds", 10).status == 0
    assert [path.name for path in tmp_path.iterdir()] == ["d.vtt"]
    said = sentences(tmp_path / "d.vtt")
    skipped = [int(each.text.split()[1]) for each in said if each.text.startswith("Skipping")]
    assert (skipped[0], sum(skipped) + len(said) - len(skipped)) == (779, 26 * 37)
    (news,) = (each for each in subtitles(tmp_path / "d.vtt") if "Damage: 128 of" in each.text)
    assert news.begins <= said[2].begins < said[2].ends <= news.ends


@pytest.mark.parametrize(
    ("letters", "options", "length"),
    [
        (20, (), 13.4 + 2.5),  # OR has three records of 1.8 s, and five of 1.6 s
        (240, (), 13.4 + 16),
        (240, ("--to", 8, "--language", "de"), 13.4 + 16),
        (240, ("--to", 1), 1.8 + 2.5),  # it ends before the verdict, and so has no caption
        (900, (), 13.4 + 30),
    ],
)
def test_a_film_rests_until_its_closing_caption_is_read(cli, tmp_path, letters, options, length):
    assert cli("record", "or", "or.vtt", "--set", f'about="{letters * "x"}"', *options).status == 0
    ends = max(each.ends for each in subtitles(tmp_path / "or.vtt"))
    assert ends == pytest.approx(length, abs=0.04)


def test_in_a_film_of_a_given_length_the_closing_subtitle_begins_early(cli, tmp_path):
    about = 25 * "Ten signs."
    assert cli("record", "or", "or.vtt", "--set", f'about="{about}"', "--seconds", 16).status == 0
    title, *_ = said = subtitles(tmp_path / "or.vtt")
    (caption,) = (each for each in said if each.text == about)
    assert caption.ends - caption.begins > 12
    assert 1 <= title.ends == caption.begins


def test_users_text_stays_text_in_subtitles(cli, tmp_path):
    (tmp_path / "t.csv").write_text("a,kind\n1,<b>&amp;\n-1,x --> y\n")
    title = 'title="<i>A</i>\\n\\n00:01.000 --> 00:02.000\\nB"'
    assert cli("record", "t.csv", "t.vtt", "--set", title, "--to", 2).status == 0
    texts = [each.text for each in subtitles(tmp_path / "t.vtt")]
    assert not re.search("[<>]", "".join(texts))
    title, first, second = map(html.unescape, texts)
    assert title == "<i>A</i> 00:01.000 --> 00:02.000 B"
    assert "(<b>&amp;)" in first
    assert "(x --> y)" in second


@pytest.fixture
def tour(tmp_path):
    stops = ['scenario = "or"\nseconds = 2\ncaption = { en = "Knobs", fr = "Boutons" }']
    for colour in ("red", "lime", "blue"):
        Image.new("RGB", (8, 8), colour).save(tmp_path / f"{colour}.png")
        stops.append(f'picture = "{colour}.png"\nseconds = 2.03\ncaption = "{colour}"')
    (tmp_path / "t.toml").write_text("".join(f"[[stop]]\n{stop}\n" for stop in stops))
    return "t.toml"


def test_a_tour_is_one_film_with_each_stop_at_its_time(cli, tmp_path, tour):
    assert cli("record", tour, "t.gif", "--subtitles", "--language", "fr", *SMALL).status == 0
    begins, now = {}, 0
    with Image.open(tmp_path / "t.gif") as film:
        for frame in ImageSequence.Iterator(film):
            middle = tuple(level > 250 for level in frame.convert("RGB").getpixel((160, 80)))
            begins[middle], now = now / 1000, now + frame.info["duration"]
    red, lime, blue = (begins[tuple(np.arange(3) == channel)] for channel in range(3))
    assert (red, lime, blue, now / 1000) == pytest.approx((2, 4.03, 6.06, 8.09), abs=0.026)
    said = {each.text: each[:2] for each in subtitles(tmp_path / "t.vtt")}
    assert (said["Boutons"], said["lime"]) == ((0, 2), (lime, blue))
    assert max(each.ends for each in sentences(tmp_path / "t.vtt")) == 2


@pytest.mark.parametrize("trouble", [KeyboardInterrupt, OSError("the disk is full")])
def test_a_film_that_fails_leaves_both_old_files(cli, tmp_path, monkeypatch, trouble):
    old = {"or.mp4": b"\0\0\0 ftyp precious", "or.vtt": b"WEBVTT precious"}
    for name, content in old.items():
        (tmp_path / name).write_bytes(content)
    tick = Transport.tick

    def failing(transport, seconds):
        if transport.timeline.position:
            raise trouble
        return tick(transport, seconds)

    monkeypatch.setattr(Transport, "tick", failing)
    assert cli("record", "or", "or.mp4", "--subtitles", "--seconds", 2, *SMALL).status
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == old


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("or a.gif --from 5 --to 4", "must not come before"),
        ("or a.gif --to 9", "ends at step 8"),
        ("or a.png --every-step --from 9", "ends at step 8"),
        ("or a.png --from 2", "--from and --to are for a film"),
        ("or a.png --subtitles", "for a film"),
        ("or a.gif --seconds 0.99", "from 1 to 3600"),
        ("or a.gif --seconds 3600.1", "from 1 to 3600"),
        ("or a.gif --seconds nan", "from 1 to 3600"),
        ("or a.gif --sound", "Only an .mp4"),
        ("or a.gif --size 1921x1080", "pixels in a GIF"),
        ("or a.mp4 --size 321x180", "even width"),
        ("or a.gif --language de --language ru", "one --language"),
        ("or notes.mp4 --subtitles", "not a file of subtitles"),
        ("t.toml a.png", "records as a film"),
        ("t.toml a.gif --seconds 9", "own file says"),
        ("t.toml a.gif --rate 1", "own file says"),
        ("long.toml a.gif", "limit for a film is 3600"),
    ],
)
def test_a_bad_order_is_refused_and_writes_nothing(cli, tmp_path, tour, line, message):
    (tmp_path / "notes.vtt").write_text("my notes")
    (tmp_path / "long.toml").write_text(2 * '[[stop]]\npicture = "red.png"\nseconds = 1800.5\n')
    before = sorted(tmp_path.iterdir())
    status, _, err = cli("record", *line.split())
    assert (status, sorted(tmp_path.iterdir())) == (2, before)
    assert message in err


def test_pictures_of_a_range_are_numbered_by_their_steps(cli, tmp_path):
    assert cli("record", "or", "s.png", "--every-step", "--from", 6, *SMALL).status == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == [f"s-00{n}.png" for n in (6, 7, 8)]
