"""Advice for someone who opens a table on the panel, and so has no command line."""

from marki.errors import InputError, InputWarning
from marki.language import _


def with_way_out(*told: InputError | InputWarning) -> str:
    """An error or some notices about a table. Any choices give way to what can be done here."""
    message = " ".join(each.message for each in told)
    if not any(each.choices for each in told):
        return message
    way_out = _(
        "Here, edit the table: head the column to learn “target”, and delete any column that you "
        "do not want."
    )
    return f"{message} {way_out}"
