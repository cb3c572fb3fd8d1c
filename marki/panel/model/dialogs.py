"""Which dialog is open, and at which page."""

from typing import Literal

from marki.panel.model.pointer import Pointer

Dialog = Literal["menu", "scenarios", "help", "setup", "compare", "teach", "language", "answers"]


class Dialogs:
    """At most one is `shown`. The keyboard's pointer is put away as one opens or closes."""

    def __init__(self, pointer: Pointer) -> None:
        self._pointer = pointer
        self.shown: Dialog | None = None
        self.topic = 0  # the one open in the scenario list
        self.answers_page = 0

    def toggle(self, dialog: Dialog) -> None:
        """Open a dialog in place of any other, or close it if it is open."""
        self.shown = None if dialog == self.shown else dialog
        self._pointer.put_away()

    def close(self) -> None:
        """Close the dialog, if one is open."""
        self.shown = None
        self._pointer.put_away()

    def open_topic(self, topic: int) -> None:
        """Have the scenario list show a topic, counted from 0."""
        self.topic = topic

    def turn_answers(self, page: int) -> None:
        """Show a page of the answers for the rows that have no target, counted from 0."""
        self.shown, self.answers_page = "answers", page
