"""`marki show`: print a bundled scenario, or the bundled tour."""

import os
import sys

import click

from marki.errors import InputError
from marki.scenario.catalogue import bundled_file, is_bundled


@click.command("show")
@click.argument("name")
def command(name: str) -> None:
    """Print a bundled scenario as TOML, to copy and edit. The NAME `tour` prints the tour."""
    if name.casefold() == "tour":
        from marki.exhibit.tours.reading import BUNDLED_FILE

        file = BUNDLED_FILE
    elif not is_bundled(name) and os.path.exists(name):  # noqa: PTH110 (a Path may raise)
        raise InputError(
            f"`marki show` prints only the scenarios of `marki list`, and {name} is your own. "
            "To see how it is read, give it to `marki run`."
        )
    else:
        file = bundled_file(name)
    # Bytes, since TOML is UTF-8 whatever the terminal's encoding.
    sys.stdout.buffer.write(file.read_bytes())
    sys.stdout.flush()
