"""How a run is first put on a panel, whether for a window or for a film."""

from dataclasses import dataclass

from marki.language import N_, Languages
from marki.panel.model.panel import Host, Panel
from marki.panel.theme import Theme
from marki.runs.setup import Setup


@dataclass(frozen=True, kw_only=True)
class Staging:
    """A set-up, and what the command line has chosen about showing it."""

    setup: Setup
    languages: Languages
    theme: Theme
    view: str | None
    alone: bool  # the view fills the screen
    versus: tuple[Setup, str] | None  # a second machine, with its label

    @property
    def setups(self) -> list[Setup]:
        """Each machine's set-up."""
        return [self.setup, self.versus[0]] if self.versus else [self.setup]

    def panel(self, host: Host) -> Panel:
        """A new panel, paused at the start."""
        panel = Panel(self.setup, host, self.theme, self.languages)
        panel.viewing.wanted, panel.viewing.alone = self.view, self.alone
        if self.versus:
            other, label = self.versus
            panel.compare(other, (N_("As it is"), label))
            panel.transport.pause()
        return panel
