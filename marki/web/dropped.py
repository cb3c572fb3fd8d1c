"""Opening files that the browser hands over. They can name no file but one another."""

import re
import tempfile
import warnings
from collections.abc import Container
from contextlib import chdir
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np

from marki import limits
from marki.data.pictures.card_on_table import figure_on_card
from marki.data.pictures.figure_ground import find_figure
from marki.data.pictures.lighting import Lighting, lighting_of
from marki.data.pictures.text_art import write_art
from marki.decoding import read_text
from marki.errors import InputError, InputWarning, quote
from marki.exact.scaled import Array, Scaled
from marki.language import _
from marki.panel.model.advice import with_way_out
from marki.panel.model.files import hold_up_picture, open_named
from marki.panel.model.panel import Panel
from marki.runs.saved import is_saved, parse_saved
from marki.scenario.catalogue import load
from marki.scenario.problem import Problem
from marki.scenario.scenario import Scenario
from marki.scenario.settings import RETINA_SIDE

_RETINA = RETINA_SIDE, RETINA_SIDE
_MODULE = re.compile(r"\.(py[cdw]?|so)$", re.IGNORECASE)
File = tuple[str, Array]  # its name, and its bytes or a picture's rows × columns × RGBA


def open_files(panel: Panel, files: list[File]) -> None:
    """Open a table, a saved machine, a scenario with its tables, a picture or a folder of them.

    Raises InputError, and leaves the panel as it was, if they cannot be read.
    """
    panel.say("")
    pictures = {name: content for name, content in files if content.ndim > 1}
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        if len(files) == len(pictures) == 1:
            hold_up_picture(panel, partial(_cells_for, files[0][1]))
            return
        if pictures:
            open_named(panel, _picture_scenario(pictures))
        else:
            _open_documents(panel, files)
    if account := panel.problem.what_was_read():
        panel.say(with_way_out(*account))


def refuse_paths(scenario: Scenario, allowed: Container[str] = ()) -> None:
    """Raise InputError if a scenario reads any folder, or any file that is not `allowed`."""
    for source in filter(None, (scenario.records, scenario.test)):
        if source.images:
            raise InputError(_("A scenario cannot name a folder here. Drop the folder itself."))
        if source.file and source.file.as_posix() not in allowed:
            refusal = _("The scenario names the file {name}, which did not come with it.")
            raise InputError(refusal.format(name=quote(source.file)))


def _open_documents(panel: Panel, files: list[File]) -> None:
    # Python imports from the current folder, so no module may be put there.
    documents = {_inside(name): content for name, content in files if not _MODULE.search(name)}
    chosen = [name for name in documents if name.casefold().endswith(".toml")] or list(documents)
    if len(chosen) != 1:
        raise InputError(_("Open one table, or one scenario with the tables that it names."))
    path = Path(chosen[0])
    # Relative names keep the passing folder out of titles and messages.
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, content in documents.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            content.tofile(name)
        if is_saved(path):
            parse_saved(read_text(path, limits.FILE_BYTES), str(path), check=refuse_paths)
        else:
            refuse_paths(load(path), documents)
        open_named(panel, path)


def _inside(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or not path.parts or ".." in path.parts or {"\\", ":"} & set(name):
        raise InputError(_("Rename the file {name}, and open it again.").format(name=quote(name)))
    return str(path)


def _card(pixels: Array, shape: tuple[int, int], lighting: Lighting) -> Array:
    figure = figure_on_card(pixels) if lighting.finds_card else None
    if figure is None:
        figure = find_figure(pixels)
    return lighting.lit_by(figure, shape)


def _cells_for(picture: Array, problem: Problem) -> Scaled:
    rows = problem.records.rows
    if (lighting := lighting_of(rows)).method == "brightness":
        raise InputError(_("This machine sees by brightness, which only the desktop can work out."))
    card = _card(picture, rows.shape or _RETINA, lighting)
    return Scaled(card.ravel().astype(np.int8))


def _picture_scenario(pictures: dict[str, Array]) -> Scenario:
    """From one folder that has a folder for each class, or from those folders themselves."""
    paths, title = sorted(name.split("/") for name in pictures), _("Your pictures")
    in_order = [pictures["/".join(path)] for path in paths]
    if len({path[0] for path in paths}) == 1:
        title, paths = paths[0][0], [path[1:] for path in paths]
    if any(len(path) < 2 for path in paths):
        raise InputError(_("Open one picture, or a folder that has a subfolder for each class."))
    lighting = Lighting("framed", finds_card=True)
    records = {
        "patterns": [write_art(_card(picture, _RETINA, lighting)) for picture in in_order],
        "targets": [path[0] for path in paths],
    }
    prepare = {"lighting": "framed", "card": True}
    return Scenario(
        source=title, title=title, records=records, association={"shared": True}, prepare=prepare
    )
