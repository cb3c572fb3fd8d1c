"""Cards to show the retina. A card is a 2-D array of bools, True where a photocell is lit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from marki.data.pictures.lighting import LightingTrial


@dataclass(frozen=True)
class Cards:
    """Cards of one size, with their classes."""

    cells: NDArray[np.bool_]  # cards × rows × columns
    labels: list[str]  # each card's class ("" when unlabelled)
    names: list[str]  # file names for images, else empty
    trial: LightingTrial | None = None  # of pictures whose lighting is still to be chosen
