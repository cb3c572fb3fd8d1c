"""What exercises take from a course's scenario, and which courses they can be set for."""

from collections.abc import Sequence
from typing import Any

from marki.classroom.by_hand import (
    corrects_each_mistake,
    is_plain_delta,
    require_ideal_teaching_rig,
)
from marki.classroom.setting.exercise import Difficulty
from marki.errors import InputError
from marki.scenario.scenario import Scenario


def check_course(course: Scenario, kinds: Sequence[str], difficulty: Difficulty) -> None:
    """Raise `InputError` if exercises of these kinds and this difficulty cannot be set."""
    require_ideal_teaching_rig(course)
    training, delta = course.training, is_plain_delta(course.training)
    if not (delta or corrects_each_mistake(training)) or training.order not in ("table", "reverse"):
        raise InputError(
            f"{course.source}: exercises need the hebbian or difference rule, one correction at "
            "a time, or delta at a steady rate; and table or reverse order. Change [training]."
        )
    if course.unit.feedback:
        raise InputError(f"{course.source}: exercises have no feedback. Remove unit.feedback.")
    if delta and (
        "stop" in kinds or difficulty.cycles is not None or difficulty.corrections is not None
    ):
        raise InputError(
            "The delta rule corrects at every record and never stops. "
            "Use --kind run or step, with no --corrections or --cycles."
        )
    if training.batch and "step" in kinds:
        raise InputError("In a batch, a single step moves nothing. Use --kind run.")
    if set(kinds) == {"step"} and (difficulty.cycles or (difficulty.corrections or 0) > 1):
        raise InputError("A single step cannot cycle, or make two corrections. Use --kind run.")


def course_start(course: Scenario) -> Any:
    """The start that the course names for every exercise, as written, or None if each draws one."""
    if course.training.start == "random":
        return None
    return course.written.get("training", {}).get("start")


def conventions_of(course: Scenario) -> dict[str, dict[str, Any]]:
    """The `unit` and `training` tables that exercises take from the course, with no defaults."""
    unit, training = vars(course.unit), course.training
    rule = {"rule": training.rule.name, "rate": training.rate, "order": training.order}
    if training.batch:
        rule["batch"] = True
    levels = {name: value for name, value in unit.items() if name not in ("compete", "feedback")}
    return {"unit": levels, "training": rule}
