from unittest.mock import Mock

from marki.desktop import window
from marki.desktop.fonts import text_width
from marki.panel import layout
from marki.panel.canvas import Canvas
from marki.results.run import Run


def written_in(code, panel):
    panel.languages.choose(code)
    with panel.languages.speaking():
        screen = layout.show(Canvas((1920, 1080), text_width, 1), panel)
    return {text for text, _box in screen.written}


def test_the_labels_of_a_comparison_follow_a_change_of_language(cli, monkeypatch):
    monkeypatch.setattr(window, "has_display", lambda: True)
    monkeypatch.setattr(window, "Window", opened := Mock())
    assert cli("watch", "or", "--versus", "rate=1", "--language", "de").status == 0
    panel, _host = opened.call_args.args
    assert "As it is" not in written_in("de", panel)
    assert {"As it is", "rate=1"} <= written_in("en", panel)


def test_with_no_display_an_exhibit_prints_the_run_as_the_panel_does(cli, monkeypatch):
    monkeypatch.setattr(window, "has_display", lambda: False)
    exhibit, panel = cli("watch", "--exhibit"), cli("watch")
    assert (exhibit.status, exhibit.out) == (0, panel.out)
    assert "no display" in exhibit.err
    assert "after 3 corrections" in exhibit.out


def test_the_second_machine_of_a_data_set_is_prepared_too(cli, monkeypatch, iris):
    monkeypatch.setattr(window, "has_display", lambda: True)
    monkeypatch.setattr(window, "Window", opened := Mock())
    assert cli("watch", iris[1], "--versus", "rate=0.1").status == 0
    panel, _host = opened.call_args.args
    first, second = (Run(each.timeline.setup, "numeric") for each in panel.machines.instruments)
    # From zero weights, a fifth of the rate gives a fifth of each weight and changes nothing else.
    assert second.weights == [[weight / 5 for weight in unit] for unit in first.weights]


def test_two_machines_have_one_length(cli):
    refused = cli("record", "xor", "two.png", "--versus", "epochs=5")
    assert (refused.status, "cannot change the run's length" in refused.err) == (2, True)
