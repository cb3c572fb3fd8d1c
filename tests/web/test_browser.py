"""The page in Chromium, from the disk, with the network off. The tests share one page."""

import io

import numpy as np
import pygame
import pytest
from PIL import Image, ImageDraw
from web.browsing import PHONE, Visitor, chromium, require_browser, write_page

import marki
from marki.charts.catalogue import offered
from marki.desktop.host import DesktopHost
from marki.desktop.painter import Painter
from marki.panel.model.commands import command_for
from marki.panel.model.panel import Panel
from marki.report.data import as_json
from marki.runs.setup import set_up
from marki.scenario.catalogue import bundled_names

pytestmark = pytest.mark.xdist_group("browser")
LABEL = "</script><u>"
WIPE = """() => {
  const canvas = document.querySelector("canvas");
  canvas.getContext("2d").reset();
  canvas.dispatchEvent(new Event("contextrestored"));
}"""
TABLE = f"fur,purrs,kind\n1,1,{LABEL}\n1,0,dog\n0,0,dog\n"


@pytest.fixture(scope="module")
def browser():
    require_browser()
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def written(browser, tmp_path_factory):
    """A page that opens on OR and has a table of the user's too, and what the command said."""
    folder = tmp_path_factory.mktemp("page")
    (folder / "pets.csv").write_text(TABLE)
    (folder / "pets.toml").write_text(f'title = "{LABEL}"\n[records]\nfile = "pets.csv"')
    return folder / "marki.html", write_page("or", folder / "pets.toml", folder / "marki.html")


@pytest.fixture(scope="module")
def shared_visitor(browser, written):
    return Visitor(browser, written[0])


@pytest.fixture
def visitor(shared_visitor):
    shared_visitor.open("or")
    yield shared_visitor
    errors, shared_visitor.errors[:] = shared_visitor.errors[:], []
    assert not errors, errors[0]


def test_the_file_is_small_says_what_it_publishes_and_asks_nobody(written, visitor):
    path, said = written
    assert path.stat().st_size < 16e6
    assert "It holds the 3 records of" in said
    assert {address.partition(":")[0] for address in visitor.requests} <= {"file", "blob", "data"}
    assert [url for url in visitor.requests if url.startswith("file")] == [path.as_uri()]
    visitor.page.get_by_role("button", name="About").click()
    licences = visitor.page.locator("#about:popover-open pre").text_content()
    visitor.page.keyboard.press("Escape")
    for name in ("Mozilla Public", "PYTHON SOFTWARE", "NumPy", "simpy", "chardet", "Bitstream"):
        assert name in licences


