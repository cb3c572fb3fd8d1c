"""What a screen reader is given of the panel: its sentence, and its controls by name."""

from marki.language import N_, _
from marki.panel.hotspots import Hotspot
from marki.panel.model.panel import Panel
from marki.panel.narration import answers_in_words, narrate
from marki.panel.screen import Screen

_MOST_WORDS = 3  # lines of text that a control's label takes from the screen
_PLACE = "left: {:.1f}px; top: {:.1f}px; width: {:.1f}px; height: {:.1f}px"
# What is said for a hotspot whose own words do not tell what it is, by its name without a number
_SPOKEN = {
    "title": N_("title"),
    "agreement": N_("agreement with the rule"),
    "timeline": N_("timeline"),
    "−": N_("slower"),
    "+": N_("faster"),
    "☰": N_("Menu"),
    "❚◀": N_("Previous record"),
    "▶❚": N_("Next record"),
    "▶": N_("Run or pause"),
    "❚❚": N_("Run or pause"),
    "sensors": N_("sensors"),
    "sensor": N_("sensor"),
    "switchboard": N_("switchboard"),
    "bias": N_("bias"),
    "feedback": N_("feedback"),
    "hidden": N_("hidden units"),
    "retina": N_("retina"),
    "draw": N_("drawing pad"),
    "pad": N_("drawing pad"),
    "plugboard": N_("plugboard"),
    "sockets": N_("sockets"),
    "wires": N_("wires"),
    "deck": N_("The deck"),
    "knobs": N_("Knobs"),
    "wall": N_("Knobs"),
    "dials": N_("Pick a knob"),
    "knob": N_("knob"),
    "previous dial": N_("previous knob"),
    "next dial": N_("next knob"),
    "close dial": N_("Close"),
    "lamps": N_("response"),
    "meter": N_("meter"),
    "target": N_("target t"),
    "view": N_("view"),
    "views": N_("view"),
    "alone": N_("View alone"),
    "previous view": N_("previous view"),
    "next view": N_("Next view"),
    "previous page": N_("previous page"),
    "next page": N_("next page"),
    "next chart": N_("next chart"),
    "boundary": N_("Boundary"),
    "weights": N_("Weights"),
    "proof": N_("Proof"),
    "error": N_("Error"),
    "table": N_("Table"),
    "scope": N_("Scope"),
    "plot": N_("plot"),
    "pen": N_("pen"),
    "across": N_("horizontal axis"),
    "up": N_("vertical axis"),
    "rub out": N_("rub out"),
}


def sentence(panel: Panel) -> str:
    """The words of whatever stands in front of the panel, or else those under the machine."""
    if panel.overlay and (panel.overlay.covers or panel.overlay.sentence):
        return panel.overlay.sentence
    first = panel.machines.instruments[0]
    words = narrate(first.scene, running=panel.transport.running)
    if first.answers:
        words = f"{words} {answers_in_words(first.scene.problem, first.answers)}"
    return panel.remark or words


def controls(screen: Screen, density: float = 1) -> list[tuple[str, str, str]]:
    """Each named hotspot's name, its label, and its place as CSS. One place has one control."""
    lines = [(text.replace("\u200a", ""), box.centre) for text, box in screen.written]
    listed = {}
    for name, spot in by_name(screen).items():
        words = [text for text, centre in lines if spot.box.holds(centre)]
        place = _PLACE.format(*(length * screen.scale / density for length in spot.box))
        listed[place] = name, _label(name, " ".join(words[:_MOST_WORDS])), place
    return list(listed.values())


def by_name(screen: Screen) -> dict[str, Hotspot]:
    """The hotspots that have a name. Of two with the same, it is the one on top."""
    return {spot.name: spot for spot in screen.hotspots if spot.name}


def _label(name: str, words: str) -> str:
    """A button's own words, or the name of a part or a bare sign with any words that it has."""
    kind = "view" if name.startswith("view ") else name.rstrip("0123456789").strip()
    if kind not in _SPOKEN:
        return words.strip() or name
    spoken = _(_SPOKEN[kind])
    if name[-1].isdigit():
        spoken += name.removeprefix(kind)
    if not any(map(str.isalnum, words)):
        return spoken
    return _("{name}: {words}").format(name=spoken, words=words)
