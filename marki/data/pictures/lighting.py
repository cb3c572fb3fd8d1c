"""The ways in which a picture can light the retina, and the rows that remember theirs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marki.data.pictures.framing import framed
from marki.data.rows import Rows
from marki.errors import InputWarning
from marki.exact.scaled import Scaled

METHODS = ("framed", "whole", "brightness")


class Lighting(NamedTuple):
    """How a picture becomes a card of lit and dark cells.

    framed: its figure is lit, centred and brought to one size. whole: its figure is lit where it
    lies. brightness: the cells that are brighter than the picture's mean are lit.
    """

    method: str
    finds_card: bool = False  # the figure is sought on a card, if one lies on a table

    def lit_by(self, figure: NDArray[np.bool_], shape: tuple[int, int]) -> NDArray[np.bool_]:
        """The cells that a picture's figure lights, on a retina of this shape."""
        from marki.data.pictures.figure_ground import without_specks  # most runs have no picture
        from marki.data.pictures.resampling import resample

        if self.method == "framed":
            return framed(without_specks(figure), shape)  # dirt would stretch the frame
        return resample(figure, shape)


AS_TYPED = Lighting("whole")


@dataclass(frozen=True, eq=False)
class LightingTrial:
    """A set of pictures under each lighting that is allowed, so that one can be chosen."""

    cells: Mapping[Lighting, NDArray[np.bool_]]  # pictures × rows × columns, by each lighting
    on_card: NDArray[np.bool_]  # a card with a figure on it was found
    plain: NDArray[np.bool_]  # there is a plain ground, or such a card


@dataclass(frozen=True, eq=False)
class CardRows(Rows):
    """Rows that are cards, with the lighting that new pictures need in order to match them."""

    lighting: Lighting = AS_TYPED
    trial: LightingTrial | None = field(default=None, repr=False)  # until a lighting is chosen
    cards_found: int = 0  # among the training pictures
    outscored: Lighting | None = None  # the usual lighting for them, if it scored worse


def lighting_of(rows: Rows) -> Lighting:
    """The lighting for a picture that is shown to a machine trained on these rows."""
    return rows.lighting if isinstance(rows, CardRows) else AS_TYPED


def as_drawn(rows: Rows) -> Rows:
    """Cards that were drawn cell by cell, framed if their lighting frames. Other rows stay."""
    if rows.shape is None or lighting_of(rows).method != "framed":
        return rows
    cards = rows.values.counts.reshape(-1, *rows.shape) > 0
    cells = np.array([framed(card, rows.shape) for card in cards], bool).reshape(cards.shape)
    return replace(rows, values=cell_values(cells))


def cell_values(cells: NDArray[np.bool_]) -> Scaled:
    """Cards × rows × columns as one row of 0s and 1s for each card."""
    cards, height, width = cells.shape
    return Scaled(cells.reshape(cards, height * width).view(np.int8))


def blank_notices(names: Sequence[str], cells: NDArray[np.bool_]) -> tuple[InputWarning, ...]:
    """A notice for each of the first few pictures that light no cell."""
    blank = [name for name, card in zip(names, cells, strict=False) if not card.any()]
    return tuple(
        InputWarning(f"No figure was found in {name}: the retina stays dark.")
        for name in blank[:10]
    )