def test_a_warning_shows_only_where_scripts_do_not_run(browser, written, visitor):
    assert visitor.page.locator("#no-script").count() == 0
    with browser.new_context(offline=True, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(written[0].as_uri())
        assert page.get_by_text("Scripts do not run here").is_visible()


def test_it_plays_or_and_steps_back_by_the_keyboard(visitor):
    visitor.page.locator("canvas").focus()
    for key in "++++++ ":
        visitor.page.keyboard.press(key)
    ended = visitor.until("state.step > 0 && !state.running")
    assert (ended["verdict"], ended["weights"]) == ("settled", [[0.5, 0.5, 0.5]])
    for _ in range(ended["step"] - 1):
        visitor.page.keyboard.press("ArrowLeft")
    assert (visitor.state["step"], visitor.state["weights"]) == (1, [[-0.5, 0.5, 0.5]])


def test_a_knob_follows_the_mouse(visitor):
    mouse = visitor.page.mouse
    mouse.move(*visitor.place("knob 1", 0.5, 0.2))
    mouse.down()
    mouse.move(*visitor.place("knob 1", 0.9, 0.5), steps=3)
    mouse.up()
    bias, first, second = visitor.state["weights"][0]
    assert (bias, second) == (0, 0)
    assert first > 0


def test_every_bundled_scenario_gives_the_desktops_json(visitor):
    differing = []
    for name in set(bundled_names()) - {"draw"}:  # it has no records until someone draws
        there = visitor.js("name => marki.started.then(({ ask }) => ask('run', name))", name)
        here = "".join(as_json(marki.run(name), steps=False))
        differing += [name] if there != here else []
    assert differing == []
    assert visitor.js("marki.run('or')")["weights"] == [[0.5, 0.5, 0.5]]


def test_every_scenario_draws_every_view_with_the_pages_libraries(visitor):
    """They lack SciPy and Pillow, and NumPy's indices have 32 bits."""
    program = """if True:
        from types import SimpleNamespace

        from marki.panel import layout
        from marki.panel.canvas import Canvas
        from marki.panel.model.panel import Panel
        from marki.panel.model.viewing import offered
        from marki.runs.setup import set_up
        from marki.scenario.catalogue import bundled_names

        drawn, host = 0, SimpleNamespace(by_finger=False, can_quit=False)
        for name in bundled_names():
            panel = Panel(set_up(name, deck=False), host)
            panel.transport.seek(2)
            panel.transport.run()
            panel.tick(1.5)
            for view in [None, *offered(panel.problem)]:
                panel.viewing.wanted, panel.viewing.alone = view, view is not None
                layout.show(Canvas((960, 540), lambda text, *_: 6 * len(text)), panel)
                drawn += 1
    """
    drawn = visitor.js(
        "code => marki.started.then(({ python }) => python.runPython(code + '\\ndrawn'))", program
    )
    assert drawn > 3 * len(bundled_names())


@pytest.mark.parametrize("name", ["or", "xor-hidden", "alphabet"])
def test_it_looks_like_the_desktop_in_every_view(visitor, name):
    visitor.open(name)
    panel = Panel(set_up(name), host := DesktopHost())
    host.can_quit = False  # or its help would list one more key
    for key in ["h", "h", "z", *["v" for _view in offered(panel.problem)], "z"]:
        visitor.press(key)
        command_for(panel, key, shift=False).run(panel)
        assert visitor.state["step"] == 0
        shot = visitor.picture()
        Painter().show(surface := pygame.Surface(shot.size), panel)
        desktop = Image.frombytes("RGB", shot.size, pygame.image.tobytes(surface, "RGB"))
        # In blocks, since letters and edges are smoothed differently.
        ours, theirs = (np.asarray(each.reduce(16), int) for each in (shot, desktop))
        assert np.mean(abs(ours - theirs).max(axis=2) > 25) < 0.01, panel.viewing.wanted


def test_a_frame_painted_in_patches_is_the_frame_painted_whole(visitor):
    for name in ("xor", "alphabet"):
        visitor.open(name)
        visitor.press("+", "+", "+", "space")
        visitor.until("state.step >= 2")
        visitor.press("space")
        patched = visitor.picture()
        visitor.js(WIPE)
        visitor.press("escape")
        apart = abs(np.asarray(patched, int) - np.asarray(visitor.picture())).max(axis=2)
        # Chromium smooths a curve's edge a little differently where a patch cuts the curve.
        assert apart.max() < 128, name
        assert np.mean(apart > 25) < 0.0005, name


def test_a_dropped_table_is_learnt_and_its_label_stays_text(visitor):
    visitor.drop("mine.csv", TABLE.encode("utf-16"))
    visitor.until("state.title === 'mine.csv'")
    visitor.press("r", "right", "right", "left", "+")
    assert LABEL in visitor.js(
        "[...document.querySelectorAll('button')].map(b => b.ariaLabel) + ''"
    )
    visitor.press(*"++++++++", "space")
    assert visitor.until("!state.running")["verdict"] == "settled"
    visitor.page.locator("#own").select_option(label=LABEL)
    assert visitor.until("state.title !== 'mine.csv'")["title"] == LABEL
    assert visitor.page.locator("u").count() == 0


def test_a_workbook_and_a_folder_of_pictures_open(visitor, tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for row in (["a", "b", "kind"], [0, 1, "x"], [1, 0, "y"]):
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    visitor.page.locator("#files").set_input_files(tmp_path / "book.xlsx")
    assert visitor.until("state.title === 'book.xlsx'")["records"] == 2
    for kind in ("ellipse", "line"):
        (folder := tmp_path / "shapes" / kind).mkdir(parents=True)
        for size in (40, 60):
            picture = Image.new("RGB", (80, 80), "white")
            getattr(ImageDraw.Draw(picture), kind)((5, 5, size, size), "black", width=4)
            picture.save(folder / f"{size}.png")
    visitor.page.locator("#folder").set_input_files(tmp_path / "shapes")
    assert visitor.until("state.title === 'shapes'")["records"] == 4
    visitor.drag_in((tmp_path / "shapes").rename(tmp_path / "dropped"))
    assert visitor.until("state.title === 'dropped'")["records"] == 4
    visitor.press("space")
    visitor.drop("broken.png", b"no picture")
    visitor.page.get_by_role("status").filter(has_text="cannot read broken.png").wait_for()


def test_downloads(visitor, tmp_path):
    button = visitor.page.get_by_role("button", name="Table", exact=True).last
    name, table = visitor.download(button.click)
    assert name == "marki-table.csv"
    assert len(table.splitlines()) == 1 + len(marki.run("or").steps)
    name, picture = visitor.download(lambda: visitor.press("s"))
    assert (name, Image.open(io.BytesIO(picture)).width) == ("marki.png", 1280)
    name, setup = visitor.download(lambda: visitor.press("w"))
    (tmp_path / name).write_bytes(setup)
    assert marki.run(tmp_path / name).weights == marki.run("or").weights


def test_a_screen_reader_hears_the_sentence_and_works_the_controls(visitor):
    visitor.page.get_by_role("button", name="Step").focus()
    visitor.page.keyboard.press("Enter")
    visitor.until("state.step === 1")
    assert "Record 1" in visitor.sentence
    visitor.page.locator("canvas").focus()
    visitor.page.keyboard.press("Escape")
    visitor.page.keyboard.press("Tab")
    assert visitor.js("document.activeElement.localName") == "button"
    visitor.press("f10")
    assert (visitor.control("Theme").count(), visitor.control("Quit").count()) == (1, 0)


def test_a_paused_or_hidden_page_asks_for_no_frame(visitor):
    count = """async () => {
      const { pump } = await marki.started, exchange = pump.exchange;
      const wait = (time) => new Promise((resolve) => setTimeout(resolve, time));
      await new Promise(requestAnimationFrame).then(() => wait(100));
      let frames = 0;
      pump.exchange = (...message) => (frames++, exchange(...message));
      for (let turn = 0; turn < 10; turn++) await new Promise(requestAnimationFrame);
      pump.exchange = exchange;
      return frames;
    }"""
    hide = """(value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    }"""
    visitor.open("xor")
    paused = visitor.js(count)
    visitor.press("space")
    visitor.js(hide, True)
    hidden = visitor.js(count)
    visitor.js(hide, False)
    assert (paused, hidden) == (0, 0)
    assert visitor.js(count) >= 5


def test_sound_resizing_and_full_screen(visitor):
    visitor.js("""() => {
      const start = AudioBufferSourceNode.prototype.start;
      window.played = new Set();
      AudioBufferSourceNode.prototype.start = function () {
        played.add(this.loop);
        start.call(this);
      };
    }""")
    visitor.press("m", "+", "+", "right")
    visitor.until("state.step === 1")
    visitor.press("m")
    assert visitor.js("[...played].sort()") == [False, True]  # a click, and the hum
    visitor.page.set_viewport_size({"width": 800, "height": 600})
    visitor.until("document.querySelector('canvas').width === 800")
    visitor.page.set_viewport_size({"width": 1280, "height": 720})
    visitor.page.locator("canvas").focus()
    for wanted in ("document.fullscreenElement", "!document.fullscreenElement"):
        visitor.page.keyboard.press("F11")
        visitor.until(wanted)


def test_a_phone_has_buttons_for_a_finger_either_way_up(browser, written):
    phone = Visitor(browser, written[0].as_uri() + "#or", **PHONE)
    for width, height in ((844, 390), (667, 375), (390, 844)):
        phone.page.set_viewport_size({"width": width, "height": height})
        phone.until(f"document.querySelector('canvas').width === {2 * width}")
        phone.open("or")
        phone.page.touchscreen.tap(*phone.place("view boundary"))
        phone.until("document.querySelector('[data-control=\"pen 0\"]')")
        for name in ("◀ Back", "Step ▶", "−", "+", "pen 0", "☰"):
            box = phone.control(name).bounding_box()
            assert min(box["width"], box["height"]) >= 44, (width, name)


def test_a_phone_teaches_drawings_and_its_link_and_page_reopen_them(browser, written, tmp_path):
    phone = Visitor(browser, written[0].as_uri() + "#draw", **PHONE)
    assert phone.js("document.querySelector('canvas').width") == 2 * 390
    touch = phone.context.new_cdp_session(phone.page)

    def draw(*shares):
        for share, kind in zip(shares, ("touchStart", "touchMove"), strict=True):
            x, y = phone.place("draw", *share)
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert not phone.state["running"]

    phone.press(*"+++++++++")
    for number, stroke in enumerate([((0.5, 0.1), (0.5, 0.9)), ((0.1, 0.5), (0.9, 0.5))]):
        draw(*stroke)
        phone.page.touchscreen.tap(*phone.place(f"It is {'AB'[number]}"))
        taught = phone.until(f"state.records === {number + 1} && !state.running")
    assert taught["verdict"] == "settled"

    phone.press("f10")
    phone.page.touchscreen.tap(*phone.place("Full screen"))
    phone.until("document.fullscreenElement")
    phone.js("document.exitFullscreen()")
    phone.js("navigator.clipboard.writeText = async (text) => { window.copied = text; }; 0")
    phone.page.get_by_role("button", name="Copy link").tap()
    assert "It holds your records" in phone.sentence
    link = phone.js("copied")
    _name, page = phone.download(phone.page.get_by_role("button", name="Save as a page").tap)
    (tmp_path / "own.html").write_bytes(page)
    phone.context.close()
    fresh = Visitor(browser, tmp_path / "own.html", viewport={"width": 800, "height": 480})
    assert fresh.until("!state.running") == taught
    fresh.open("or")
    fresh.js("link => { location.hash = new URL(link).hash; }", link)
    assert fresh.until("state.records === 2 && !state.running") == taught
    assert fresh.errors == phone.errors == []
    fresh.context.close()
