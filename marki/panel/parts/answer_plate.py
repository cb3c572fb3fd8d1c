"""The plate on the response cabinet that tells whether the answer is right."""

from marki.errors import cut_short
from marki.language import _
from marki.panel.box import Box
from marki.panel.parts.context import Context
from marki.panel.parts.fittings import CABINET_BUTTON
from marki.panel.parts.status import wrong_figure
from marki.panel.screen import Screen
from marki.panel.theme import ALARM, GLASS, GREEN, INK_GREEN, PAPER, SALMON
from marki.report.names import class_name
from marki.report.wording import level

_LONGEST_NAME = 16


def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw the plate. With named classes it gives the answer too."""
    scene, problem = context.scene, context.scene.problem
    mistake = None if scene.averaged else scene.mistake
    named = problem.units > 1 or scene.names_classes
    if not named or scene.answer is None or scene.averaged:
        faces = {True: ALARM, False: INK_GREEN, None: GLASS if named else CABINET_BUTTON[0]}
        screen.fill(box, faces[mistake])
        screen.text(in_words(context), box.inset(8, 0), 36, PAPER, face="bold")
    else:
        screen.framed(box, GLASS, ALARM if mistake else GLASS, 4)
        name, outcome = class_name(problem, scene.answer), ""
        if mistake and scene.wanted:
            outcome = _("✗ It is {target}").format(target=class_name(problem, scene.wanted))
        elif mistake is not None:
            outcome = _("✓ RIGHT")
        inside = box.inset(10, 4)
        if not outcome:
            answer = note = inside
        elif (len(name) <= 2 and box.w > 200) or box.h < 60:
            answer, note = inside.columns(0.38 * inside.w, None, gap=0)
        else:
            answer, note = inside.rows(None, 0.42 * inside.h, gap=0)
        size = min(0.85 * answer.h, 1.5 * answer.w / max(len(name), 1.4))
        screen.text(name, answer, size, PAPER, face="bold")
        if outcome:
            screen.text(
                outcome, note, min(0.8 * note.h, 32), SALMON if mistake else GREEN, face="bold"
            )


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
    named, name = problem.units > 1 or scene.names_classes, class_name(problem, scene.answer)
    if scene.mistake is None:
        answer = name if named else level(problem.scenario.unit, scene.answer[0])
        return _("answer: {answer}").format(answer=answer)
    outcome = _("✗ MISTAKE") if scene.mistake else _("✓ RIGHT")
    return f"{cut_short(name, _LONGEST_NAME)}  {outcome}" if named else outcome
