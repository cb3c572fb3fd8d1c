"""What a film says in words, gathered frame by frame and written as WebVTT."""

import html
from dataclasses import dataclass

from marki.exhibit.exhibit import Exhibit
from marki.exhibit.tours.tour import translated
from marki.language.lines import reading_seconds
from marki.panel.model.panel import Panel
from marki.panel.narration import announcement, narrate
from marki.panel.parts.cut import skipping
from marki.report.escaping import terminal
from marki.report.names import scenario_about, scenario_title

# A caption stands at the top, clear of the sentences. All other lines take the player's own place.
_PLACES = {"caption": " line:0"}


@dataclass
class _Subtitle:
    kind: str
    occasion: object  # it lasts while this stays the same
    text: str
    begins: float
    ends: float


class Subtitles:
    """A film's subtitles, of which a caption, a piece of news and a sentence may overlap.

    A record's sentence grows with its beats, too quickly to be read, so its subtitle is the
    finished sentence, from the record's first frame to its last. A caption that comes with the
    verdict begins early enough to be read, as far as the title before it can spare the time.
    """

    def __init__(self, panel: Panel, exhibit: Exhibit | None = None) -> None:
        self._panel, self._exhibit = panel, exhibit
        self._all: list[_Subtitle] = []
        self._last: dict[str, _Subtitle] = {}  # by kind
        self._closing: list[tuple[_Subtitle, _Subtitle]] = []  # each title with its caption

    def note(self, begins: float, ends: float) -> None:
        """Take the words of the frame that has just been drawn, which lasts between two seconds."""
        panel, exhibit, caption = self._panel, self._exhibit, ""
        scenario = panel.machines.described
        title, about = scenario_title(scenario), scenario_about(scenario)
        lines: dict[str, tuple[object, str]] = {}
        if exhibit:
            caption = translated(exhibit.stop.caption or exhibit.stop.title)
        if not (exhibit and exhibit.covers):
            ended = panel.machines.instruments[0].banner
            caption = caption or (about if about and ended else title)
            lines = _said_by(panel)
        for kind, (occasion, text) in {"caption": (caption, caption), **lines}.items():
            last = self._last.get(kind)
            if last and last.ends == begins and last.occasion == occasion:
                last.text, last.ends = text, ends
            elif text:
                self._last[kind] = _Subtitle(kind, occasion, text, begins, ends)
                self._all.append(self._last[kind])
                if last and (last.text, text) == (title, about):
                    self._closing.append((last, self._last[kind]))

    def vtt(self) -> str:
        """The file's text. Nothing in a subtitle can be taken for markup."""
        for title, caption in self._closing:
            wanted = caption.ends - reading_seconds(caption.text)
            earliest = title.begins + max(reading_seconds(title.text), 1)
            title.ends = caption.begins = min(max(wanted, earliest), caption.begins)
        blocks = (
            f"{_time(each.begins)} --> {_time(each.ends)}{_PLACES.get(each.kind, '')}\n"
            + html.escape(terminal(" ".join(each.text.split())), quote=False)
            for each in sorted(self._all, key=lambda each: each.begins)
        )
        return "\n\n".join(("WEBVTT", *blocks)) + "\n"


def _said_by(panel: Panel) -> dict[str, tuple[object, str]]:
    """The news and the sentence, each with its occasion."""
    if cut := panel.transport.cut:
        return {"sentence": (cut, skipping(cut))}
    instruments = panel.machines.instruments[0]
    scene, timeline, banner = instruments.scene, instruments.timeline, instruments.banner
    news = announcement(scene, timeline.position) or (banner.text if banner else "")
    said: dict[str, tuple[object, str]] = {"news": (news, news)}
    if scene.levels is not None and not scene.averaged:
        step = timeline.position if timeline.resting else timeline.position + 1
        sentence = narrate(scene, running=False)
        said["sentence"] = (timeline.setup, step), sentence
    return said


def _time(seconds: float) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
