"""`marki translate`: start a translation of the panel, or bring one up to date."""

from pathlib import Path

import click

from marki.cli.options import FILE
from marki.cli.output import notice
from marki.errors import InputError
from marki.files import check_output


@click.command("translate")
@click.argument("file", type=FILE)
def command(file: Path) -> None:
    """Write the panel's words to a .po FILE, to be translated for --language.

    Name it after its language, as fr.po. A new de.po, ru.po or zh.po starts from the bundled
    translation. A FILE that is already there is checked, keeps all its translations, and gains any
    messages that it lacks.
    """
    from marki.cli.template import template
    from marki.language.offer import BUNDLED, FOLDER
    from marki.language.po_file import new_catalogue, read_catalogue, read_language, write_catalogue

    if file.suffix.casefold() != ".po":
        raise InputError(f"Cannot write a translation as {file}. Name it as in fr.po.")
    check_output(file)
    if file.exists() and file.stat().st_size:
        read_language(file)  # so that a fault is reported at the line where the user left it
        catalogue = read_catalogue(file)
    elif file.stem in BUNDLED[1:]:
        catalogue = read_catalogue(FOLDER / file.name.casefold())
    else:
        catalogue = new_catalogue(file.stem)
    catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    write_catalogue(file, catalogue)
    done = len(read_language(file).messages)
    notice(
        f"Wrote {file}, with {done:,} of its {len(catalogue):,} messages translated. "
        f"Try it with: marki watch --language {file}"
    )
