"""The names that come with a scenario, in the language being spoken.

Only a bundled scenario's are translated. A user's own title, labels and columns stay as written.
"""

from collections.abc import Sequence

from marki.language import _, current, message_key, pgettext
from marki.scenario.problem import Problem
from marki.scenario.scenario import Scenario

# The contexts of messages that come from scenarios and settings, and not from the source
SCENARIO, LABEL = "scenario", "label"
OWN_LABELS = ("low", "high", "none", "(no answer)")  # answers that are no label of the records
RULE, ORDER, READOUT, SYSTEM = "rule", "order", "read-out", "system"


def scenario_title(scenario: Scenario) -> str:
    """A scenario's title, or words that stand in for one."""
    title = scenario.own_title
    return pgettext(SCENARIO, title) if title else _("Your own set-up")


def scenario_about(scenario: Scenario) -> str:
    """A scenario's caption, which may be empty."""
    return pgettext(SCENARIO, scenario.about)


def label_name(problem: Problem, text: str) -> str:
    """One of a problem's labels, or the name of one of its columns."""
    scenario = problem.scenario
    title = (scenario.claims | scenario.lapsed).get("title", "")
    bundled = message_key(title, SCENARIO) in current().messages
    return pgettext(LABEL, text) if bundled else text


def class_name(problem: Problem, outputs: Sequence[int]) -> str:
    """The class that some outputs name, as `Classes.name` gives it."""
    classes = problem.classes
    if not classes.labels:
        return pgettext(LABEL, classes.name(outputs))
    nothing = pgettext(LABEL, classes.no_answer)
    labels = classes.answer(outputs)
    return ", ".join(label_name(problem, label.text) if label else nothing for label in labels)


def unit_names(problem: Problem) -> list[str]:
    """The name of each response unit, as `Classes.unit_names` gives it."""
    if problem.classes.values:
        return [_("value")]
    return [label_name(problem, name) for name in problem.classes.unit_names()]
