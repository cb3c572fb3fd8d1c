"""The one table of commands, which gives the keys, the buttons and the help.

A key is named by its small letter or sign, or as "space", "return", "escape", "tab", "left",
"right", "up", "down", "pageup", "pagedown", "f1" and so on. Clickers also send Esc, F5 and the
full stop, so none of those may quit or reset.
"""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from marki.language import N_, _
from marki.panel.model import files
from marki.panel.model.panel import Panel
from marki.scenario.catalogue import DEMOS

Need = Literal["one machine", "unlocked", "quitting", "cards", "labels", "pointer"]
REPEATING_KEYS = {"right", "left", "up", "down", "pageup", "pagedown", "tab", "+", "=", "-"}


class Command(NamedTuple):
    """Something that a key or a button does to the panel."""

    run: Callable[[Panel], object]
    keys: tuple[str, ...]
    label: str = ""  # of its button, to be translated
    needs: Need | None = None
    lit: Callable[[Panel], bool] = lambda panel: False  # whether its button is lit

    def available(self, panel: Panel) -> bool:
        """Whether the panel, as it is now, takes this command."""
        match self.needs:
            case "one machine":
                return not panel.machines.comparing
            case "unlocked":
                return not panel.mode.locked
            case "cards":
                return not panel.machines.comparing and panel.problem.records.rows.shape is not None
            case "labels":
                return not panel.machines.comparing and bool(panel.problem.classes.labels)
            case "pointer":
                return panel.dialogs.shown is not None or panel.pointer.point is not None
            case "quitting":
                return panel.host.can_quit and not panel.mode.locked
        return True


class HelpLine(NamedTuple):
    """Commands by name, with the line of the help that tells of them, to be translated."""

    keys: str
    meaning: str
    commands: dict[str, Command]


def _switch_pointer(panel: Panel) -> None:
    """Bring the keyboard's pointer out, or put it away."""
    if panel.pointer.point:
        panel.pointer.put_away()
    else:
        panel.pointer.next(0)
        panel.say(_("Arrows move the pointer, Enter presses, Shift+arrows drag, and Esc ends."))


def _draw_with_keys(panel: Panel) -> None:
    """Hold up a blank card, with the keyboard's pointer on the retina."""
    panel.manual.clear()
    panel.pointer.go_to("draw")
    panel.say(_("Arrows move the pen, and Shift+arrows draw. Then press A to say what it is."))


def _move_pointer(dx: int, dy: int, panel: Panel) -> None:
    panel.pointer.move(dx, dy)


def _drag_pointer(dx: int, dy: int, panel: Panel) -> None:
    panel.pointer.drag(dx, dy)


_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}

