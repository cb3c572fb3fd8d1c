"""The window and the notebook speak their panel's language, and switch at a press."""

import json

import pygame
from scripts import needs_chinese

from marki.desktop.fonts import lettering
from marki.desktop.host import DesktopHost
from marki.desktop.window import Window
from marki.language import Language, Languages
from marki.language.offer import offer
from marki.panel.model.panel import Panel
from marki.runs.setup import set_up
from marki.web.driver import Driver

NO_FONTS = {face: {} for face in ("sans", "bold", "mono", "digits")}


def test_the_key_and_a_press_switch_a_windows_language_but_not_the_terminals(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pygame.display.init()
    told = []
    host = DesktopHost(tell=told.append)
    panel = Panel(set_up("or"), host, languages=offer(["de"]))
    window = Window(panel, host, size=(960, 540))

    def words_after(kind, **details):
        window.frame([pygame.Event(kind, details)], 0)
        return [text for text, _box in window.screen.written]

    assert "Lernen drei Regler das ODER?" in dict(window.screen.written)
    offered = words_after(pygame.KEYDOWN, key=pygame.K_l, mod=0, scancode=0)
    assert offered.count("Von einer KI übersetzt") == 3
    button = next(spot.box for spot in window.screen.hotspots if spot.name == "Русский")
    shown = words_after(pygame.MOUSEBUTTONDOWN, pos=window.screen.at(button.centre), button=1)
    assert {"Выучат ли три ручки ИЛИ?", "Граница решения"} <= set(shown)
    words_after(pygame.KEYDOWN, key=pygame.K_w, mod=0, scancode=0)
    assert panel.remark.startswith("Настройки сохранены")
    assert told[0].startswith("Saved the set-up")


def test_each_output_of_a_notebook_has_its_own_language():
    languages = offer(["ru"])
    first, second = (Driver(set_up("or"), NO_FONTS, languages.copy()) for _output in range(2))
    second.panel.languages.choose("de")
    message = json.dumps({"seconds": 0, "size": [960, 540], "density": 1, "events": []})
    sentences = [json.loads(each.frame(message)[0])["orders"][-1][1] for each in (first, second)]
    assert [sentence.split(".")[0] for sentence in sentences] == ["Готово", "Bereit"]


@needs_chinese
def test_chinese_is_not_drawn_in_japanese_forms():
    def drawn_in(code):
        with Languages(Language(code, code)).speaking():
            return pygame.image.tobytes(lettering("直", "sans", 60, (0, 0, 0)), "RGBA")

    assert drawn_in("en") == drawn_in("zh") != drawn_in("ja")
