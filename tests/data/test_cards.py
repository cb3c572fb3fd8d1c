"""Cards for the retina: text art, generated stimuli and the user's pictures."""

import subprocess
import sys
from io import BytesIO

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFilter
from sklearn.datasets import load_digits

from marki import limits
from marki.data.generated import STIMULI
from marki.data.generated.stimuli import draw_stimuli
from marki.data.pictures.images import read_classes, read_image, read_unlabelled
from marki.data.pictures.resampling import resample
from marki.data.pictures.text_art import read_art, write_art
from marki.errors import InputError

# An L, off centre, so that any flip, turn or crop shows.
ELL = np.zeros((20, 20), dtype=bool)
ELL[2:14, 3:7] = ELL[10:14, 3:12] = True


def draw(kind, seed=0, **changes):
    settings = {"classes": None, "typefaces": ["sans"], "count": 1, "side": 20}
    settings |= {"shift": 0, "rotation": 0, "noise": 0}
    return draw_stimuli(kind, rng=np.random.default_rng(seed), **settings | changes)


def paint(ink="black", ground="white", mode="RGB"):
    image = Image.new(mode, (160, 160), ground)
    image.paste(ink, mask=Image.fromarray(ELL).resize(image.size))
    return image


@pytest.fixture
def card_of(tmp_path):
    def card_of(image, name="card.png", **options):
        image.save(tmp_path / name, **options)
        return read_image(tmp_path / name, 20)

    return card_of


@pytest.mark.parametrize(
    "text", ["#..\n.##", "\n   X--\n   _*1\n  \n", "█00\r\n0██\r\n", "#\n ##", "\t#  \n\t ##  "]
)
def test_art_in_any_spelling(text):
    assert read_art(text).tolist() == [[True, False, False], [False, True, True]]


@pytest.mark.parametrize(
    ("text", "message"),
    [("#.\n#?", r"Row 2 .* '\?'"), ("#..\n#.", "Row 2 .* 2 wide"), (" \n", "empty")],
)
def test_bad_art(text, message):
    with pytest.raises(InputError, match=message):
        read_art(text)


@pytest.mark.parametrize("card", [ELL, ELL[:1], ELL[:, 5:6]])
def test_art_round_trip(card):
    assert np.array_equal(read_art(write_art(card)), card)


def test_resampling_keeps_aspect_and_hairlines():
    assert write_art(resample(read_art("#."), 4)) == "##..\n##..\n....\n...."
    assert write_art(resample(read_art("####\n#..."), 4)) == "....\n####\n#...\n...."
    assert np.array_equal(resample(ELL.repeat(7, 0).repeat(7, 1), 20), ELL)
    assert np.array_equal(resample(np.eye(400, dtype=bool), 20), np.eye(20))


def test_letters_are_bold_distinct_and_have_room_to_shift():
    cards = draw("letters", typefaces=["sans", "serif"])
    lit = cards.cells.sum(axis=(1, 2))
    assert "".join(cards.labels) == "ABCDEFGHIJKLMNOPQRSTUVWXYZ" * 2
    assert len(np.unique(cards.cells, axis=0)) == 52
    assert lit.min() >= 60
    shifted = draw("letters", typefaces=["sans", "serif"], count=50, shift=2).cells
    assert (shifted.sum(axis=(1, 2)) > 0.9 * np.tile(lit, 50)).all()


def test_classes_take_turns_in_any_letter_case():
    cards = draw("letters", classes=["x", "E"], typefaces=["Serif"], count=2)
    assert cards.labels == ["X", "E", "X", "E"]
    assert np.array_equal(cards.cells[:2], cards.cells[2:])


def test_bars_take_every_place_on_the_torus():
    cells = draw("bars", count=300).cells
    bars = {np.roll(np.arange(400) < 80, 20 * row).tobytes() for row in range(20)}
    assert {card.tobytes() for card in cells[::2]} == bars
    assert {card.T.tobytes() for card in cells[1::2]} == bars


def test_shapes_have_about_equal_areas():
    cells = draw("shapes", count=50, shift=3).cells
    assert cells.sum(axis=(1, 2)) == pytest.approx(100, rel=0.15)


