"""`marki.watch`, in a notebook and out of one."""

import json
from types import SimpleNamespace

import IPython
import pytest

import marki
from marki.desktop import window


def test_in_a_notebook_it_is_a_widget_that_answers_with_fonts_and_frames(monkeypatch):
    monkeypatch.setattr(IPython, "get_ipython", lambda: SimpleNamespace(kernel=None))
    widget, sent = marki.watch("xor", rate=2, paused=True), []
    monkeypatch.setattr(widget, "send", lambda reply, buffers: sent.append((reply, buffers)))
    frame = json.dumps({"seconds": 0, "size": [960, 540], "density": 1, "events": []})
    widget._handle_custom_msg({"view": "one", "json": frame, "buffers": 0}, [])
    ((reply, buffers),) = sent
    answer = json.loads(reply["json"])
    fonts = [buffers[order[2]["bytes"]] for order in answer["orders"] if order[0] == "font"]
    assert [font[:4] for font in fonts] == [b"\0\1\0\0"] * 4  # TrueType's signature
    ((_rect, calls),) = next(each[2] for each in answer["orders"] if each[0] == "paint")["patches"]
    assert any("η = 2" in call[2] for call in calls if call[0] == "text")
    assert not answer["moving"]


def test_a_file_that_is_dropped_in_a_notebook_is_put_together_from_its_pieces(monkeypatch):
    monkeypatch.setattr(IPython, "get_ipython", lambda: SimpleNamespace(kernel=None))
    widget, sent = marki.watch("xor"), []
    monkeypatch.setattr(widget, "send", lambda reply, buffers: sent.append(reply))
    for piece in (b"fur,purrs,kind\n1,1,c", b"at\n1,0,dog\n0,0,dog\n"):
        widget._handle_custom_msg({"view": "one", "buffer": 0}, [memoryview(piece)])
    drop = ["files", [["pets.csv", {"bytes": 0}]]]
    frame = json.dumps({"seconds": 0, "size": [960, 540], "density": 1, "events": [drop]})
    widget._handle_custom_msg({"view": "one", "json": frame, "buffers": 1}, [])
    assert "Read 3 rows from pets.csv" in json.loads(sent[0]["json"])["orders"][-1][1]


def test_elsewhere_it_opens_the_window_or_says_that_there_is_no_display(monkeypatch):
    with pytest.raises(marki.InputError, match="no display"):
        marki.watch()
    shown = []
    monkeypatch.setattr(window, "has_display", lambda: True)
    monkeypatch.setattr(window.Window, "run", lambda self: shown.extend(self.screen.written))
    assert marki.watch("xor") is None
    assert any("XOR" in text for text, _box in shown)
