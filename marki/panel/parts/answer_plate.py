"""The plate on the response cabinet that tells whether the answer is right."""

from marki.errors import cut_short
from marki.language import _
from marki.panel.box import Box
from marki.panel.model.scene import Scene
from marki.panel.parts.context import Context
from marki.panel.parts.status import wrong_figure
from marki.panel.screen import Screen
from marki.panel.theme import ALARM, GLASS, GREEN, INK_GREEN, PAPER, SALMON
from marki.report.names import class_name
from marki.report.wording import level

_LONGEST_NAME = 16


def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw the plate. With named classes it gives the answer too."""
    scene = context.scene
    mistake, inside = scene.mistake, box.inset(10, 4)
    if not _is_named(scene) or scene.answer is None:
        screen.fill(box, {True: ALARM, False: INK_GREEN, None: GLASS}[mistake])
        screen.text(in_words(context), inside, 36, PAPER, face="bold")
        return
    screen.framed(box, GLASS, ALARM if mistake else GLASS, 4)
    name, note = class_name(scene.problem, scene.answer), None
    if mistake is not None:
        beside = (len(name) <= 2 and box.w > 200) or box.h < 60
        inside, note = (
            inside.split(0.38, 0) if beside else inside.rows(0.58 * inside.h, None, gap=0)
        )
    size = min(0.85 * inside.h, 1.5 * inside.w / max(len(name), 1.4))
    screen.text(name, inside, size, PAPER, face="bold")
    if note:
        outcome = _("✓ RIGHT")
        if mistake and scene.wanted:
            outcome = _("✗ It is {target}").format(target=class_name(scene.problem, scene.wanted))
        screen.text(outcome, note, min(0.8 * note.h, 32), SALMON if mistake else GREEN, face="bold")


def _is_named(scene: Scene) -> bool:
    return scene.problem.units > 1 or scene.names_classes


def in_words(context: Context) -> str:
    """The answer and whether it is right; or, when records pass too fast, how many are wrong."""
    scene, problem = context.scene, context.scene.problem
    if scene.averaged:
        if not problem.scenario.training.rule.taught or context.instruments.wrong_now is None:
            return ""
        return _("{wrong} of {records:,} wrong").format(
            wrong=wrong_figure(context.instruments), records=len(problem.records)
        )
    if scene.answer is None:
        return ""
    named, name = _is_named(scene), class_name(problem, scene.answer)
    if scene.mistake is None:
        answer = name if named else level(problem.scenario.unit, scene.answer[0])
        return _("answer: {answer}").format(answer=answer)
    outcome = _("✗ MISTAKE") if scene.mistake else _("✓ RIGHT")
    return f"{cut_short(name, _LONGEST_NAME)}  {outcome}" if named else outcome
