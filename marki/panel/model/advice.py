"""Advice for someone who opens a table on the panel, and so has no command line."""

from marki.language import _


def with_way_out(message: str, *, asks: bool = False) -> str:
    """A message about a table. One that `asks`, or names an option, gains what can be done here."""
    if not asks and " --" not in message:
        return message
    way_out = _(
        "Here, edit the table: head the column to learn “target”, and delete any column that you "
        "do not want."
    )
    return f"{message} {way_out}"