# fmt: off
TABLE = (
    # The help has no line for this.
    HelpLine("", "", {
        "close": Command(lambda p: p.dialogs.close(), ("escape",), N_("Close")),
    }),
    HelpLine(N_("Space"), N_("Run or pause"), {
        "run": Command(
            lambda p: p.transport.toggle(), ("space",), N_("▶ Run"), lit=lambda p: True),
    }),
    HelpLine(N_("→  PageDown"), N_("Next record"), {
        "next record": Command(
            lambda p: p.transport.next_record(), ("right", "pagedown"), N_("Step ▶")),
    }),
    HelpLine(N_("←  PageUp"), N_("Previous record"), {
        "previous record": Command(
            lambda p: p.transport.previous_record(), ("left", "pageup"), N_("◀ Back")),
    }),
    HelpLine(N_("Shift + these, or B"), N_("One beat"), {
        "next beat": Command(
            lambda p: p.transport.next_beat(),
            ("b", "shift+right", "shift+pagedown"), N_("Next beat")),
        "previous beat": Command(
            lambda p: p.transport.previous_beat(),
            ("shift+b", "shift+left", "shift+pageup"), N_("Previous beat")),
    }),
    HelpLine("N", N_("To the next correction"), {
        "next correction": Command(
            lambda p: p.transport.next_correction(), ("n",), N_("Next correction")),
    }),
    HelpLine("E", N_("To the end of the epoch"), {
        "end of epoch": Command(lambda p: p.transport.end_of_epoch(), ("e",), N_("End of epoch")),
    }),
    HelpLine("+  −", N_("Faster, slower"), {
        "faster": Command(lambda p: p.transport.change_speed(1), ("+", "="), "+"),
        "slower": Command(lambda p: p.transport.change_speed(-1), ("-",), "−"),
    }),
    HelpLine("R", N_("Reset the knobs"), {
        "reset": Command(lambda p: p.machines.reset(), ("r",), N_("Reset")),
    }),
    HelpLine(N_("1 to 9,  O"), N_("A demo; all scenarios"), {
        **{
            f"demo {digit}": Command(
                partial(files.open_named, named=name), (str(digit),), needs="unlocked")
            for digit, name in enumerate(DEMOS, 1)
        },
        "scenarios": Command(
            lambda p: p.dialogs.toggle("scenarios"), ("o",), N_("Scenarios"), needs="unlocked"),
    }),
    HelpLine("V,  Z", N_("Next view; fill the window with it"), {
        "next view": Command(
            lambda p: p.viewing.choose_next(p.problem, 1), ("v",), N_("Next view")),
        "previous view": Command(lambda p: p.viewing.choose_next(p.problem, -1), ("shift+v",)),
        "view alone": Command(
            lambda p: p.viewing.switch_alone(), ("z",), N_("View alone"),
            lit=lambda p: p.viewing.alone),
    }),
    HelpLine("G,  X,  Y", N_("Its next chart; its axes"), {
        "next chart": Command(lambda p: p.viewing.next_page(), ("g",)),
        "next across": Command(lambda p: p.viewing.next_across(1), ("x",)),
        "previous across": Command(lambda p: p.viewing.next_across(-1), ("shift+x",)),
        "next up": Command(lambda p: p.viewing.next_up(1), ("y",)),
        "previous up": Command(lambda p: p.viewing.next_up(-1), ("shift+y",)),
    }),
    HelpLine(N_("Tab,  ↑  ↓"), N_("Pick a knob; turn it"), {
        "next knob": Command(
            lambda p: p.manual.pick_next(1), ("tab",), N_("Pick a knob"), needs="one machine"),
        "previous knob": Command(
            lambda p: p.manual.pick_next(-1), ("shift+tab",), needs="one machine"),
        "turn up": Command(
            lambda p: p.manual.nudge(1), ("up",), N_("Turn up ↻"), needs="one machine"),
        "turn down": Command(
            lambda p: p.manual.nudge(-1), ("down",), N_("Turn down ↺"), needs="one machine"),
    }),
    HelpLine("F,  K", N_("Jam its motor; knock it out"), {
        "jam": Command(
            lambda p: p.manual.toggle("jammed"), ("f",), N_("Jam"), needs="one machine",
            lit=lambda p: p.manual.picked in p.manual.knobs_with("jammed")),
        "knock out": Command(
            lambda p: p.manual.toggle("dead"), ("k",), N_("Knock out"), needs="one machine",
            lit=lambda p: p.manual.picked in p.manual.knobs_with("dead")),
    }),
    HelpLine("D,  A", N_("Draw a card; say the answer"), {
        "draw": Command(_draw_with_keys, ("d",), needs="cards"),
        "teach": Command(
            lambda p: p.dialogs.toggle("teach"), ("a",), N_("Teach as…"), needs="labels"),
    }),
    HelpLine("P", N_("A pointer that the keys move"), {
        "pointer": Command(_switch_pointer, ("p",)),
    }),
    HelpLine(N_("Arrows,  Tab"), N_("Move the pointer"), {
        **{
            f"pointer {way}": Command(partial(_move_pointer, *step), (way,), needs="pointer")
            for way, step in _WAYS.items()
        },
        "pointer on": Command(lambda p: p.pointer.next(1), ("tab", "pagedown"), needs="pointer"),
        "pointer back": Command(
            lambda p: p.pointer.next(-1), ("shift+tab", "pageup"), needs="pointer"),
    }),
    HelpLine(N_("Enter,  Shift+arrows"), N_("Press with it; drag or draw"), {
        "press": Command(lambda p: p.pointer.press(), ("return",), needs="pointer"),
        **{
            f"drag {way}": Command(
                partial(_drag_pointer, *step), (f"shift+{way}",), needs="pointer")
            for way, step in _WAYS.items()
        },
    }),
    HelpLine(N_("Enter,  F10"), N_("The menu"), {
        "menu": Command(lambda p: p.dialogs.toggle("menu"), ("f10", "return"), N_("☰ Menu")),
    }),
    HelpLine("U,  C", N_("Set-up; compare two machines"), {
        "setup": Command(
            lambda p: p.dialogs.toggle("setup"), ("u",), N_("Set-up"), needs="unlocked"),
        "compare": Command(
            lambda p: p.dialogs.toggle("compare"), ("c",), N_("Compare"), needs="unlocked",
            lit=lambda p: p.machines.comparing),
    }),
    HelpLine("W", N_("Save the set-up as a file"), {
        "save": Command(files.save_setup, ("w",), N_("Save"), needs="unlocked"),
    }),
    HelpLine("T,  M", N_("Theme; sound"), {
        "theme": Command(Panel.switch_theme, ("t",), N_("Theme"), needs="unlocked"),
        "sound": Command(
            Panel.switch_sound, ("m",), N_("Sound"), needs="unlocked", lit=lambda p: p.sound_on),
    }),
    HelpLine("L", N_("Choose a language"), {
        "language": Command(lambda p: p.dialogs.toggle("language"), ("l",), N_("Language")),
    }),
    HelpLine("S,  F11", N_("Screenshot; full screen"), {
        "screenshot": Command(
            lambda p: p.host.request("screenshot"), ("s",), N_("Screenshot"), needs="unlocked"),
        "full screen": Command(
            lambda p: p.host.request("fullscreen"), ("f11",), N_("Full screen"),
            needs="unlocked"),
    }),
    HelpLine("?", N_("This help"), {
        "help": Command(lambda p: p.dialogs.toggle("help"), ("?", "h", "f1"), N_("Help")),
    }),
    HelpLine("Q", N_("Quit"), {
        "quit": Command(lambda p: p.host.request("quit"), ("q",), N_("Quit"), needs="quitting"),
    }),
)
# fmt: on

