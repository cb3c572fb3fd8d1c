"""An exhibit's page in Chromium, with a made-up camera that shows cards on a table."""

import numpy as np
import pytest
from hands import sloppy
from photographs import drawn_card, on_a_table
from PIL import Image
from web.browsing import Visitor, chromium, require_browser, write_page

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("exhibit")]
TOUR = """
[[stop]]
picture = "red.png"
caption = { en = "A red card", de = "Eine rote Karte" }
seconds = 600
[[stop]]
scenario = "draw"
"""
CARDS = ["circle", "cross"] * 6
RATE = 2  # cards a second
WATCH_CAMERA = """() => {
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  window.streams = [];
  navigator.mediaDevices.getUserMedia = async (wish) => {
    if (window.refusal) throw new DOMException("", window.refusal);
    streams.push(await ask(wish));
    return streams.at(-1);
  };
}"""
# The stream runs by the clock, however slow the test. So only the pictures of one card that is new
# are let through, and each tells which card it has by the grey of its corner.
NEXT_CARD = """async (seen) => {
  const { pump } = await marki.started, send = (window.ownSend ??= pump.send);
  return new Promise((resolve) => {
    pump.send = async (kind, ...values) => {
      if (kind !== "camera") return send(kind, ...values);
      const card = Math.floor(values[0].bytes[1] / 20);
      if (!seen || seen.includes(card)) return;
      seen = null;
      for (let shown = 0; shown < 3; shown++) {
        send(kind, ...values);
        await pump.frame();
      }
      resolve(card);
    };
  });
}"""


def write_stream(path):
    rng = np.random.default_rng(11)
    with path.open("wb") as stream:
        stream.write(b"YUV4MPEG2 W640 H480 F%d:1 Ip A1:1 C420jpeg\n" % RATE)
        for number, shape in enumerate(CARDS):
            photograph = on_a_table(drawn_card(shape, rng), rng)
            photograph.paste((20 * number + 10,) * 3, (0, 0, 8, 8))
            luma, *colours = photograph.convert("YCbCr").split()
            planes = [luma.point(lambda level: 16 + level * 219 // 255)]
            planes += [plane.reduce(2) for plane in colours]
            stream.write(b"FRAME\n" + b"".join(plane.tobytes() for plane in planes))


@pytest.fixture(scope="module")
def shared_visitor(tmp_path_factory):
    require_browser()
    folder = tmp_path_factory.mktemp("exhibit")
    Image.new("RGB", (400, 300), (200, 30, 60)).save(folder / "red.png")
    (folder / "tour.toml").write_text(TOUR)
    write_page(folder / "tour.toml", folder / "exhibit.html")
    write_stream(folder / "cards.y4m")
    with chromium(
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={folder / 'cards.y4m'}",
    ) as browser:
        visitor = Visitor(browser, folder / "exhibit.html", viewport={"width": 540, "height": 960})
        visitor.js(WATCH_CAMERA)
        yield visitor


@pytest.fixture
def visitor(shared_visitor):
    yield shared_visitor
    leave(shared_visitor)
    assert not shared_visitor.errors
    assert all(url.startswith(("file:", "blob:", "data:")) for url in shared_visitor.requests)


def leave(visitor):
    """A minute passes with no touch."""
    minute = "({ pump }) => pump.frame(performance.now() + 60000).then(() => pump.frame())"
    while not visitor.js(f"marki.started.then({minute}).then(marki.state)")["touring"]:
        pass


def tap(visitor, name):
    visitor.page.mouse.click(*visitor.place(name))
    return visitor.state


def test_the_page_is_locked_and_shows_its_picture_in_two_languages(visitor):
    assert visitor.picture().getpixel((270, 400)) == (200, 30, 60)
    assert not visitor.page.locator("#bar").is_visible()
    menu = (
        "!document.body.dispatchEvent(new Event('contextmenu', {bubbles: true, cancelable: true}))"
    )
    assert visitor.js(menu)
    visitor.drop("pets.csv", b"a,b\n1,0\n0,1\n")
    assert "only its tour" in visitor.js("marki.open('xor').catch((error) => error.message)")
    assert tap(visitor, "language de")["touring"]
    assert "Eine rote Karte" in visitor.sentence
    assert visitor.js("document.documentElement.lang") == "de"


def test_three_of_each_shape_teach_it_nine_in_ten_and_nothing_is_stored(visitor):
    rng, shapes, mouse = (
        np.random.default_rng(2),
        ("triangle", "circle", "cross"),
        visitor.page.mouse,
    )

    def draw(shape):
        for stroke in sloppy(shape, rng):
            first, *rest = (stroke[::2] * 330 + (20, 130)).tolist()
            mouse.move(*first)
            mouse.down()
            for point in rest:
                mouse.move(*point)
            mouse.up()
        return visitor.state["game"]

    for place in 3 * [0, 1, 2]:
        assert draw(shapes[place])["lit"]  # even the first, which began on the picture
        tap(visitor, f"class {place + 1}")
    right = 0
    for shape in rng.choice(shapes, 10):
        right += draw(shape)["answer"] == shape
        tap(visitor, "clear")
    assert right >= 9
    stored = "indexedDB.databases().then((all) => all.length + localStorage.length)"
    assert visitor.js(stored) == 0
    assert visitor.js("sessionStorage.length + location.hash.length + streams.length") == 0


def test_a_resting_finger_shuts_out_no_other_and_a_dot_is_inked(visitor):
    session, resting = visitor.context.new_cdp_session(visitor.page), {"id": 0, "x": 450, "y": 750}

    def touch(kind, *points):
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    touch("Start", resting)
    assert not visitor.state["game"]["lit"]
    touch("Start", resting, dot := {"id": 1, "x": 150, "y": 250})
    touch("End", dot)
    visitor.until("state.game.lit")
    assert not visitor.state["touring"]
    assert max(visitor.picture().getpixel((150, 250))) < 60
    touch("End")


def test_the_camera_teaches_circle_from_cross_and_stops_when_the_visitor_leaves(visitor):
    visitor.page.mouse.click(270, 700)
    assert not visitor.state["touring"]
    tap(visitor, "camera")
    seen, right = [], []
    while len(seen) < len(CARDS):
        seen.append(visitor.js(NEXT_CARD, seen))
        shape = CARDS[seen[-1]]
        assert visitor.state["game"]["lit"]
        if len(seen) <= 4:
            tap(visitor, "class 2" if shape == "circle" else "class 3")
        else:
            right.append(visitor.state["game"]["answer"] == shape)
    visitor.js("marki.started.then(({ pump }) => { pump.send = ownSend; })")
    assert right == [True] * 8
    leave(visitor)
    tracks = "streams.flatMap((each) => each.getTracks()).map((track) => track.readyState)"
    visitor.until(f"{tracks}.join() === 'ended'")  # in place of its next picture


@pytest.mark.parametrize(
    ("refusal", "message"), [("NotAllowedError", "not allowed"), ("NotFoundError", "No camera")]
)
def test_a_camera_that_is_refused_or_missing_gets_a_plain_message(visitor, refusal, message):
    visitor.js("name => { window.refusal = name }", refusal)
    visitor.page.mouse.click(270, 700)
    assert not visitor.state["touring"]
    tap(visitor, "camera")
    assert message in visitor.sentence
    visitor.js("window.refusal = null")
