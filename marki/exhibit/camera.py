"""The camera that a visitor can hold a card up to. Only a page has one."""

import numpy as np

from marki.data.pictures.card_on_table import figure_on_card
from marki.data.pictures.figure_ground import without_specks
from marki.exact.scaled import Array
from marki.exhibit.drawings import Drawing
from marki.language import N_

_FAILURES = {
    "refused": N_("The camera was not allowed. You can still draw."),
    "missing": N_("No camera was found. You can still draw."),
    "hidden": N_("The camera is off. You can still draw."),
    "failed": N_("The camera does not work just now. You can still draw."),
}
_PATIENCE = 4  # pictures between searches for a card that will not keep still
_MISSES = 2  # searches that may fail before a card counts as gone
_COARSE = 8  # pixels a side, over which a camera's noise evens out
_NOISE = 10  # of 255 levels: what is left of it
_LEAST_PIXELS, _LEAST_SHARE = 8, 0.08  # of a figure's longer side, and that over its card's


class Camera:
    """The host runs the real camera just while it is `wanted`, and passes its pictures to `see`.

    `picture` is the latest, as rows × columns × RGB, and `drawing` is the figure on the card in it.
    `failure` is a message, to be translated, on why the camera has stopped.
    """

    def __init__(self) -> None:
        self.wanted, self.failure = False, ""
        self.picture: Array | None = None
        self.drawing: Drawing | None = None
        self._last: Array | None = None  # the last picture, made coarse
        self._found_in: Array | None = None  # and the one that the drawing was found in
        self._waited = self._missed = 0

    def switch(self, *, on: bool) -> None:
        """Ask for the camera, or give it up. Either way all that it has seen is forgotten."""
        self.wanted, self.failure = on, ""
        self.picture = self.drawing = self._last = self._found_in = None

    def fail(self, reason: str) -> None:
        """Give the camera up, as it was "refused", is "missing", has "failed" or was "hidden"."""
        if self.wanted:
            self.switch(on=False)
            self.failure = _FAILURES[reason]

    def see(self, rgba: Array) -> None:
        """Take a picture. A card is sought once it is still, or now and then in a shaky hand."""
        if not self.wanted:  # it was on its way when the camera was given up
            return
        self.picture, coarse = rgba[..., :3], _coarse(rgba)
        still, self._last = _alike(coarse, self._last), coarse
        if self.drawing and _alike(coarse, self._found_in):
            return
        self._waited += 1
        if not still and self._waited < _PATIENCE:
            return
        figure, self._waited = figure_on_card(rgba), 0
        if figure is not None and _is_drawn(figure := without_specks(figure)):
            self.drawing = Drawing.of_figure(figure)
            self._found_in, self._missed = coarse, 0
            return
        self._missed += 1
        if self._missed >= _MISSES:
            self.drawing = None


def _is_drawn(figure: Array) -> bool:
    """Whether a card's ink is more than a speck, as a blank card or a patch of wall may have."""
    length = np.ptp(np.argwhere(figure), axis=0).max() + 1
    return bool(length >= max(_LEAST_PIXELS, _LEAST_SHARE * max(figure.shape)))


def _coarse(rgba: Array) -> Array:
    rows, columns = (max(side // _COARSE, 1) for side in rgba.shape[:2])
    green = rgba[: rows * _COARSE, : columns * _COARSE, 1]
    return np.asarray(green.reshape(rows, -1, columns, green.shape[1] // columns).mean(axis=(1, 3)))


def _alike(one: Array, other: Array | None) -> bool:
    """Whether two coarse pictures show the same. A new figure may change only a few cells."""
    if other is None or one.shape != other.shape:
        return False
    return bool(abs(one - other).max() < _NOISE)
