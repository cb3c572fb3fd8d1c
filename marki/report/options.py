"""The choices of an error or a notice, worded as the command's options."""

import json
import shlex
from typing import Any

from marki.errors import Choice, InputWarning


def as_options(choice: Choice) -> list[str]:
    """A key such as `id_column` is an option, and one such as `records.header` goes to --set."""
    words = []
    for key, value in choice.items():
        option = f"--{key.replace('_', '-')}"
        if "." in key:
            words += ["--set", f"{key}={json.dumps(value, ensure_ascii=False)}"]
        else:
            words += [option] if value is True else [option, _as_typed(value)]
    return words


def with_options(notice: InputWarning) -> str:
    """Its message, and then a sentence for each of its choices."""
    offers = (f"To {each.label}, give {shlex.join(as_options(each))}." for each in notice.choices)
    return " ".join([notice.message, *offers])


def _as_typed(value: Any) -> str:
    """A list has commas between its items, or is TOML where those would not give it back."""
    if not isinstance(value, list):
        return str(value)
    if all(isinstance(item, str) and not set(item) & set(",[") for item in value):
        return ",".join(value)
    return json.dumps(value, ensure_ascii=False)
