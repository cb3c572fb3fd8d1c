"""Films and pictures made without a display."""

import sys

import av
import numpy as np
import pytest
from PIL import Image, ImageChops, ImageSequence


def test_a_gif_plays_at_teaching_speed_and_20_frames_a_second(cli, tmp_path):
    assert cli("record", "and", "and.gif", "--size", "320x180", "--to", 2).status == 0
    with Image.open(tmp_path / "and.gif") as film:
        delays = [frame.info["duration"] for frame in ImageSequence.Iterator(film)]
        assert film.size == (320, 180)
    assert min(delays) == 50
    assert abs(sum(delays) - (1800 + 1600 + 2500)) <= 50


def test_an_mp4_shows_a_cycle_three_times_and_has_the_length_asked_for(cli, tmp_path):
    quick = [f"--set=timing.{beat}=0.1" for beat in ("present", "sum", "compare", "turn")]
    for arguments, seconds in [
        (("xor", *quick, '--set=about="Never."'), 12 * 0.4 + 2.5),
        (("alphabet", "--seconds", 4), 4),
    ]:
        assert cli("record", *arguments, "film.mp4", "--size", "320x180").status == 0
        with av.open(tmp_path / "film.mp4") as film:
            assert abs(film.duration / 1e6 - seconds) < 0.3


def test_one_picture_a_step_matches_single_pictures(cli, tmp_path):
    cli("record", "or", "or.png", "--every-step", "--size", "640x360")
    assert sorted(path.name for path in tmp_path.iterdir()) == [f"or-00{i}.png" for i in range(9)]
    cli("record", "or", "three.png", "--step", 3, "--size", "640x360")
    three, *others = (
        Image.open(tmp_path / n).convert("RGB") for n in ("three.png", "or-003.png", "or-002.png")
    )
    assert [ImageChops.difference(three, other).getbbox() is None for other in others] == [
        True,
        False,
    ]


def test_a_missing_extra_names_the_command_that_installs_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    status, _, err = cli("record", "or", "or.mp4")
    assert status == 2
    assert 'pip install ".[video]"' in err


def test_with_no_display_watch_prints_the_run(cli):
    for arguments in ((), ("watch", "or")):
        status, out, err = cli(*arguments)
        assert (status, out) == (0, cli("run", "or").out)
        assert "no display" in err


def test_an_mp4_streams_and_keeps_its_colours_in_a_player_that_reads_bt709(cli, tmp_path):
    size = ("--size", "640x360", "--steps", 1)
    cli("record", "or", "or.mp4", *size)
    cli("record", "or", "or.png", *size)
    data = (tmp_path / "or.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    with av.open(tmp_path / "or.mp4") as film:
        codec = film.streams.video[0].codec_context
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 1)
        *_, last = film.decode(video=0)
    red, green, blue = np.moveaxis(np.array(Image.open(tmp_path / "or.png"), float), 2, 0)[:3]
    luma = 16 + 219 / 255 * (0.2126 * red + 0.7152 * green + 0.0722 * blue)
    sky_blue = blue - red > 100  # BT.601 would make this 6 levels darker
    assert sky_blue.sum() > 500
    assert abs(np.median((last.to_ndarray()[:360] - luma)[sky_blue])) < 2


@pytest.mark.parametrize(("kept", "more"), [("x.png", ()), ("x-002.png", ("--every-step",))])
def test_a_file_of_another_kind_is_replaced_only_by_force(cli, tmp_path, kept, more):
    (tmp_path / kept).write_text("a,b\n1,2\n")
    command = ("record", "or", "x.png", "--size", "320x180", "--steps", 2, *more)
    assert cli(*command).status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["a,b\n1,2\n"]
    assert cli(*command, "--force").status == 0
    assert Image.open(tmp_path / kept).size == (320, 180)