@pytest.mark.parametrize("side", [4, 5, 20])
def test_marks_roam_their_own_half(side):
    cells = draw("marks", count=1000, side=side).cells
    left = np.tile(np.arange(side) < side // 2, (side, 1))
    assert np.array_equal(cells[::2].any(axis=0), left)
    assert np.array_equal(cells[1::2].any(axis=0), np.fliplr(left))


def test_shift_reaches_every_offset_and_no_further():
    cells = draw("shapes", classes=["square"], count=3000, shift=2).cells
    corners = {tuple(np.argwhere(card)[0]) for card in cells}
    assert corners == {(row, column) for row in range(3, 8) for column in range(3, 8)}


def test_rotation_spans_its_range():
    cells = draw("letters", classes=["I"], count=200, rotation=30).cells
    axes = np.array([np.linalg.eigh(np.cov(np.nonzero(card)))[1][:, 1] for card in cells])
    tilts = np.degrees(np.arctan(axes[:, 1] / axes[:, 0]))
    assert (tilts.min(), tilts.max()) == pytest.approx((-30, 30), abs=3)


def test_noise_flips_its_share():
    flipped = draw("letters", count=10, noise=0.1).cells ^ draw("letters", count=10).cells
    assert flipped.mean() == pytest.approx(0.1, abs=0.005)


@pytest.mark.parametrize("kind", STIMULI)
@pytest.mark.parametrize("side", [4, 33])
def test_the_seed_decides_the_deck(kind, side):
    one, same, other = (
        draw(kind, seed, count=3, shift=1, rotation=20, noise=0.1, side=side).cells
        for seed in (1, 1, 2)
    )
    assert one.shape[1:] == (side, side)
    assert np.array_equal(one, same)
    assert not np.array_equal(one, other)


@pytest.mark.parametrize(
    ("kind", "changes", "message"),
    [
        ("leters", {}, "Did you mean 'letters'"),
        ("shapes", {"classes": ["Sqare"]}, "Did you mean 'square'"),
        ("letters", {"typefaces": ["gothic"]}, "sans, serif"),
        ("letters", {"classes": []}, "at least one class"),
        ("letters", {"shift": 20}, "0 to 19"),
        ("bars", {"count": 10**12}, "Too many cards"),
        ("bars", {"count": 10**4, "side": 100}, "Too many cells"),
    ],
)
def test_bad_stimuli(kind, changes, message):
    with pytest.raises(InputError, match=message):
        draw(kind, **changes)


def test_stimuli_need_only_numpy():
    script = (
        "import sys, marki.data.generated.stimuli; assert not {'PIL', 'scipy'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("image", "name"),
    [
        *((paint().convert(mode), "a.png") for mode in ("1", "L", "LA", "P", "RGBA")),
        *((paint(), name) for name in ("a.JPG", "a.bmp", "a.gif", "a.webp", "a.tiff")),
        *((paint(), name) for name in ("a.ppm", "a.tga", "a.pcx", "a.sgi")),
        (paint().convert("L"), "a.pgm"),
        (paint().convert("1"), "a.pbm"),
        (paint().convert("CMYK"), "a.jpg"),
        (paint("white", "black"), "a.png"),
        (paint("yellow", "white"), "a.png"),
        (paint((255, 0, 0), (0, 130, 0)), "a.png"),  # equally bright
        (paint("white", "steelblue"), "a.jpg"),
        (Image.fromarray(np.where(ELL, 9_000, 50_000).astype(np.uint16)), "a.png"),
        *((paint(ink, (0, 0, 0, 0), "RGBA"), "a.png") for ink in ("black", "white", "#f004")),
        (paint("black", (0, 0, 0, 0), "RGBA"), "a.gif"),
    ],
)
def test_the_figure_lights_the_cells(card_of, image, name):
    assert np.array_equal(card_of(image, name), ELL)


def test_phone_rotation(card_of):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # "turn me clockwise"
    assert np.array_equal(card_of(paint().rotate(90), "a.jpg", exif=exif), ELL)


@pytest.mark.parametrize("mode", ["L", "P", "RGB", "RGBA"])
@pytest.mark.parametrize(("orientation", "stored_turn"), [(3, 180), (6, 90), (8, 270)])
def test_a_scanners_rotation_in_an_uncompressed_tiff(card_of, mode, orientation, stored_turn):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = paint().crop((0, 16, 160, 144)).convert(mode).rotate(stored_turn, expand=True)
    assert np.array_equal(card_of(stored, "a.tif", exif=exif), ELL)


def test_a_wide_picture_keeps_its_aspect(card_of):
    assert np.array_equal(card_of(paint().crop((0, 16, 160, 144))), ELL)


@pytest.mark.parametrize("size", [(1, 1), (1, 3000), (50, 2)])
@pytest.mark.parametrize("colour", ["white", "black", "tan", (0, 0, 0, 0)])
def test_a_plain_picture_lights_nothing(card_of, size, colour):
    assert not card_of(Image.new("RGBA", size, colour)).any()


def photograph(page):
    """The page under a lamp to one side, partly in shadow, with a camera's noise."""
    shadow = Image.new("L", (200, 150), 255)
    ImageDraw.Draw(shadow).polygon([(100, 150), (90, 60), (200, 40), (200, 150)], 130)
    light = np.asarray(shadow.filter(ImageFilter.GaussianBlur(2)).resize(page.size)) / 255
    light *= np.linspace(0.7, 1, page.width)
    noise = np.random.default_rng(0).normal(0, 4, light.shape)
    return Image.fromarray((np.asarray(page) * light + noise).clip(0, 255).astype(np.uint8))


@pytest.mark.parametrize(("ink", "paper"), [(150, 235), (230, 50), (235, 235)])
def test_thin_strokes_survive_a_photograph(card_of, ink, paper):
    page = Image.new("L", (2000, 1600), paper)
    ImageDraw.Draw(page).line([(310, 1050), (1690, 1050)], ink, width=3)
    expected = np.zeros((20, 20), dtype=bool)
    expected[12, 3:17] = ink != paper
    assert np.array_equal(card_of(photograph(page), "a.jpg"), expected)


def test_a_solid_figure_survives_a_photograph(card_of):
    page = paint(110, 235, "L").resize((600, 600), Image.Resampling.NEAREST)
    wrong = card_of(photograph(page), "a.jpg") != ELL
    assert wrong.sum() <= 2  # where the shadow's edge crosses it


def test_handwritten_digits_in_either_ink(card_of):
    for digit in load_digits().images[:60]:
        grey = (digit * 255 / 16).astype(np.uint8)
        card = card_of(Image.fromarray(grey))
        assert np.array_equal(card, card_of(Image.fromarray(255 - grey)))
        centres = card[np.ix_(*[[1, 3, 6, 8, 11, 13, 16, 18]] * 2)]
        assert centres[digit >= 10].all()
        assert not centres[digit <= 4].any()


def test_too_many_pixels_are_refused_from_the_header(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 1000)
    paint().save(path := tmp_path / "big.png")
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(InputError, match=r"big\.png has more than 1,000 pixels"):
        read_image(path, 20)


@pytest.mark.parametrize("form", ["PNG", "JPEG", "GIF"])
def test_a_damaged_picture_is_read_or_named(tmp_path, form):
    paint().resize((24, 24)).save(file := BytesIO(), form)
    rng, path, refusals = np.random.default_rng(0), tmp_path / "torn.png", []
    for _ in range(30):
        data = np.array(file.getbuffer())
        data[rng.integers(12, len(data), size=3)] = rng.integers(256, size=3)
        path.write_bytes(data[: rng.integers(2 * len(data))].tobytes())
        try:
            assert read_image(path, 20).shape == (20, 20)
        except InputError as error:
            refusals.append(str(error))
    assert refusals
    assert all("torn.png" in refusal for refusal in refusals)


def fill(folder, names):
    """Each name becomes a picture if it has "png" in it, and otherwise a line of text."""
    for name in names.split():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if "png" in name.lower():
            paint().save(path, "PNG")
        else:
            path.write_text("not a picture")


def test_folders(tmp_path):
    fill(tmp_path, "dog/b.PNG dog/a.png dog/old/png cat/z.png")
    fill(tmp_path, "notes.txt .DS_Store cat/Thumbs.db cat/._z.png __MACOSX/z.png .git/a.png")
    cards = read_classes(tmp_path, 20)
    assert cards.labels == ["cat", "dog", "dog", "dog"]
    assert cards.names == ["cat/z.png", "dog/a.png", "dog/b.PNG", "dog/old/png"]
    assert np.array_equal(cards.cells, [ELL] * 4)
    unlabelled = read_unlabelled(tmp_path, 8)
    assert (unlabelled.names, unlabelled.labels) == (cards.names, [""] * 4)
    assert read_unlabelled(tmp_path / "cat/z.png", 8).names == ["z.png"]


def test_a_picture_is_known_by_its_content_and_postscript_is_never_run(tmp_path, monkeypatch):
    paint().save(tmp_path / "scan", "PPM")
    (tmp_path / "notes").write_text("P1 was the first patient")
    assert read_unlabelled(tmp_path, 20).names == ["scan"]
    paint().save(tmp_path / "a.eps")
    runs = []
    monkeypatch.setattr("PIL.EpsImagePlugin.Ghostscript", lambda *given: runs.append(given))
    with pytest.raises(InputError, match=r"a\.eps.* as PNG or JPEG"):
        read_unlabelled(tmp_path, 20)
    assert not runs


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("", "Cannot open .*pets"),
        ("a.png", "pets has no class folders"),
        ("cat/a.png dog/notes.txt", "dog has no pictures"),
        ("cat/a.png stray.png", r"stray\.png is in no class"),
        ("cat/a.png cat/b.jpg", r"b\.jpg: it is damaged"),
        ("cat/a.png cat/b.HEIC", r"b\.HEIC.* as PNG or JPEG"),
        ("cat/a.png cat/b.svg", r"b\.svg.* as PNG or JPEG"),
    ],
)
def test_bad_folders(tmp_path, names, message):
    fill(tmp_path / "pets", names)
    with pytest.raises(InputError, match=message):
        read_classes(tmp_path / "pets", 20)