COMMANDS = {name: command for line in TABLE for name, command in line.commands.items()}


_ON_SHOW = ("previous record", "run", "next record", "slower", "faster", "menu", "close")
KNOB_GROUP = N_("Knobs")
_MENU = {
    N_("Go to"): ["next beat", "previous beat", "next correction", "end of epoch", "reset"],
    N_("Machine"): ["scenarios", "setup", "compare", "teach", "save", "quit"],
    KNOB_GROUP: ["next knob", "turn up", "turn down", "jam", "knock out"],
}


def menu_groups() -> dict[str, list[str]]:
    """The menu's commands under their headings. The last group takes all that have no other."""
    placed = {*_ON_SHOW, *(name for names in _MENU.values() for name in names)}
    rest = [name for name, command in COMMANDS.items() if command.label and name not in placed]
    return _MENU | {N_("Show"): rest}


def command_for(panel: Panel, key: str, *, shift: bool) -> Command | None:
    """The command that a key gives now, if any. Shift is ignored where it means nothing."""
    available = [command for command in COMMANDS.values() if command.available(panel)]
    pointers = [command for command in available if command.needs == "pointer"]
    for name in (f"shift+{key}", key) if shift else (key,):
        for command in pointers + available:  # the pointer borrows other commands' keys
            if name in command.keys:
                return command
    return None


def help_lines(*, locked: bool, can_quit: bool = True) -> list[HelpLine]:
    """The lines of the help, but for those that tell of a command which the panel never takes."""
    never: tuple[Need, ...] = () if can_quit else ("quitting",)
    if locked:
        never = ("unlocked", "quitting")
    return [
        line
        for line in TABLE
        if line.meaning and not any(c.needs in never for c in line.commands.values())
    ]
